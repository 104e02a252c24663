package dev.mullion.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** The same text gives the same as Spark's own window functions. */
class SparkWindowTest extends SparkTest {
    private static final Comparator<Double> CLOSE = (a, b) -> a != null && b != null && Math.abs(a - b) <= 1e-9
            ? 0
            : String.valueOf(a).compareTo(String.valueOf(b));

    @Test
    void rowFrames() {
        String window = "OVER (PARTITION BY g ORDER BY t NULLS LAST, id";
        assertSame(
                EVENTS.dataset(),
                "CAST(row_number() " + window + ") AS BIGINT)",
                "CAST(ntile(4) " + window + ") AS BIGINT)",
                "x - lag(x) " + window + ")",
                "lead(s, 2) " + window + ")",
                "last_value(x) IGNORE NULLS " + window + " ROWS UNBOUNDED PRECEDING)",
                "sum(d) " + window + " ROWS UNBOUNDED PRECEDING)",
                "count(x) " + window + " ROWS BETWEEN 2 FOLLOWING AND 4 FOLLOWING)",
                "max(x) " + window + " ROWS 9 PRECEDING)",
                "avg(x) " + window + " ROWS 9 PRECEDING)",
                "stddev_samp(x) " + window + " ROWS 9 PRECEDING)");
    }

    @Test
    void peersAndRanges() {
        assertSame(
                EVENTS.dataset(),
                "CAST(rank() OVER (PARTITION BY s ORDER BY k DESC NULLS FIRST) AS BIGINT)",
                "percent_rank() OVER (PARTITION BY s ORDER BY k DESC NULLS FIRST)",
                "sum(k) OVER (PARTITION BY s, g ORDER BY k NULLS LAST RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING)",
                "min(s) OVER (PARTITION BY g ORDER BY t NULLS LAST RANGE INTERVAL 1 DAY PRECEDING)",
                "x / sum(x) OVER (PARTITION BY d)");
    }

    @Test
    void keysThatAreEqualWithDifferentBits() {
        double[] keys = {0.0, -0.0, Double.NaN, Double.longBitsToDouble(0xfff8000000000123L), 1};
        List<Row> rows = IntStream.range(0, 20)
                .mapToObj(id -> RowFactory.create(id, keys[id % 5], (float) keys[id % 5]))
                .toList();
        assertSame(
                SPARK.createDataFrame(rows, StructType.fromDDL("id int, x double, f float")),
                "count(*) OVER (PARTITION BY x)",
                "count(*) OVER (PARTITION BY f)",
                "count(*) OVER (PARTITION BY id % 2 ORDER BY x)");
    }

    private static void assertSame(Dataset<Row> input, String... calls) {
        input.createOrReplaceTempView("events");
        String sql = IntStream.range(0, calls.length)
                .mapToObj(i -> calls[i] + " AS r" + i)
                .collect(Collectors.joining(", ", "SELECT id, ", " FROM events ORDER BY id"));
        List<List<Object>> expected = Events.collect(SPARK.sql(sql));
        List<List<Object>> actual = Events.collect(apply(input, sql));
        assertThat(actual).hasSameSizeAs(expected);
        for (int row = 0; row < expected.size(); row++) {
            assertThat(actual.get(row))
                    .usingComparatorForType(CLOSE, Double.class)
                    .containsExactlyElementsOf(expected.get(row));
        }
    }
}
