package dev.mullion.spark;

import dev.mullion.Mullion;
import dev.mullion.spark.Workload.Order;
import java.io.IOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Times Mullion beside Spark's own {@code Window} on a cached table, from the scan through the shuffle to a checksum of
 * every result, and fails if the checksums differ.
 *
 * <p>Arguments: the master, the rows, the timed runs, and a pattern for the names of the workloads.
 */
public final class WindowBenchmark {
    /** A prime that spreads consecutive row numbers over all times. */
    private static final long STRIDE = 2_147_483_647L;

    /** Of a table's rows, one in so many warm a query up. */
    private static final int WARM_UP_FRACTION = 10;

    /** A side is not run again if it took this many times as long as the faster of Spark's two. */
    private static final double HOPELESS = 1.5;

    /** Nor if it took so many seconds, over which the machine's slow spells even out. */
    private static final double LONG_RUN = 20;

    private enum Side {
        EXTENSION,
        APPLY,
        WINDOW,
        SEGMENT_TREES
    }

    private record Table(Order order, long rows) {}

    private final SparkSession spark;
    private final long rows;
    private final int runs;
    private final Map<Table, Dataset<Row>> tables = new HashMap<>();

    private WindowBenchmark(SparkSession spark, long rows, int runs) {
        this.spark = spark;
        this.rows = rows;
        this.runs = runs;
    }

    public static void main(String[] arguments) throws IOException {
        try (SparkSession spark = LocalSpark.builder(arguments[0])
                .config("spark.sql.extensions", MullionExtensions.class.getName())
                .getOrCreate()) {
            WindowBenchmark benchmark =
                    new WindowBenchmark(spark, Long.parseLong(arguments[1]), Integer.parseInt(arguments[2]));
            System.out.printf("Spark %s on %s: seconds, best of %s%n%n", spark.version(), arguments[0], arguments[2]);
            System.out.println("| Workload | Rows | Extension | `apply` | `Window` | With segment trees | Speed-up |");
            System.out.println("|---|--:|--:|--:|--:|--:|--:|");
            List<Workload> workloads = Workload.ALL.stream()
                    .filter(workload -> workload.name().matches(arguments[3]))
                    .toList();
            // The first queries of a JVM share their cores with its compilers.
            new WindowBenchmark(spark, benchmark.rows / WARM_UP_FRACTION, 2).measure(Workload.ALL.get(0));
            double logarithm = workloads.stream()
                    .mapToDouble(workload -> Math.log(benchmark.compare(workload)))
                    .average()
                    .orElseThrow(() -> new IllegalArgumentException("no workload matches " + arguments[3]));
            System.out.printf(Locale.ROOT, "%nGeometric mean: %.2f%n", Math.exp(logarithm));
        }
    }

    /** A year of events: g and s have 1,000 values, h one for ten rows, t is distinct, and 1% of x is null. */
    private Dataset<Row> events(Table table) {
        long step = 365 * 86_400_000_000L / table.rows;
        String tick = table.order == Order.SHUFFLED ? "id * " + STRIDE + " % " + table.rows : "id";
        Dataset<Row> events = spark.range(table.rows)
                .selectExpr("id", "int(rand(1) * 1000) AS g")
                .selectExpr(
                        "g",
                        "bigint(rand(4) * " + table.rows / 10 + ") * 2654435761 AS h",
                        "'customer-' || lpad(g * 7919 % 100000, 5, '0') AS s",
                        "timestamp_micros(1700000000000000 + " + tick + " * " + step + ") AS t",
                        "IF(rand(2) < 0.01, NULL, 100 + 15 * randn(3)) AS x",
                        "int(rand(5) * 1000) AS q");
        // Spark is not told of the order, as it would not be of a file's.
        Dataset<Row> cached = (table.order == Order.SORTED
                        ? events.orderBy("g", "t")
                                .withColumn("g", events.col("g").plus(0))
                        : events)
                .cache();
        cached.count();
        return cached;
    }

    /** The best seconds of each side. The sides take turns. */
    private Map<Side, Double> measure(Workload workload) {
        long count = rows / workload.fraction();
        Dataset<Row> table = tables.computeIfAbsent(new Table(workload.order(), count), this::events);
        Dataset<Row> warmUp = tables.computeIfAbsent(new Table(Order.SHUFFLED, count / WARM_UP_FRACTION), this::events);
        List<Side> sides = Stream.of(Side.values())
                .filter(side -> side != Side.SEGMENT_TREES || workload.hasMovingFrame())
                .toList();
        sides.forEach(side -> checksum(side, workload, warmUp));
        Map<Side, Double> best = new EnumMap<>(Side.class);
        Row expected = null;
        for (int run = 0; run < runs; run++) {
            for (Side side : sides) {
                if (run == 0 || best.get(side) < Math.min(LONG_RUN, HOPELESS * sparks(best))) {
                    long start = System.nanoTime();
                    Row checksum = checksum(side, workload, table);
                    best.merge(side, (System.nanoTime() - start) / 1e9, Math::min);
                    expected = Objects.requireNonNullElse(expected, checksum);
                    requireEqual(workload, side, checksum, expected);
                }
            }
        }
        return best;
    }

    /** Prints a workload's row, and gives the extension's speed-up over the faster of Spark's two. */
    private double compare(Workload workload) {
        Map<Side, Double> best = measure(workload);
        double speedUp = sparks(best) / best.get(Side.EXTENSION);
        System.out.printf(Locale.ROOT, "| `%s` | %,d |", workload.name(), rows / workload.fraction());
        for (Side side : Side.values()) {
            System.out.print(best.containsKey(side) ? String.format(Locale.ROOT, " %.2f |", best.get(side)) : " |");
        }
        System.out.printf(Locale.ROOT, " %.1f |%n", speedUp);
        return speedUp;
    }

    private static double sparks(Map<Side, Double> seconds) {
        return Math.min(seconds.get(Side.WINDOW), seconds.getOrDefault(Side.SEGMENT_TREES, Double.MAX_VALUE));
    }

    /** Sums each result with a weight in (-1, 1) that depends on the row, so that a value in the wrong row shows. */
    private Row checksum(Side side, Workload workload, Dataset<Row> table) {
        spark.conf().set("spark.mullion.enabled", side == Side.EXTENSION);
        spark.conf().set("spark.sql.window.segmentTree.enabled", side == Side.SEGMENT_TREES);
        Dataset<Row> input = table.selectExpr(workload.columns());
        input.createOrReplaceTempView("events");
        Dataset<Row> result = side == Side.APPLY
                ? MullionSpark.apply(
                        input,
                        Mullion.sql(workload.sql()),
                        SparkOptions.defaults().withSingleTaskAllowed())
                : spark.sql("SELECT *, " + workload.sparkSql() + " FROM events");
        return result.selectExpr("*", "hash(t) / 2147483648D AS weight")
                .selectExpr(IntStream.range(0, workload.calls().size())
                        .mapToObj(index -> "sum(weight * coalesce(r" + index + ", -1000))")
                        .toArray(String[]::new))
                .collectAsList()
                .get(0);
    }

    private static void requireEqual(Workload workload, Side side, Row actual, Row expected) {
        for (int i = 0; i < actual.size(); i++) {
            double tolerance = 1e-4 + 1e-10 * Math.abs(expected.getDouble(i));
            if (!(Math.abs(actual.getDouble(i) - expected.getDouble(i)) <= tolerance)) {
                throw new AssertionError(
                        workload.name() + ": the checksums of " + side + " are " + actual + ", not " + expected);
            }
        }
    }
}
