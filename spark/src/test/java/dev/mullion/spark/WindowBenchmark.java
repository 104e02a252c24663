package dev.mullion.spark;

import com.sun.management.OperatingSystemMXBean;
import dev.mullion.Mullion;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Times Mullion beside Spark's own {@code Window} on a cached table, from the scan through the shuffle to a checksum of
 * every result, and fails if the checksums differ.
 *
 * <p>Arguments: the master, the rows, the timed runs, and the workloads with commas between them.
 */
public final class WindowBenchmark {
    private static final String SEGMENT_TREES = "spark.sql.window.segmentTree.enabled";
    private static final String BY_G = "PARTITION BY g ORDER BY t";
    private static final Map<String, List<String>> WORKLOADS = Map.of(
            "delta",
            List.of("x - lag(x) OVER (" + BY_G + ")"),
            "moving-max",
            List.of(moving("max", 1000)),
            "ten-features",
            List.of(
                    "row_number() OVER (" + BY_G + ")",
                    "lag(x) OVER (" + BY_G + ")",
                    "lead(x) OVER (" + BY_G + ")",
                    "x - lag(x) OVER (" + BY_G + ")",
                    "sum(x) OVER (" + BY_G + " ROWS UNBOUNDED PRECEDING)",
                    moving("avg", 10),
                    moving("avg", 100),
                    moving("min", 100),
                    moving("max", 100),
                    moving("stddev_samp", 100)));

    /** A prime that spreads consecutive row numbers over all times. */
    private static final long STRIDE = 2_147_483_647L;

    private final SparkSession spark;
    private final int runs;
    private final Dataset<Row> table;
    private final Dataset<Row> warmUp;

    private record Measurement(double seconds, double cpuSeconds, Row checksum) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%.1f (%.1f)", seconds, cpuSeconds);
        }
    }

    private WindowBenchmark(SparkSession spark, long rows, int runs) {
        this.spark = spark;
        this.runs = runs;
        table = events(rows);
        warmUp = events(rows / 20);
    }

    public static void main(String[] arguments) throws IOException {
        try (SparkSession spark = LocalSpark.builder(arguments[0]).getOrCreate()) {
            WindowBenchmark benchmark =
                    new WindowBenchmark(spark, Long.parseLong(arguments[1]), Integer.parseInt(arguments[2]));
            System.out.printf(
                    "Spark %s on %s with %s=%s, %s rows: seconds (CPU seconds), best of %s%n%n",
                    spark.version(),
                    arguments[0],
                    SEGMENT_TREES,
                    spark.conf().get(SEGMENT_TREES),
                    arguments[1],
                    arguments[2]);
            System.out.println("| Workload | Mullion | Window | Speed-up |");
            System.out.println("|---|--:|--:|--:|");
            for (String workload : arguments[3].split(",", -1)) {
                System.out.println(benchmark.compare(workload));
            }
        }
    }

    private static String moving(String function, int rows) {
        return function + "(x) OVER (" + BY_G + " ROWS " + (rows - 1) + " PRECEDING)";
    }

    /** A year of events in no order: g has 1,000 values, t is distinct, and 1% of x is null. */
    private Dataset<Row> events(long rows) {
        long step = 365 * 86_400_000_000L / rows;
        Dataset<Row> events = spark.range(rows)
                .selectExpr(
                        "int(rand(1) * 1000) AS g",
                        "timestamp_micros(1700000000000000 + id * " + STRIDE + " % " + rows + " * " + step + ") AS t",
                        "IF(rand(2) < 0.01, NULL, 100 + 15 * randn(3)) AS x")
                .cache();
        events.count();
        return events;
    }

    private String compare(String workload) {
        List<String> calls = WORKLOADS.get(workload);
        if (calls == null) {
            throw new IllegalArgumentException("no workload \"" + workload + "\" among " + WORKLOADS.keySet());
        }
        List<String> items = new ArrayList<>();
        calls.forEach(call -> items.add(call + " AS r" + items.size()));
        UnaryOperator<Dataset<Row>> window = input ->
                input.selectExpr(Stream.concat(Stream.of("*"), items.stream()).toArray(String[]::new));

        Measurement ours = measure(input -> MullionSpark.apply(input, Mullion.sql(String.join(", ", items))));
        Measurement theirs = measure(window);
        requireEqual(workload, ours.checksum, theirs.checksum);
        return String.format(
                Locale.ROOT, "| `%s` | %s | %s | %.1f |", workload, ours, theirs, theirs.seconds / ours.seconds);
    }

    private Measurement measure(UnaryOperator<Dataset<Row>> query) {
        checksum(query.apply(warmUp));
        return Stream.generate(() -> time(() -> checksum(query.apply(table))))
                .limit(runs)
                .min(Comparator.comparingDouble(Measurement::seconds))
                .orElseThrow();
    }

    private static Measurement time(Supplier<Row> work) {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long cpu = system.getProcessCpuTime();
        long start = System.nanoTime();
        Row checksum = work.get();
        return new Measurement((System.nanoTime() - start) / 1e9, (system.getProcessCpuTime() - cpu) / 1e9, checksum);
    }

    /** Sums each column with a weight in (-1, 1) that depends on the row, so that a value in the wrong row shows. */
    private static Row checksum(Dataset<Row> result) {
        return result.selectExpr("*", "hash(t) / 2147483648D AS weight")
                .selectExpr(Stream.of(result.columns())
                        .filter(column -> !column.equals("t"))
                        .map(column -> "sum(weight * coalesce(" + column + ", -1000))")
                        .toArray(String[]::new))
                .collectAsList()
                .get(0);
    }

    private static void requireEqual(String workload, Row ours, Row theirs) {
        for (int i = 0; i < ours.size(); i++) {
            if (!(Math.abs(ours.getDouble(i) - theirs.getDouble(i)) <= 1e-4 + 1e-10 * Math.abs(theirs.getDouble(i)))) {
                throw new AssertionError(workload + ": Mullion's checksums are " + ours + " and Spark's " + theirs);
            }
        }
    }
}
