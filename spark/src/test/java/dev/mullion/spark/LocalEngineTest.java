package dev.mullion.spark;

import static dev.mullion.model.Functions.delta;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.Window;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With an input order, Spark gives exactly what the local engine gives. */
class LocalEngineTest extends SparkTest {
    private static final SparkOptions OPTIONS = BY_ID.withSingleTaskAllowed();

    @ParameterizedTest
    @ValueSource(
            strings = {
                // Ties follow the input order, and remain peers.
                "lag(x) OVER w AS a, rank() OVER w AS b, sum(d) OVER w AS c, row_number() OVER (PARTITION BY g) AS e,"
                        + " lead(s) OVER w AS f, list(s) OVER (w ROWS 2 PRECEDING) AS i"
                        + " WINDOW w AS (PARTITION BY g ORDER BY k DESC)",
                // Each shuffle reads the results of the one before.
                "median(x) OVER (PARTITION BY g) AS a, list(k) OVER (PARTITION BY g ORDER BY k ROWS 1 PRECEDING) AS b,"
                        + " lag(b) OVER (PARTITION BY s ORDER BY a) AS c, cume_dist() OVER (ORDER BY a, t) AS e",
                "avg(x) OVER (PARTITION BY k % 3, lower(s) ORDER BY t RANGE INTERVAL 7 DAY PRECEDING) AS a",
                "SELECT s, x FROM t WHERE k > 2 QUALIFY row_number() OVER (PARTITION BY g ORDER BY k) <= 2",
                "SELECT row_number() OVER () AS n FROM t",
                "SELECT x, x AS again, upper(s) AS loud, NULL AS nothing FROM t",
                "SELECT *, sum(x) OVER (PARTITION BY g) AS a FROM t WHERE id < 0",
                "SELECT s FROM t",
                "sum(x) OVER (w ROWS coalesce(k, 0) PRECEDING) AS a, string_agg(s ORDER BY x) OVER (w ROWS 3 PRECEDING) AS b,"
                        + " quantile_cont(x, [0.25, 0.5]) OVER w AS c, count(DISTINCT s, k) OVER w AS e,"
                        + " ewm_mean(x, span := 3) OVER w AS f, regexp_extract(s, '[a-z]+') AS h, [k, hash(s)] AS i"
                        + " WINDOW w AS (PARTITION BY g ORDER BY t)",
                "SELECT DISTINCT ON (g) g, s, x FROM t ORDER BY x",
                "SELECT g, sum(x) AS a, first(s) AS b, list(k ORDER BY t, id) AS c, lag(count(*)) OVER () AS e FROM t GROUP BY g",
                "SELECT k % 3 AS m, max(r) AS a FROM (SELECT k, rank() OVER (PARTITION BY g ORDER BY x) AS r FROM t) GROUP BY m",
                "SELECT count(*) AS n, last(s) AS a FROM t",
                "SELECT count(*) AS n FROM t",
                "SELECT count(*) AS n, max(s) AS a FROM t WHERE id < 0"
            })
    void sameRows(String sql) {
        assertSameRows(EVENTS, Mullion.sql(sql), OPTIONS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, rank() OVER (PARTITION BY g ORDER BY k) AS r FROM t ORDER BY r DESC, s NULLS FIRST",
                "SELECT id, lag(x) OVER (PARTITION BY g ORDER BY k) AS r FROM t ORDER BY k + 1 LIMIT 70 OFFSET 5",
                "SELECT id FROM t LIMIT 9",
                "SELECT s, count(*) AS n FROM t GROUP BY s HAVING n > 1 LIMIT 5"
            })
    void sameRowsInTheSameOrder(String sql) {
        WindowPlan plan = Mullion.sql(sql);
        assertThat(Events.collect(MullionSpark.apply(EVENTS.dataset(), plan, OPTIONS)))
                .isEqualTo(EVENTS.local(plan));
    }

    @Test
    void aTableWithoutRowsIsOneGroup() {
        WindowPlan plan = Mullion.sql("SELECT count(*) AS n FROM t");
        assertThat(Events.collect(MullionSpark.apply(EVENTS.dataset().limit(0), plan, OPTIONS)))
                .containsExactly(List.of(0L));
    }

    @Test
    void typedPlan() {
        assertSameRows(
                EVENTS,
                WindowPlan.of(
                        delta("x").over(Window.partitionBy("s").orderBy("t")).as("change")),
                BY_ID);
    }

    @Test
    void tasksWithMoreRowsThanTheirMemoryHolds() {
        WindowPlan plan = Mullion.sql("lag(s) OVER w AS a, sum(x) OVER w AS b WINDOW w AS (PARTITION BY g ORDER BY k)");
        assertSameRows(Events.random(8, 30_000), plan, BY_ID.withMemoryLimit(1 << 19));
    }

    @Test
    void aPartitionLargerThanATasksMemory() {
        Events events = Events.random(9, 30_000);
        SparkOptions options = BY_ID.withMemoryLimit(1 << 19);
        String windows = "lag(s) OVER w AS a, sum(x) OVER w AS b, count(x) OVER (PARTITION BY id < 0) AS c"
                + " WINDOW w AS (PARTITION BY id < 0 ORDER BY t, k)";

        assertSameRows(events, Mullion.sql(windows), options);
        assertSameRows(events, Mullion.sql("SELECT sum(x) AS a, last(s) AS b FROM t GROUP BY id < 0"), options);
    }

    @Test
    void parameters() {
        WindowPlan plan = Mullion.sql(
                "SELECT lag(x, $n) OVER (PARTITION BY g) AS a FROM t WHERE list_contains($names, s) AND t > $since",
                Map.of("n", 2, "names", List.of("a", "é"), "since", LocalDate.of(2024, 1, 9)));

        assertSameRows(EVENTS, plan, BY_ID);
    }

    static void assertSameRows(Events events, WindowPlan plan, SparkOptions options) {
        assertThat(sorted(Events.collect(MullionSpark.apply(events.dataset(), plan, options))))
                .isEqualTo(sorted(events.local(plan)));
    }

    private static List<List<Object>> sorted(List<List<Object>> rows) {
        return rows.stream()
                .sorted(Comparator.<List<Object>, String>comparing(row -> String.valueOf(row.get(0)))
                        .thenComparing(Object::toString))
                .toList();
    }
}
