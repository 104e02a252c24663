package dev.mullion.spark;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** A seeded table of awkward values, and window queries on it. */
final class RandomWindows {
    private static final int ROWS = 120;
    private static final int CALLS = 12;
    private static final StructType SCHEMA = StructType.fromDDL("id int not null, g int, b boolean, y tinyint, i int,"
            + " l long, huge long, x double, odd double, f float, d decimal(7, 2), wide decimal(30, 10), day date,"
            + " ts timestamp, ntz timestamp_ntz, span interval day to second, raw binary");
    private static final List<String> NUMBERS = List.of("y", "i", "l", "x", "odd", "f", "d", "wide");
    private static final List<String> KEYS =
            List.of("b", "y", "i", "l", "x", "odd", "f", "d", "wide", "day", "ts", "ntz", "span", "s", "raw");
    private static final List<String> NESTED = List.of("list", "pair", "loose");

    private final Random random;

    RandomWindows(long seed) {
        random = new Random(seed);
    }

    Dataset<Row> table(SparkSession session) {
        return session.createDataFrame(
                        IntStream.range(0, ROWS).mapToObj(this::row).toList(), SCHEMA)
                .selectExpr(
                        "*",
                        "string(raw) AS s",
                        "IF(b, array(i, NULL), NULL) AS list",
                        "IF(y > 0, struct(x, day), NULL) AS pair",
                        "collate(chr(65 + abs(i) % 2 * 32), 'UTF8_LCASE') AS loose");
    }

    private Row row(int id) {
        int hours = random.nextInt(2400);
        Object[] values = {
            id,
            random.nextInt(4),
            random.nextBoolean(),
            (byte) (random.nextInt(21) - 10),
            random.nextInt(40) - 20,
            random.nextInt(30) - 10L,
            pick(Long.MAX_VALUE, -Long.MAX_VALUE, 1L << 62, 1L, -5L),
            Math.round(random.nextGaussian() * 100) / 10.0,
            pick(Double.NaN, -0.0, -0.0, 0.0, 0.0, 1.5, -1.5, 0.1, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY),
            pick(Float.NaN, -0.0f, 0.0f, 0.1f, 0.2f, 0.3f, 1.1f, 2.5f, -3f),
            BigDecimal.valueOf(random.nextInt(1000) - 300, 2),
            BigDecimal.valueOf(random.nextLong() >> random.nextInt(40), 10),
            LocalDate.of(2024, 1, 25).plusDays(random.nextInt(70)),
            Instant.parse("2024-02-01T00:00:00Z").plusSeconds(3600L * hours),
            LocalDateTime.of(2024, 3, 28, 0, 0).plusHours(hours / 10),
            Duration.ofHours(hours / 20 - 50),
            pick(new byte[0], new byte[] {97}, new byte[] {97, 0}, new byte[] {-61, -87}, new byte[] {-1}, new byte[20])
        };
        for (int column = 1; column < values.length; column++) {
            values[column] = random.nextInt(8) == 0 ? null : values[column];
        }
        return RowFactory.create(values);
    }

    /** Calls that depend on the order of ties are made only where {@code id} leaves none. */
    String query() {
        String partition =
                pick("", "PARTITION BY g", "PARTITION BY g", "PARTITION BY b, s", "PARTITION BY " + pick(KEYS));
        String key = pick(KEYS);
        boolean hasTies = random.nextBoolean();
        String order = " ORDER BY " + key + pick("", " DESC") + pick("", " NULLS FIRST", " NULLS LAST")
                + (hasTies ? "" : ", id");
        List<String> items = new ArrayList<>(List.of("id", pick(KEYS), pick(NESTED)));
        for (int i = 0; i < CALLS; i++) {
            String window = " OVER (" + partition + order;
            items.add((hasTies ? callWithTies(window, key) : call(window)) + ")");
        }
        return "SELECT " + String.join(", ", items) + " FROM t ORDER BY id";
    }

    private String callWithTies(String window, String key) {
        return random.nextInt(5) == 0
                ? pick("rank()", "dense_rank()", "percent_rank()", "cume_dist()") + window
                : aggregate(List.of("b", "y", "l", "x", "d", "wide", "day", "ts", "span", "s"))
                        + window
                        + frame("RANGE", offsets(key));
    }

    private String call(String window) {
        String value = random.nextInt(4) == 0 ? pick(NESTED) : pick(KEYS);
        String nulls = pick("", " IGNORE NULLS");
        String frame =
                random.nextInt(5) == 0 ? frame("RANGE", List.of()) : frame("ROWS", List.of("0", "1", "3", "200"));
        return switch (random.nextInt(8)) {
            case 0 -> pick("row_number()", "rank()", "ntile(" + (1 + random.nextInt(40)) + ")") + window;
            case 1 -> pick("lag(", "lead(") + value + pick("", ", 0", ", 2", ", -3", ", 500") + ")" + nulls + window;
            case 2 ->
                pick("lag(", "lead(") + pick("i, 1, -7", "x, 2, odd", "s, 1, 'none'", "d, 3, 1.5", "list, 1, array(1)")
                        + ")" + nulls + window;
            case 3 -> pick("first(", "last(", "any_value(") + value + ")" + nulls + window + frame;
            case 4 -> "nth_value(" + value + ", " + pick("1", "2", "5", "300") + ")" + nulls + window + frame;
            default -> aggregate(KEYS) + window + frame;
        };
    }

    private String aggregate(List<String> ordered) {
        return switch (random.nextInt(7)) {
            case 0, 1 -> pick("min(", "max(") + pick(ordered) + ")";
            case 2 -> "sum(" + (random.nextInt(15) == 0 ? "huge" : pick(NUMBERS)) + ")";
            case 3 -> pick("avg(", "try_sum(") + pick("y", "i", "l", "x", "odd", "f") + ")";
            case 4 -> pick("stddev(", "stddev_pop(", "variance(", "var_pop(") + pick("i", "x", "odd", "f", "d") + ")";
            case 5 -> pick("count(*)", "count(s)", "count(list)", "count_if(b)", "bool_and(b)", "bool_or(b)");
            default ->
                pick(
                        "bit_and(y)",
                        "bit_or(l)",
                        "bit_xor(i)",
                        "covar_pop(x, i)",
                        "covar_samp(d, x)",
                        "percentile(x, 0.3)",
                        "percentile(d, 0.5)");
        };
    }

    /** Ascending. */
    private static List<String> offsets(String key) {
        return switch (key) {
            case "y", "i", "l" -> List.of("0", "2", "7");
            case "x", "odd", "f", "d", "wide" -> List.of("0", "0.1", "1.5");
            case "day" -> List.of("3", "INTERVAL 7 DAYS", "INTERVAL 1 MONTH");
            case "ts", "ntz" -> List.of("INTERVAL 5 HOURS", "INTERVAL 23 HOURS", "INTERVAL 48 HOURS");
            default -> List.of();
        };
    }

    private String frame(String unit, List<String> offsets) {
        List<String> frames = new ArrayList<>(List.of(
                "UNBOUNDED PRECEDING AND CURRENT ROW",
                "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING",
                "CURRENT ROW AND UNBOUNDED FOLLOWING",
                "CURRENT ROW AND CURRENT ROW"));
        if (!offsets.isEmpty()) {
            int index = random.nextInt(offsets.size());
            String far = offsets.get(index);
            // Spark wants both offsets of one type.
            String near = offsets.contains("INTERVAL 1 MONTH") ? far : offsets.get(random.nextInt(index + 1));
            frames.addAll(List.of(
                    far + " PRECEDING AND CURRENT ROW",
                    far + " PRECEDING AND " + near + " PRECEDING",
                    far + " PRECEDING AND " + near + " FOLLOWING",
                    far + " PRECEDING AND UNBOUNDED FOLLOWING",
                    near + " FOLLOWING AND " + far + " FOLLOWING",
                    far + " FOLLOWING AND UNBOUNDED FOLLOWING",
                    "UNBOUNDED PRECEDING AND " + far + pick(" PRECEDING", " FOLLOWING")));
        }
        return random.nextInt(10) == 0 ? "" : " " + unit + " BETWEEN " + pick(frames);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
