package dev.mullion.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.PartitionRanges;
import dev.mullion.engine.function.Totalizer;
import dev.mullion.engine.function.holistic.Quantile;
import dev.mullion.engine.order.Sample;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.math.BigDecimal;
import java.util.Arrays;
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
    void aCommonValueIsCountedAndNotKept() {
        Lane ratings = Lane.withRoomFor(ROWS);
        for (int row = 0; row < ROWS; row++) {
            ratings.setDouble(row, true, row % 20 == 0 ? 5 : 1);
        }
        Totalizer median = new Quantile(FrameRule.PARTITION, new BigDecimal("0.5"), false, Kind.FLOAT, false, 0)
                .guidedBy(() -> Arrays.copyOf(ratings.values(), 256))
                .flatMap(Kernel::totalizer)
                .orElseThrow();
        Summary summary = median.start(1);
        Lane result = Lane.withRoomFor(1);

        median.add(new Lane[] {ratings}, PartitionRanges.one(ROWS), summary, new Scratch());
        median.finish(summary, result);

        assertThat(summary.object(0)).isNull();
        assertThat(Lane.toDouble(result.values()[0])).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {ROWS / 2, ROWS / 2 + 1})
    void amongZerosOfBothSignsTheMedianIsThatOfItsRow(int negativeRow) {
        TestTable table = Tables.of(
                "x float64",
                IntStream.range(0, ROWS)
                        .mapToObj(row -> row == negativeRow ? -0.0 : 0.0)
                        .toArray());

        assertThat(RUN.apply(Mullion.sql("SELECT median(x) AS r"), table).values("r"))
                .containsExactly(table.values("x").get(ROWS / 2));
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
