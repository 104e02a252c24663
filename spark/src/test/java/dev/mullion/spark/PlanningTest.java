package dev.mullion.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.model.RequestException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens on the driver, before any job. */
class PlanningTest extends SparkTest {
    /** Any job that reads it fails. */
    private static final Dataset<Row> UNREADABLE = SPARK.range(10)
            .selectExpr(
                    "id",
                    "id % 3 AS g",
                    "id % 2 AS h",
                    "collate(string(id), 'UTF8_LCASE') AS loose",
                    "array(id) AS items")
            .where("assert_true(id < 0, 'a job ran') IS NULL");

    private static final Dataset<Row> NESTED = UNREADABLE.selectExpr(
            "id",
            "array(loose) AS words",
            "array(array(loose)) AS deep",
            "named_struct('id', id, 'word', loose) AS pair",
            "map(id, loose) AS counts");

    @Test
    void theSchemaNeedsNoJob() {
        Dataset<Row> result = apply(
                UNREADABLE,
                "SELECT id, avg(id) OVER (PARTITION BY g) AS a, rank() OVER (PARTITION BY h ORDER BY a) AS b FROM t ORDER BY b");
        assertThat(result.schema().toDDL()).isEqualTo("id BIGINT NOT NULL,a DOUBLE,b BIGINT");
        assertThat(result.queryExecution().executedPlan().toString()).contains("Mullion");
        assertThatThrownBy(result::collect).hasMessageContaining("a job ran");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    0 | id + 1 AS a
                    1 | lag(id + 1) OVER (PARTITION BY g ORDER BY -id) AS a, sum(a) OVER (PARTITION BY g) AS b
                    1 | sum(id) OVER (PARTITION BY g) AS a, sum(id) OVER (PARTITION BY h, g) AS b
                    2 | sum(id) OVER (PARTITION BY g) AS a, sum(id) OVER (PARTITION BY h) AS b
                    """)
    void windowsShareShufflesAndSparkSortsNothing(int shuffles, String sql) {
        String plan = apply(UNREADABLE, sql).queryExecution().executedPlan().toString();
        assertThat(plan.lines().filter(line -> line.contains("Exchange"))).hasSize(shuffles);
        assertThat(plan).doesNotContain("Sort");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    rank() OVER (ORDER BY id) AS r                        | "r" has no partition keys
                    sum(di) OVER (PARTITION BY g) AS r                    | unknown column "di"
                    count(*) OVER (PARTITION BY loose) AS r               | collate(column, 'UTF8_BINARY')
                    CAST('2024-01-01' AS TIMESTAMP_NS) AS r               | which Spark lacks
                    list(CAST(id AS UBIGINT)) OVER (PARTITION BY g) AS r  | which Spark lacks
                    SELECT id FROM t LIMIT 2147483647 OFFSET 1            | at most 2147483647
                    """)
    void refusesPlans(String sql, String message) {
        assertThatThrownBy(() -> apply(UNREADABLE, sql))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"ID, unknown column", "items, cannot sort by", "loose, by its bytes"})
    void refusesInputOrders(String column, String message) {
        SparkOptions options = SparkOptions.defaults().withInputOrder(column);
        assertThatThrownBy(() -> MullionSpark.apply(UNREADABLE, Mullion.sql("id + 1 AS a"), options))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    count(*) OVER (PARTITION BY g) AS n                                 | every later row
                    SELECT g, count(*) AS n FROM t GROUP BY g                           | in place of GROUP BY
                    SELECT g FROM t ORDER BY g                                          | sorting its output
                    lag(g) OVER (ORDER BY value) AS a                                   | "a" has no partition keys
                    lag(h) OVER (PARTITION BY g) AS a, lag(g) OVER (PARTITION BY h) AS b | these share none
                    """)
    void refusesPlansOnStreams(String sql, String message) {
        Dataset<Row> stream =
                SPARK.readStream().format("rate").load().selectExpr("value", "value % 3 AS g", "value % 2 AS h");

        assertThatThrownBy(() -> apply(stream, sql))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "count(DISTINCT words) OVER (PARTITION BY id)",
                "count(DISTINCT pair) OVER (PARTITION BY id)",
                "count(DISTINCT counts) OVER (PARTITION BY id)",
                "list_contains(words, 'a')",
                "list_contains(lag(words) OVER (PARTITION BY id), 'a')",
                "words[1] = 'a'",
                "struct_extract(pair, 'word') = 'a'",
                "deep[1][1] = 'a'"
            })
    void refusesCollationsInsideNestedValues(String expression) {
        assertThatThrownBy(() -> apply(NESTED, expression + " AS r"))
                .isInstanceOf(RequestException.class)
                .hasMessageContainingAll("UTF8_LCASE inside column", "by its bytes");
    }

    @Test
    void collatedTextInsideNestedValuesMayMove() {
        Dataset<Row> result = apply(NESTED, """
                SELECT deep[1] AS a, length(words) AS b, struct_extract(pair, 'id') AS c, words IS NULL AS d,
                  count(counts) OVER (PARTITION BY id) AS e FROM t""");

        assertThat(result.schema().apply("a").dataType())
                .isEqualTo(NESTED.schema().apply("words").dataType());
    }
}
