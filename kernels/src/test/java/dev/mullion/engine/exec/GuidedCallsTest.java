package dev.mullion.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.engine.order.Sample;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuidedCallsTest {
    private static final int ROWS = 5001;
    private static final Run RUN = Run.DEFAULT.withTileRows(16);

    @ParameterizedTest
    @ValueSource(doubles = {-1e9, 1e9})
    void aSampleOfNothingButOutliersChangesNoResult(double outlier) {
        Double[] values =
                IntStream.range(0, ROWS).mapToObj(row -> row * 37.0 % ROWS).toArray(Double[]::new);
        try (BufferAllocator allocator = new RootAllocator();
                Context context = Context.open(allocator, Options.defaults())) {
            Sample sample = new Sample(ROWS, context);
            IntStream.range(0, sample.size()).forEach(draw -> values[sample.row(draw)] = outlier);
        }
        TestTable table = Tables.of("x float64", (Object[]) values);
        Double median = Stream.of(values).sorted().toList().get(ROWS / 2);

        assertThat(RUN.apply(Mullion.sql("median(x) OVER () AS r"), table).values("r"))
                .containsOnly(median);
        assertThat(RUN.apply(Mullion.sql("SELECT median(x) AS r"), table).values("r"))
                .containsExactly(median);
    }

    @Test
    void anErrorNamesTheFirstRowThatFailsAndNotOneOfTheSample() {
        TestTable table = Tables.of(
                "x int64",
                LongStream.range(0, ROWS)
                        .map(row -> row < 1234 ? 1 : Long.MAX_VALUE)
                        .boxed()
                        .toArray());

        assertThatThrownBy(() -> RUN.withThreads(1).apply(Mullion.sql("median(x + 1) OVER () AS r"), table))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("row 1235");
    }
}
