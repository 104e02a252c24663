package dev.mullion;

import static dev.mullion.model.Functions.col;
import static dev.mullion.model.Functions.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.function.Registry;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import dev.mullion.testing.Run;
import dev.mullion.testing.SumOfSquares;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to groups: their order, no rows, their errors, and intervals as keys. */
class GroupByTest {
    private static final TestTable SALES = Tables.empty()
            .with("g utf8", "b", null, "a", "b", null, "b")
            .with("x int64", 1, 2, 3, 4, null, 6)
            .with("l list<int64>", null, null, null, null, null, null);

    private static final Run SPILLED =
            Run.DEFAULT.withBatches(2).withOptions(Options.defaults().withMemoryLimit(1));
    private static final List<Run> RUNS =
            List.of(Run.DEFAULT, Run.DEFAULT.withTileRows(2).withBatches(1, 0), SPILLED);

    @Test
    void groupsComeInTheOrderOfTheirFirstRows() {
        for (Run run : RUNS) {
            TestTable result = run.apply(Mullion.sql("g, sum(x) AS s, lag(s) OVER () AS before GROUP BY g"), SALES);
            assertThat(result.names()).containsExactly("g", "s", "before");
            assertThat(result.values("g")).containsExactly("b", null, "a");
            assertThat(result.values("s")).containsExactly(11L, 2L, 3L);
            assertThat(result.values("before")).containsExactly(null, 11L, 2L);
        }
    }

    @Test
    void noRowsAreOneGroupOnlyWithoutKeys() {
        String calls = "count(*), count(DISTINCT x), count_if(x > 1), sum(x), median(x), max(g), list(x), first(l),"
                + " string_agg(g ORDER BY x)";
        for (Run run : RUNS) {
            for (TestTable table : List.of(SALES, SALES.take(List.of()))) {
                TestTable result = run.apply(Mullion.sql("SELECT " + calls + " FROM t WHERE x > 9"), table);
                assertThat(result.rowCount()).isOne();
                assertThat(result.columns().stream()
                                .map(column -> column.values().get(0)))
                        .containsExactly(0L, 0L, 0L, null, null, null, null, null, null);
                assertThat(run.apply(Mullion.sql("SELECT " + calls + " FROM t WHERE x > 9 GROUP BY g"), table)
                                .rowCount())
                        .isZero();
            }
        }
    }

    /** A function that is no aggregate must be refused, and not give the value of a group's first row. */
    @Test
    void whatIsAcceptedHasOneResultForAPartition() {
        TestTable table = Tables.empty().with("x int64", 5, 1, 4, 9).with("y int64", 1, 2, 3, 2);
        int accepted = 0;
        for (String function : Registry.byName().keySet()) {
            for (String arguments :
                    List.of("", "x", "x > 2", "x, y", "x, 1", "x, y, 1", "ORDER BY x", "x ORDER BY y")) {
                String call = function + "(" + arguments + ")";
                Object total;
                try {
                    total = table.sql("SELECT " + call + " AS r FROM t GROUP BY ()")
                            .values("r")
                            .get(0);
                } catch (RequestException refused) {
                    continue;
                }
                // Only within a frame does its own order break the ties of a mode.
                String frame =
                        function.equals("mode") ? "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING" : "";
                assertThat(table.sql(call + " OVER (" + frame + ") AS r").values("r"))
                        .as(call)
                        .containsOnly(total);
                accepted++;
            }
        }
        assertThat(accepted).isGreaterThan(60);
    }

    @Test
    void aListTakesTheRoomOfItsGroupOnce() {
        TestTable table = Tables.empty()
                .withColumn("x", "int64", IntStream.range(0, 20_000).boxed().toList());
        Run run = Run.DEFAULT.withBatches(5000).withOptions(Options.defaults().withMemoryLimit(8 << 20));
        assertThat(run.apply(Mullion.sql("SELECT list(x) AS r FROM t"), table).values("r"))
                .containsExactly(table.values("x"));
    }

    @Test
    void typedPlansAndAggregatesOfYourOwn() {
        WindowPlan typed = WindowPlan.groupBy(
                List.of(col("g").as("g")), sum("x").minCount(2).perGroup().as("s"));
        assertThat(SALES.apply(typed).values("s")).containsExactly(11L, null, null);
        assertThat(typed)
                .isNotEqualTo(WindowPlan.of(
                        col("g").as("g"), sum("x").minCount(2).perGroup().as("s")));

        WindowPlan own = Mullion.sql("SELECT squares(x) AS s, abs(-2) AS a FROM t GROUP BY g")
                .withAggregate("squares", new SumOfSquares())
                .withAggregate("abs", new SumOfSquares());
        for (Run run : RUNS) {
            assertThat(run.apply(own, SALES).values("s")).containsExactly(53.0, 4.0, 9.0);
            assertThat(run.apply(own, SALES).values("a")).containsOnly(2L);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hash", "md5", "position", "iff", "last_day", "columns", "entropy", "fill", "bit_or"})
    void aUsersAggregateWinsOverALaterFunctionOfItsName(String name) {
        WindowPlan plan = Mullion.sql(name + "(x) OVER (PARTITION BY g) AS s").withAggregate(name, new SumOfSquares());
        assertThat(SALES.apply(plan).values("s")).containsExactly(53.0, 4.0, 9.0, 53.0, 4.0, 53.0);
    }

    @Test
    void ignoreNullsAfterAnArgumentBelongsToTheOuterCall() {
        TestTable result = SALES.sql("""
                last_value(nullif(max(x), 2) IGNORE NULLS) OVER w AS a,
                last_value(max(x) FILTER (WHERE x > 2) IGNORE NULLS) OVER w AS b,
                last_value(nullif(max(x), 2) ORDER BY min(x) IGNORE NULLS) OVER w AS c,
                last(x) IGNORE NULLS AS d
                GROUP BY g WINDOW w AS (ROWS 1 PRECEDING)""");
        assertThat(result.values("a")).containsExactly(6L, 6L, 3L);
        assertThat(result.values("b")).containsExactly(6L, 6L, 3L);
        assertThat(result.values("c")).containsExactly(6L, 6L, 3L);
        assertThat(result.values("d")).containsExactly(6L, 2L, 3L);
    }

    @Test
    void aTieInAnOrderedModeGoesToTheFirstInThatOrder() {
        for (Run run : RUNS) {
            assertThat(run.apply(Mullion.sql("mode(x ORDER BY x DESC) AS m GROUP BY g"), SALES)
                            .values("m"))
                    .containsExactly(6L, 2L, 3L);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                SELECT g, x FROM t GROUP BY g                            | the column "x" is neither a key nor inside an aggregate
                SELECT * FROM t GROUP BY g                               | the column "x" is neither
                SELECT g, sum(x) FROM t                                  | the column "g" is neither
                SELECT x + 2 FROM t GROUP BY x + 1                       | the column "x" is neither
                SELECT g FROM t GROUP BY g HAVING x > 1                  | the column "x" is neither
                SELECT g FROM t GROUP BY g ORDER BY x                    | the column "x" is neither
                SELECT rank() OVER (ORDER BY x) FROM t GROUP BY g        | the column "x" is neither
                SELECT DISTINCT ON (x) g FROM t GROUP BY g               | the column "x" is neither
                SELECT max(sum(x)) FROM t GROUP BY g                     | sum is an aggregate, and cannot stand
                SELECT sum(x) FROM t GROUP BY 1                          | sum is an aggregate, and cannot stand
                SELECT g FROM t WHERE sum(x) > 1 GROUP BY g              | WHERE runs before aggregates
                SELECT sum(lag(x) OVER ()) FROM t                        | an aggregate runs before window functions
                SELECT rank() OVER () AS r FROM t GROUP BY r             | GROUP BY runs before window functions
                SELECT rank() OVER () AS r FROM t GROUP BY g HAVING r = 1 | HAVING runs before window functions
                SELECT g, rank() FROM t GROUP BY g                       | rank needs a window
                SELECT g, ewm_mean(x, 0.5) FROM t                        | ewm_mean needs a window
                sum(x) AS s                                              | sum needs a window
                SELECT g FROM t GROUP BY 2                               | the position 2 is not between 1 and
                SELECT count(*) FROM t GROUP BY l                        | cannot be a key of GROUP BY
                """)
    void isRefused(String sql, String message) {
        assertThatThrownBy(() -> SALES.sql(sql))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anOverflowNamesTheFirstRowOfItsGroup() {
        TestTable table = Tables.empty().with("g int32", 1, 1, 2, 1, 2).with("x int64", 1, 1, Long.MAX_VALUE, 1, 1);
        for (Run run : RUNS) {
            assertThatThrownBy(() -> run.apply(Mullion.sql("SELECT sum(x) AS s FROM t GROUP BY g"), table))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("column \"s\", row 3");
        }
    }

    @Test
    void aColumnNamedAllIsNoKeyword() {
        TestTable table = Tables.empty().with("x int64", 2, 1, 2).with("all int64", 3, 2, 1);
        assertThat(table.sql("SELECT x FROM t ORDER BY all").values("x")).containsExactly(2L, 1L, 2L);
        assertThat(SALES.sql("SELECT g, x FROM t ORDER BY ALL DESC").values("x"))
                .containsExactly(6L, 4L, 1L, 3L, 2L, null);
    }

    @Test
    void explainShowsTheGroups() {
        String text = SALES.asRoot((root, dictionaries, allocator) ->
                Mullion.sql("SELECT g, sum(x) AS s FROM t GROUP BY g").explain(root.getSchema()));
        assertThat(text).contains("Stage 1: one row for each group of g", "driver: one pass", "s: sum by");
    }

    @Test
    void intervalsCompareByTheirLength() {
        long day = 86_400_000_000_000L;
        int most = Integer.MAX_VALUE;
        checkIntervals(
                "interval[month_day_nano]",
                bits(1, 0, 0),
                bits(0, 29, day),
                bits(most, 0, -1),
                null,
                bits(-most, 1, 0),
                bits(0, 0, -1));
        checkIntervals(
                "interval[day_time]",
                bits(1, 0),
                bits(0, 86_400_000),
                bits(most, -1),
                null,
                bits(-most, 0),
                bits(0, -1));
        checkIntervals("interval[year_month]", 1, 1, most, null, -most, -1);
    }

    private static BigInteger bits(int months, int days, long nanos) {
        return new BigInteger(ByteBuffer.allocate(16)
                .putLong(nanos)
                .putInt(days)
                .putInt(months)
                .array());
    }

    private static BigInteger bits(int days, int millis) {
        return new BigInteger(ByteBuffer.allocate(8).putInt(millis).putInt(days).array());
    }

    /** The values are two equal ones, the greatest, null, the least, and one just below zero. */
    private static void checkIntervals(String type, Object... values) {
        TestTable table = Tables.empty().withColumn("i", type, Arrays.asList(values));
        for (Run run : RUNS) {
            TestTable windows =
                    run.apply(Mullion.sql("rank() OVER (ORDER BY i) AS r, count(*) OVER (PARTITION BY i) AS n"), table);
            assertThat(windows.values("r")).containsExactly(3L, 3L, 5L, 6L, 1L, 2L);
            assertThat(windows.values("n")).containsExactly(2L, 2L, 1L, 1L, 1L, 1L);
            for (String sql : List.of("SELECT i FROM t GROUP BY i ORDER BY i", "SELECT DISTINCT i FROM t ORDER BY i")) {
                assertThat(run.apply(Mullion.sql(sql), table).values("i"))
                        .isEqualTo(table.take(List.of(4, 5, 0, 2, 3)).values("i"));
            }
            TestTable totals = run.apply(Mullion.sql("SELECT count(DISTINCT i) AS n, max(i) AS m FROM t"), table);
            assertThat(totals.values("n")).containsExactly(4L);
            assertThat(totals.values("m")).containsExactly(table.values("i").get(2));
        }
        assertThatThrownBy(() -> table.sql("count(*) OVER (ORDER BY i RANGE 1 PRECEDING) AS r"))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining("calendar intervals");
    }
}
