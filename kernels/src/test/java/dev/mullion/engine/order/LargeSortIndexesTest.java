package dev.mullion.engine.order;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.model.DataException;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The paths that only many rows or many keys reach, on tables whose answers follow from their row's number. */
class LargeSortIndexesTest {
    /** On either side of what two-byte indices can name. */
    @ParameterizedTest
    @ValueSource(ints = {65_536, 65_537})
    void partitionsThatAreSortedWhole(int size) {
        List<Long> numbers = shuffled(2 * size);
        TestTable result = table(numbers, 2).sql("lag(t) OVER (PARTITION BY g ORDER BY t) AS r");
        assertThat(result.values("r"))
                .isEqualTo(numbers.stream().map(t -> t < 2 ? null : t - 2).toList());
    }

    /**
     * More texts than a table in the cache holds. The long ones differ only between their first and last eight bytes.
     */
    @ParameterizedTest
    @ValueSource(strings = {"%s", "customer %6s of the north"})
    void manyDistinctTextsStayApart(String pattern) {
        int keys = 20_000;
        List<Long> numbers = shuffled(3 * keys);
        List<String> texts =
                numbers.stream().map(t -> pattern.formatted(t % keys)).toList();
        TestTable result = table(numbers, 1)
                .withColumn("s", "utf8", texts)
                .sql("row_number() OVER (PARTITION BY s ORDER BY t) AS r");
        assertThat(result.values("r"))
                .isEqualTo(numbers.stream().map(t -> t / keys + 1).toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 31, 32, 1234, 1999})
    void anErrorNamesItsInputRowInAnyMorsel(int row) {
        List<Long> numbers = shuffled(2000);
        List<Long> x = new ArrayList<>(Collections.nCopies(numbers.size(), 0L));
        x.set(row, Long.MAX_VALUE);
        TestTable table = table(numbers, 50).withColumn("x", "int64", x);
        assertThatThrownBy(() -> Run.DEFAULT
                        .withTileRows(4)
                        .apply(Mullion.sql("x + row_number() OVER (PARTITION BY g ORDER BY t) AS r"), table))
                .isInstanceOfSatisfying(
                        DataException.class,
                        error -> assertThat(error.place()).contains("column \"r\", row " + (row + 1)));
    }

    private static List<Long> shuffled(int rows) {
        List<Long> numbers = new ArrayList<>(LongStream.range(0, rows).boxed().toList());
        Collections.shuffle(numbers, new Random(rows));
        return numbers;
    }

    private static TestTable table(List<Long> numbers, int partitions) {
        return Tables.empty()
                .withColumn("t", "int64", numbers)
                .withColumn(
                        "g", "int64", numbers.stream().map(t -> t % partitions).toList());
    }
}
