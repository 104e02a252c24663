package dev.mullion.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.TaskCompletionListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the operator fits among Spark's others, and what it leaves to Spark. */
class ExtensionTest extends SparkTest {
    private static final String BY_G = " OVER (PARTITION BY g ORDER BY id)";

    private final SparkSession session = SPARK.newSession();

    ExtensionTest() {
        session.range(0, 300, 1, 2)
                .selectExpr(
                        "id",
                        "int(id * 7 % 5) AS g",
                        "id * 37 % 101 AS k",
                        "id / 4 AS x",
                        "timestamp_seconds(1711000000 + id * 3600) AS ts")
                .createOrReplaceTempView("t");
    }

    private Outcome agreed(String sql) {
        return Outcome.agreed(session, sql);
    }

    @ParameterizedTest
    @ValueSource(strings = {"b, y, h, f, odd, day", "ts, ntz, span, months, l", "s, odd", "raw, l", "s, raw, b"})
    void otherColumnsPassThroughUnchanged(String columns) {
        new RandomWindows(1)
                .table(session)
                .selectExpr("*", "smallint(i) AS h", "make_ym_interval(y, i) AS months")
                .createOrReplaceTempView("mixed");

        assertThat(agreed("SELECT id, " + columns + ", rank()" + BY_G + " FROM mixed ORDER BY id")
                        .isMullions())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itReplacesSortAndWindowAndKeepsTheirOrder(boolean adaptive) {
        session.conf().set("spark.sql.adaptive.enabled", adaptive);
        Outcome outcome = agreed("SELECT *, sum(x) OVER (PARTITION BY g ORDER BY k DESC, id) FROM t");
        assertThat(outcome.isMullions()).isTrue();
        assertThat(outcome.names()).contains("MullionWindow").doesNotContain("Sort");
        assertThat(outcome.metric("numOutputRows")).isEqualTo(300);
        assertThat(outcome.metric("windowTime")).isPositive();
        assertThat(outcome.metric("peakMemory")).isPositive();
        assertThat(outcome.metric("spillSize")).isZero();
    }

    @Test
    void aMergeJoinNeedsNoSortOrShuffleAfterIt() {
        String ranked = "(SELECT id, k, rank() OVER (PARTITION BY k ORDER BY id) AS r FROM t)";
        Outcome outcome = agreed("SELECT /*+ MERGE(a) */ * FROM " + ranked + " a JOIN " + ranked + " b USING (k)");
        assertThat(outcome.isMullions()).isTrue();
        assertThat(outcome.names()).contains("SortMergeJoin").doesNotContain("Sort");
    }

    @Test
    void equalWindowsShareTheShuffleAboveThem() {
        session.conf().set("spark.sql.adaptive.enabled", false);
        String side = "(SELECT /*+ REPARTITION(r) */ * FROM (SELECT rank()" + BY_G + " AS r FROM t))";
        Outcome outcome = agreed(side + " UNION ALL " + side + " ORDER BY r");
        assertThat(outcome.windows()).hasSize(1);
        assertThat(outcome.names()).contains("ReusedExchange");
    }

    @Test
    void itRunsBesideTopN() {
        Outcome outcome = agreed("SELECT * FROM (SELECT id, rank()" + BY_G + " AS r FROM t) WHERE r <= 2");
        assertThat(outcome.isMullions()).isTrue();
        assertThat(outcome.names()).contains("WindowGroupLimit");
    }

    @Test
    void windowsOfBothKindsFollowEachOther() {
        Outcome outcome = agreed("SELECT id, lag(x, 1, (SELECT max(x) FROM t))" + BY_G + ", count(*) OVER (),"
                + " skewness(x) OVER (PARTITION BY g ORDER BY k, id) FROM t ORDER BY id");
        assertThat(outcome.windows()).hasSize(2);
        assertThat(outcome.names()).containsOnlyOnce("Window");
    }

    @Test
    void inputsWithoutRowsOrColumnsAndOfEveryType() {
        assertThat(agreed("SELECT rank()" + BY_G + " FROM t WHERE x < 0").rows())
                .isEmpty();
        assertThat(agreed("SELECT count(*) OVER () FROM t").isMullions()).isTrue();
        Outcome picks = agreed("SELECT string(i), string(v), string(m), n, string(lag(i)" + BY_G + "), string(lead(v)"
                + BY_G
                + "), string(first(m)" + BY_G + "), lag(n)" + BY_G + " FROM (SELECT *, NULL AS n, map(k, x) AS m,"
                + " make_interval(g, 0, 0, 0, 3000000) AS i, parse_json(string(x)) AS v FROM t)");
        assertThat(picks.isMullions()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kurtosis(x)" + BY_G,
                "collect_list(x)" + BY_G,
                "max_by(x, k)" + BY_G,
                "corr(x, k)" + BY_G,
                "avg(CAST(x AS DECIMAL(6, 2)))" + BY_G,
                "avg(CAST(x AS DECIMAL(20, 2)))" + BY_G,
                "max(collate(string(k), 'UTF8_LCASE'))" + BY_G,
                "rank() OVER (PARTITION BY collate(string(k), 'UNICODE_CI') ORDER BY id)",
                "rank() OVER (ORDER BY array(k))",
                "count(*) OVER (ORDER BY ts RANGE INTERVAL 1 DAY PRECEDING)",
                "count(*) OVER (ORDER BY ts RANGE INTERVAL 1 MONTH PRECEDING)"
            })
    void whatCouldDifferStaysWithSpark(String call) {
        session.conf().set("spark.mullion.enabled", true);
        session.conf().set("spark.sql.session.timeZone", "Europe/Berlin");
        assertThat(session.sql("SELECT " + call + " FROM t")
                        .queryExecution()
                        .sparkPlan()
                        .toString())
                .contains("Window [")
                .doesNotContain("Mullion");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                // Only a partial sum overflows.
                "sum(IF(id < 2, 9000000000000000000, IF(id < 4, -9000000000000000000, 0))) OVER ()",
                "sum(9223372036854775807 - id)" + BY_G,
                "sum(CAST(9e37 AS DECIMAL(38, 0)) + id)" + BY_G
            })
    void overflowIsSparks(String call) {
        session.conf().set("spark.sql.adaptive.enabled", false);
        session.conf().set("spark.sql.ansi.enabled", true);
        assertThat(agreed("SELECT " + call + " FROM t").error()).containsAnyOf("OVERFLOW", "OUT_OF_RANGE");
        session.conf().set("spark.sql.ansi.enabled", false);
        Outcome wrapped = agreed("SELECT " + call + " FROM t");
        assertThat(wrapped.metric("numTasksHandedBack")).isPositive();
        assertThat(wrapped.metric("numOutputRows")).isEqualTo(300);
    }

    @Test
    void aBoundPastTheRangeOfItsKeyIsSparks() {
        Outcome outcome = agreed(
                "SELECT count(*) OVER (ORDER BY int(2147483647 - id) RANGE BETWEEN CURRENT ROW AND 5 FOLLOWING) FROM t");
        assertThat(outcome.isMullions()).isFalse();
    }

    @Test
    void aggregatesTakeAFilter() {
        assumeFalse(SPARK.version().matches("4\\.[01]\\..*"), "these versions take no filter on a window");
        Outcome outcome = agreed("SELECT sum(x) FILTER (WHERE k > 50)" + BY_G + ", first(k) FILTER (WHERE x > 9)" + BY_G
                + ", last(nullif(k % 2, 0), true) FILTER (WHERE k < 70)" + BY_G
                + ", count(*) FILTER (WHERE k < g OR x IS NULL)" + BY_G + " FROM t");
        assertThat(outcome.isMullions()).isTrue();
    }

    @Test
    void aPlanCanBeExplainedAndCached() {
        session.conf().set("spark.mullion.enabled", true);
        Dataset<Row> ranks = session.sql("SELECT rank()" + BY_G + " AS r FROM t");
        assertThat(ranks.queryExecution().explainString(ExplainMode.fromString("formatted")))
                .contains("MullionWindow");
        assertThat(ranks.queryExecution().sparkPlan().toJSON()).contains("MullionWindowExec");
        assertThat(ranks.cache().where("r = 60").count()).isEqualTo(5);
        ranks.unpersist();
    }

    @Test
    void extremesKeepTheEarlierOfTwoZeros() {
        String calls = Stream.of("min(z)", "max(z)", "min(float(z))", "max(float(z))")
                .flatMap(call -> Stream.of(
                                "2 PRECEDING", "UNBOUNDED PRECEDING", "BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING")
                        .map(frame -> call + " OVER (PARTITION BY g ORDER BY id ROWS " + frame + ")"))
                .collect(Collectors.joining(", "));
        assertThat(agreed("SELECT " + calls + " FROM (SELECT *, (k - 50) * 0D AS z FROM t)")
                        .isMullions())
                .isTrue();
    }

    private String checksum(String call) {
        return "SELECT sum(hash(id, pad, r)), sum(hash(id, place)) FROM (SELECT *,"
                + " monotonically_increasing_id() AS place FROM (SELECT id, string(id) AS pad, " + call
                + " AS r FROM range(0, 150000, 1, 1)))";
    }

    @Test
    void itSpillsPastItsLimit() {
        session.conf().set("spark.mullion.memoryLimit", "4m");
        Outcome outcome = agreed(checksum("max(id) OVER (ORDER BY hash(id), id ROWS 2 PRECEDING)"));
        assertThat(outcome.isMullions()).isTrue();
        assertThat(outcome.metric("spillSize")).isPositive();
    }

    @Test
    void aFrameThatDoesNotFitIsHandedBack() {
        session.conf().set("spark.mullion.memoryLimit", "4m");
        Outcome outcome = agreed(checksum("percentile(id % 10, 0.5) OVER ()"));
        assertThat(outcome.metric("numTasksHandedBack")).isEqualTo(1);
    }

    @Test
    void itSpillsWhenSparkRefusesMemory() {
        session.udf().register("hog", (UDF1<Long, Long>) ExtensionTest::takeTheTasksMemory, DataTypes.LongType);
        Outcome outcome = Outcome.of(
                session,
                "SELECT sum(r) FROM (SELECT row_number() OVER (ORDER BY hog(id) DESC) AS r FROM range(0, 200000, 1, 1))",
                true);
        assertThat(outcome.rows()).containsExactly(List.of(200_000L * 200_001 / 2));
        assertThat(outcome.isMullions()).isTrue();
        assertThat(outcome.metric("spillSize")).isPositive();
    }

    private static long takeTheTasksMemory(long id) {
        if (id == 0) {
            TaskContext task = TaskContext.get();
            MemoryConsumer hog = new MemoryConsumer(task.taskMemoryManager(), MemoryMode.ON_HEAP) {
                @Override
                public long spill(long size, MemoryConsumer trigger) {
                    return 0;
                }
            };
            long taken = hog.acquireMemory(1L << 40);
            task.addTaskCompletionListener((TaskCompletionListener) ended -> hog.freeMemory(taken));
        }
        return id;
    }

    @Test
    void aBadSettingIsNamed() {
        session.conf().set("spark.mullion.enabled", "maybe");
        assertThatThrownBy(session.sql("SELECT rank()" + BY_G + " FROM t")::collect)
                .hasMessageContaining("spark.mullion.enabled must be true or false");
    }
}
