package dev.mullion.engine.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mullion.model.DataException;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A partition several times the memory limit, of which only what a frame holds must fit. */
class LargePartitionTest {
    private static final int ROWS = 60_000;
    private static final int MEGABYTE = 1 << 20;

    /** One key has nine rows in ten. {@code n} is the row's number, and {@code t} is shuffled and has ties. */
    private static final TestTable TABLE = Tables.empty()
            .withColumn("n", "int64", values(row -> (long) row))
            .withColumn("g", "int32", values(row -> row % 10 == 0 ? row % 70 : -1))
            .withColumn("t", "int64", values(row -> row * 7919L % ROWS / 3))
            .withColumn("x", "float64", values(row -> row % 7 == 0 ? null : Math.sin(row) * 1e3))
            .withColumn("s", "utf8", values(row -> row % 5 == 0 ? null : "text " + row * 31 % 1009));

    private static List<Object> values(IntFunction<Object> ofRow) {
        return IntStream.range(0, ROWS).mapToObj(ofRow).toList();
    }

    private static TestTable run(String sql, long limit) {
        return new Job(sql, TABLE, Job.Input.STREAM, 2000).run(Job.limit(limit), new TestDisk());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lag(s) OVER (), x / sum(x) OVER (), fill_forward(x) OVER (), fill_backward(s) OVER (), ntile(7) OVER ()",
                "max(s) OVER (), last_value(s) OVER (), count(DISTINCT s) OVER (), stddev(x) OVER (), lead(n, 2100) OVER ()",
                "first_value(s) OVER w, cume_dist() OVER w, rank() OVER w, min(s) OVER w, sum(x) OVER w WINDOW w AS (ORDER BY t)",
                "avg(x) OVER (ORDER BY t RANGE 100 PRECEDING), corr(x, n) OVER (ORDER BY t GROUPS 9 PRECEDING EXCLUDE GROUP)",
                "dense_rank() OVER (ORDER BY s DESC), percent_rank() OVER (ORDER BY n), list(s) OVER (ORDER BY n ROWS 1 PRECEDING)",
                "stddev(x) OVER (w ROWS n * 31 % 200 PRECEDING), lead(s, n % 9 - 4) OVER w, ntile(n % 5 + 1) OVER w WINDOW w AS (ORDER BY t)",
                "median(x) OVER (w RANGE n % 50 PRECEDING), sum(x) OVER (w GROUPS BETWEEN 1 FOLLOWING AND n % 7 FOLLOWING) WINDOW w AS (ORDER BY t)",
                "rank(ORDER BY s DESC) OVER w, string_agg(s ORDER BY x) OVER w, stddev(DISTINCT x) OVER w WINDOW w AS (ORDER BY t ROWS 9 PRECEDING)",
                "first_value(s ORDER BY x) OVER (ORDER BY t), corr(DISTINCT n % 9, n % 7) OVER (), count(DISTINCT (n % 3, n % 5)) OVER ()",
                "median(x) OVER (w ROWS 100 PRECEDING) AS m, delta(m) OVER w WINDOW w AS (PARTITION BY g ORDER BY t)"
            })
    void givesTheBitsOfARunInMemory(String sql) {
        assertThat(run(sql, MEGABYTE)).isEqualTo(TABLE.sql(sql));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            t, n DESC | lag(s) OVER (PARTITION BY t), sum(x) OVER (PARTITION BY t ORDER BY x)
            s DESC, g | count(*) OVER (PARTITION BY g, s), rank() OVER (PARTITION BY s ORDER BY t)
            g, t      | x / sum(x) OVER (PARTITION BY g), max(s) OVER (PARTITION BY g ORDER BY n ROWS 3 PRECEDING)
            t, g      | count(*) OVER (PARTITION BY g), count(*) OVER (PARTITION BY t), min(n) OVER (PARTITION BY t, s)
            x         | row_number() OVER (PARTITION BY x), lead(n) OVER ()
            """)
    void windowsOnSortedRowsGiveTheBitsOfARunInMemory(String keys, String calls) {
        for (String rest : List.of(")", " LIMIT 41000) WHERE n % 3 > 0", ") WHERE n < 0")) {
            String sql = "SELECT n, " + calls + " FROM (SELECT * FROM t ORDER BY " + keys + rest;

            assertThat(run(sql, MEGABYTE)).isEqualTo(TABLE.sql(sql));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"utf8", "dictionary<utf8>"})
    void rowsSortedByThePartitionKeysAreNotDealtOutAgain(String type) {
        TestTable table = TABLE.withColumn("k", type, TABLE.values("s"));
        List<Long> written = new ArrayList<>();
        for (String keys : List.of("k, t", "t, k")) {
            String sql = "SELECT sum(x) OVER (PARTITION BY k) AS r FROM (SELECT * FROM t ORDER BY " + keys + ")";
            TestDisk disk = new TestDisk();

            assertThat(new Job(sql, table, Job.Input.STREAM, 2000).run(Job.limit(MEGABYTE), disk))
                    .isEqualTo(table.sql(sql));
            written.add(disk.bytesWritten());
        }
        assertThat(written.get(0)).isLessThan(written.get(1) - 8L * ROWS);
    }

    @Test
    void anErrorOnSortedRowsNamesTheSameRowAsInMemory() {
        String sql = "SELECT lag(n) OVER (PARTITION BY t) + CASE WHEN t = 12345 THEN 9223372036854775807 END AS r"
                + " FROM (SELECT * FROM t ORDER BY t)";
        Throwable inMemory = catchThrowable(() -> TABLE.sql(sql));
        assertThat(inMemory).hasMessageContaining("row 37037");

        assertThatThrownBy(() -> run(sql, MEGABYTE)).hasMessage(inMemory.getMessage());
    }

    @ParameterizedTest
    @ValueSource(strings = {"ORDER BY n", "ORDER BY t", "PARTITION BY g ORDER BY t"})
    void anErrorNamesTheSameRowAsInMemory(String window) {
        String sql = "lag(CASE WHEN n = 41234 THEN 9223372036854775807 ELSE 0 END + n) OVER (" + window + ") + x AS r";
        Throwable inMemory = catchThrowable(() -> TABLE.sql(sql));
        assertThat(inMemory).hasMessageContaining("row 41235");

        assertThatThrownBy(() -> run(sql, MEGABYTE))
                .isInstanceOf(DataException.class)
                .hasMessage(inMemory.getMessage());
    }

    @Test
    void aFrameThatCannotFitTellsTheMemoryThatIsEnough() {
        String sql = "median(x) OVER (PARTITION BY g) AS r";

        Throwable error = catchThrowable(() -> run(sql, MEGABYTE));

        assertThat(error).isInstanceOf(DataException.class).hasMessageContainingAll("column \"r\"", "limit of 1 MB");
        Matcher enough = Pattern.compile("(\\d+) MB hold all 54,000 rows").matcher(error.getMessage());
        assertThat(enough.find()).as(error.getMessage()).isTrue();
        assertThat(run(sql, Long.parseLong(enough.group(1)) * MEGABYTE)).isEqualTo(TABLE.sql(sql));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            last_value(x) OVER (ORDER BY g ROWS BETWEEN 1 PRECEDING AND UNBOUNDED FOLLOWING) | narrow the frame.
            corr(x, n) OVER (ORDER BY g ROWS 5000 PRECEDING)                                 | narrow the frame.
            sum(x) OVER (ORDER BY g)                                                         | equal or null sort key
            """)
    void aRefusalNamesTheColumnAndTheCause(String call, String advice) {
        assertThatThrownBy(() -> run("lag(x) OVER (ORDER BY g) AS a, " + call + " AS r", MEGABYTE))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("column \"r\"", advice);
    }

    /** The lists would take 20 GB. */
    @ParameterizedTest
    @ValueSource(strings = {"list(x)", "string_agg(s)", "list(DISTINCT n)"})
    void listsThatCannotFitAreRefusedBeforeTheyAreMade(String call) {
        assertThatThrownBy(() -> run(call + " OVER (ORDER BY n) AS r", 64 * MEGABYTE))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("column \"r\"", "limit is 64 MB", "give the list a narrower frame");
    }
}
