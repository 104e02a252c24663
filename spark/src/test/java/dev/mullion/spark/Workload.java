package dev.mullion.spark;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One of the reference workloads of benchmarks/workloads.py.
 *
 * @param order that of the table's rows
 * @param fraction it runs on one in so many rows, since Spark takes long
 */
record Workload(String name, Order order, int fraction, List<String> calls) {
    enum Order {
        SHUFFLED,
        ARRIVAL,
        SORTED
    }

    private static final String BY_G = "PARTITION BY g ORDER BY t";
    private static final String DELTA = "x - lag(x) OVER (" + BY_G + ")";

    static final List<Workload> ALL = List.of(
            of("delta", Order.SHUFFLED, 1, DELTA),
            of("delta-arrival", Order.ARRIVAL, 1, DELTA),
            of("delta-sorted", Order.SORTED, 1, DELTA),
            of("delta-tiny-partitions", Order.SHUFFLED, 1, "x - lag(x) OVER (PARTITION BY h ORDER BY t)"),
            of(
                    "running-sum-text-key",
                    Order.SHUFFLED,
                    1,
                    "sum(q) OVER (PARTITION BY s ORDER BY t ROWS UNBOUNDED PRECEDING)"),
            of("rank", Order.SHUFFLED, 1, "rank() OVER (PARTITION BY g ORDER BY x DESC)"),
            of("rank-one-partition", Order.SHUFFLED, 1, "rank() OVER (ORDER BY x NULLS LAST)"),
            of("share", Order.SHUFFLED, 1, "x / sum(x) OVER (PARTITION BY g)"),
            of("moving-mean-series", Order.ARRIVAL, 1, "avg(x) OVER (ORDER BY t ROWS 99 PRECEDING)"),
            of("moving-max", Order.SHUFFLED, 1, moving("max(x)", 1000)),
            of("moving-stddev", Order.ARRIVAL, 1, moving("stddev_samp(x)", 100)),
            of("moving-median", Order.ARRIVAL, 4, moving("median(x)", 101)),
            of("seven-day-mean", Order.ARRIVAL, 1, "avg(x) OVER (" + BY_G + " RANGE INTERVAL 7 DAY PRECEDING)"),
            of(
                    "ten-features",
                    Order.SHUFFLED,
                    1,
                    "row_number() OVER (" + BY_G + ")",
                    "lag(x) OVER (" + BY_G + ")",
                    "lead(x) OVER (" + BY_G + ")",
                    DELTA,
                    "sum(x) OVER (" + BY_G + " ROWS UNBOUNDED PRECEDING)",
                    moving("avg(x)", 10),
                    moving("avg(x)", 100),
                    moving("min(x)", 100),
                    moving("max(x)", 100),
                    moving("stddev_samp(x)", 100)));

    private static Workload of(String name, Order order, int fraction, String... calls) {
        return new Workload(name, order, fraction, List.of(calls));
    }

    private static String moving(String call, int rows) {
        return call + " OVER (" + BY_G + " ROWS " + (rows - 1) + " PRECEDING)";
    }

    /** A select list whose columns are r0, r1 and so on. */
    String sql() {
        return IntStream.range(0, calls.size())
                .mapToObj(index -> calls.get(index) + " AS r" + index)
                .collect(Collectors.joining(", "));
    }

    /** Spark's {@code median} takes no frame. */
    String sparkSql() {
        return sql().replace("median(x)", "percentile(x, 0.5)");
    }

    /** Only for such a frame does Spark use a segment tree. */
    boolean hasMovingFrame() {
        return sql().replace("UNBOUNDED PRECEDING", "").contains("PRECEDING");
    }

    /** The columns that it reads, and t, which tells rows apart. */
    String[] columns() {
        return Stream.of("g", "h", "s", "t", "x", "q")
                .filter(column -> column.equals("t")
                        || Pattern.compile("\\b" + column + "\\b")
                                .matcher(sql())
                                .find())
                .toArray(String[]::new);
    }
}
