package dev.mullion.engine.spill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.model.Options;
import dev.mullion.testing.RandomColumns;
import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.TypeText;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** A run through temporary files gives the very values of a run on one root. */
class SpilledResultsTest {
    static final List<String> KEY_TYPES = RandomColumns.KEYS;
    static final List<String> ALL_TYPES = RandomColumns.ALL;

    private static final List<String> WINDOWS = List.of(
            "PARTITION BY g ORDER BY t",
            "PARTITION BY g ORDER BY x DESC",
            "PARTITION BY h ORDER BY t DESC NULLS FIRST, g",
            "PARTITION BY g, h ORDER BY t",
            "PARTITION BY h, g",
            "PARTITION BY n % 3 ORDER BY t",
            "ORDER BY t",
            "");
    private static final List<String> CALLS = List.of(
            "row_number() OVER (%s)",
            "rank() OVER (%s)",
            "cume_dist() OVER (%s)",
            "lag(p) OVER (%s)",
            "lead(g, 2) OVER (%s)",
            "x - lag(x) OVER (%s)",
            "first_value(p) OVER (%s ROWS 3 PRECEDING)",
            "sum(x) OVER (%s)",
            "avg(x) OVER (%s ROWS BETWEEN 5 PRECEDING AND 2 FOLLOWING)",
            "stddev_samp(x) OVER (%s ROWS 20 PRECEDING)",
            "median(x) OVER (%s ROWS 4 PRECEDING)",
            "ewm_mean(x, 0.3) OVER (%s)",
            "max(h) OVER (%s ROWS 2 PRECEDING)",
            "count(DISTINCT t) OVER (%s)",
            "list(n) OVER (%s ROWS 2 PRECEDING)");

    @Property(tries = 150, seed = "1", shrinking = ShrinkingMode.OFF)
    void anyStatement(@ForAll long seed, @ForAll Job.Input input) {
        Random random = new Random(seed);
        int rows = pick(random, 0, 1, 30, 100, 100, 150, 150, 300);
        TestTable table = table(random, rows, pick(random, KEY_TYPES), pick(random, ALL_TYPES));
        String sql = statement(random, rows);
        Job job = new Job(sql, table, input, 1 + random.nextInt(90), pick(random, 0, 7, 64));
        Options options =
                Job.limit(pick(random, 1, 1_000, 2_000, 4_000, 8_000, 30_000)).withThreads(pick(random, 1, 3));
        TestDisk disk = new TestDisk();

        TestTable result = Run.DEFAULT.withTileRows(pick(random, 4, 8192)).withTiles(() -> job.run(options, disk));

        assertThat(result).as("%s", job).isEqualTo(table.sql(sql));
        Statistics.collect(disk.bytesWritten() > 0);
        Statistics.coverage(spilled -> spilled.check(true).percentage(share -> share > 60));
    }

    @Property(tries = 40, seed = "2", shrinking = ShrinkingMode.OFF)
    void windowsAroundGroups(@ForAll long seed, @ForAll Job.Input input) {
        Random random = new Random(seed);
        TestTable table = table(random, pick(random, 0, 30, 200), pick(random, KEY_TYPES), pick(random, ALL_TYPES));
        String keys = pick(random, "g", "h, g", "r", "r % 2");
        String sql = "SELECT " + keys + ", first(p ORDER BY t) AS a, count(*) AS c, lag(max(n)) OVER () AS b"
                + " FROM (SELECT *, rank() OVER (PARTITION BY h ORDER BY t) AS r FROM input) GROUP BY " + keys
                + pick(random, "", " HAVING c > 1", " ORDER BY c DESC LIMIT 5");
        Job job = new Job(sql, table, input, 1 + random.nextInt(90), pick(random, 0, 7, 64));

        TestTable result = job.run(Job.limit(pick(random, 1, 4_000, 30_000)), new TestDisk());

        assertThat(result).as("%s", job).isEqualTo(table.sql(sql));
    }

    @ParameterizedTest
    @FieldSource("KEY_TYPES")
    void everyKeyPartitionsAndSorts(String type) {
        assertSameWhenSpilled(
                "SELECT g, sum(x) OVER (PARTITION BY g ORDER BY t) AS r FROM input ORDER BY g DESC",
                table(new Random(2), 200, type, "int8"));
    }

    @ParameterizedTest
    @FieldSource("ALL_TYPES")
    void everyTypeIsCarriedAndPicked(String type) {
        assertSameWhenSpilled(
                "SELECT p, lag(p) OVER (PARTITION BY g ORDER BY t) AS r FROM input WHERE n % 5 > 0 ORDER BY x",
                table(new Random(3), 200, "int32", type));
    }

    private static void assertSameWhenSpilled(String sql, TestTable table) {
        TestDisk disk = new TestDisk();
        assertThat(new Job(sql, table, Job.Input.STREAM, 37).run(Job.limit(5_000), disk))
                .isEqualTo(table.sql(sql));
        assertThat(disk.bytesWritten()).isPositive();
    }

    /** The keys g, h and t, a float x, the row's number n, and a column p of any type. */
    private static TestTable table(Random random, int rows, String keyType, String carriedType) {
        List<String> names = List.of("g", "h", "t", "p");
        List<String> types = List.of(keyType, pick(random, KEY_TYPES), pick(random, KEY_TYPES), carriedType);
        TestTable table = Tables.empty();
        for (int i = 0; i < names.size(); i++) {
            RandomColumns values = new RandomColumns(random, pick(random, Spread.values()), pick(random, 2, 12, 100));
            table = table.with(values.column(
                    TypeText.parse(names.get(i), types.get(i), 10L * i), rows, pick(random, 0.0, 0.1, 0.5)));
        }
        return table.with(new RandomColumns(random, Spread.WIDE, 1000)
                        .column(TypeText.parse("x", "float64", 0), rows, 0.1))
                .withColumn("n", "int32", IntStream.range(0, rows).boxed().toList());
    }

    private static String statement(Random random, int rows) {
        String calls = IntStream.range(0, 1 + random.nextInt(4))
                .mapToObj(i -> pick(random, CALLS).formatted(pick(random, WINDOWS)) + " AS r" + i)
                .collect(Collectors.joining(", "));
        return "SELECT " + pick(random, "*, ", "*, ", "p, ", "n, g, n AS again, ", "") + calls + " FROM input"
                + pick(random, "", "", " WHERE x > 0", " WHERE n > " + rows / 2, " WHERE n < 0")
                + pick(random, "", "", " QUALIFY row_number() OVER (" + pick(random, WINDOWS) + ") <= 3")
                + pick(random, "", "", " ORDER BY h", " ORDER BY g DESC, x NULLS FIRST", " ORDER BY n % 2")
                + pick(random, "", "", "", " LIMIT 0", " LIMIT 10", " LIMIT 50 OFFSET " + rows / 3);
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
