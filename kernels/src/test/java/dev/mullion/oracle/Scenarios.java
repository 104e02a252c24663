package dev.mullion.oracle;

import dev.mullion.oracle.CallCase.Modifier;
import dev.mullion.oracle.FrameCase.Exclusion;
import dev.mullion.oracle.FrameCase.Unit;
import dev.mullion.testing.RandomColumns;
import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.Run;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.TypeText;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Random tables, windows, frames, calls and ways to run them. A table has the row number {@code id}; partition keys
 * {@code p0 p1}; sort keys {@code k0 k1}; numbers {@code x y}; an instant {@code t}; {@code c} of any key type;
 * {@code a} of any type at all; and booleans {@code b f}.
 */
final class Scenarios {
    static final List<String> RANKING =
            List.of("row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile");
    static final List<String> SHIFTS = List.of("lag", "lead", "fill_forward", "fill_backward", "delta", "pct_change");
    static final List<String> EXPONENTIALS = List.of("ewm_mean", "ewm_stddev");
    static final List<String> POSITIONS = List.of("first_value", "last_value", "nth_value");
    static final List<String> TOTALS =
            List.of("count", "sum", "avg", "product", "weighted_avg", "bool_and", "bool_or", "list");
    static final List<String> EXTREMES = List.of("min", "max", "arg_min", "arg_max");
    static final List<String> QUANTILES = List.of("median", "quantile_cont", "quantile_disc", "mad", "mode");
    static final List<String> MOMENTS = List.of(
            "var_samp",
            "var_pop",
            "stddev_samp",
            "stddev_pop",
            "sem",
            "skewness",
            "kurtosis",
            "covar_samp",
            "covar_pop",
            "corr",
            "regr_slope",
            "regr_intercept",
            "regr_r2");
    static final List<String> AGGREGATES = Stream.of(TOTALS, EXTREMES, QUANTILES, MOMENTS)
            .flatMap(List::stream)
            .toList();
    static final List<String> FUNCTIONS = Stream.of(RANKING, SHIFTS, EXPONENTIALS, POSITIONS, AGGREGATES)
            .flatMap(List::stream)
            .toList();

    private final Random random;

    Scenarios(long seed) {
        random = new Random(seed);
    }

    /** Unlike jqwik's own longs, these do not favour small values. */
    static Arbitrary<Long> seeds() {
        return Arbitraries.randomValue(Random::nextLong);
    }

    /** Often next to a multiple of 64, where bitmaps change words. */
    int rows() {
        return pick(
                random.nextInt(4),
                random.nextInt(30),
                random.nextInt(150),
                64 * random.nextInt(1, 4) + random.nextInt(-1, 2),
                random.nextInt(100, 300));
    }

    Run run() {
        Run run = Run.DEFAULT.withThreads(pick(1, 2, 3, 7)).withTileRows(pick(2, 2, 3, 4, 4, 16, 64, 8192));
        return pick(
                run, run, run.withBatches(random.nextInt(1, 70)), run.withBatches(0, random.nextInt(1, 9), 64, 0, 1));
    }

    TestTable table(int rows) {
        return table(rows, type -> true, List.of(Spread.values()));
    }

    TestTable table(int rows, Predicate<String> allowedTypes, List<Spread> spreads) {
        return table(rows, Map.of(), allowedTypes, spreads);
    }

    TestTable table(int rows, Map<String, String> givenTypes, Predicate<String> allowedTypes, List<Spread> spreads) {
        List<String> rangeKeys =
                pick(RandomColumns.INTEGERS, RandomColumns.NUMBERS, RandomColumns.TEMPORAL, RandomColumns.KEYS);
        TestTable table = Tables.empty();
        for (String name : List.of("p0", "p1", "k0", "k1", "x", "y", "t", "c", "a", "b", "f")) {
            List<String> types = switch (name) {
                case "p0" -> pick(RandomColumns.INTEGERS, RandomColumns.KEYS);
                case "k0" -> rangeKeys;
                case "x", "y" -> RandomColumns.NUMBERS;
                case "t" -> RandomColumns.INSTANTS;
                case "a" -> RandomColumns.ALL;
                case "b", "f" -> List.of("bool");
                default -> RandomColumns.KEYS;
            };
            int distinct = name.startsWith("p")
                    ? pick(1, 2, 3, 7, rows / 3 + 1, rows + 1)
                    : pick(2, 6, 25, rows + 1, 5 * rows + 1);
            String type = givenTypes.getOrDefault(
                    name, pick(types.stream().filter(allowedTypes).toList()));
            Field field = TypeText.parse(name, type, 10L * table.columns().size());
            double nulls = pick(0.0, 0.0, 0.0, 0.0, 0.02, 0.1, 0.1, 0.3, 0.3, pick(0.9, 1.0));
            Spread spread = pick(
                    name.matches("[xy]") || spreads.stream().allMatch(Spread.OF_NUMBERS::contains)
                            ? spreads
                            : spreads.stream()
                                    .filter(any -> !Spread.OF_NUMBERS.contains(any))
                                    .toList());
            table = table.with(new RandomColumns(random, spread, distinct).column(field, rows, nulls));
        }
        return table;
    }

    /** The table shuffled, or in one of the orders that spare the window some sorting, or nearly so; with its ids. */
    TestTable arranged(TestTable table, WindowCase window) {
        List<KeyCase> keys = pick(
                List.of(),
                List.of(),
                window.allKeys(),
                window.allKeys(),
                window.orderBy(),
                window.orderBy(),
                window.partitionKeys());
        List<Integer> rows = new ArrayList<>(KeyCase.sortedRows(keys, table));
        if (oneIn(10)) {
            Collections.reverse(rows);
        } else if (oneIn(5) && !rows.isEmpty()) {
            Collections.rotate(rows, pick(1, 8, 64, random.nextInt(rows.size())));
        }
        return table.take(rows)
                .withColumn(
                        "id", "int32", IntStream.range(0, rows.size()).boxed().toList());
    }

    WindowCase window() {
        List<String> partitionBy = pick(
                List.of(),
                List.of(),
                List.of("p0"),
                List.of("p0"),
                List.of("p0"),
                List.of("p0", "p1"),
                List.of("p1", "b", "p0"));
        List<String> orderBy = pick(
                List.of(),
                List.of("k0"),
                List.of("k0"),
                List.of("k0"),
                List.of("t"),
                List.of("k0", "k1"),
                List.of("k1", "p0", "t"));
        return new WindowCase(partitionBy, orderBy.stream().map(this::key).toList());
    }

    KeyCase key(String column) {
        return new KeyCase(column, oneIn(3), oneIn(3));
    }

    FrameCase frame(TestTable table, WindowCase window) {
        if (oneIn(6)) {
            return FrameCase.DEFAULT;
        }
        Unit unit = window.orderBy().isEmpty()
                ? Unit.ROWS
                : pick(Unit.ROWS, Unit.ROWS, Unit.RANGE, Unit.RANGE, Unit.RANGE, Unit.GROUPS);
        Supplier<Object> offsets =
                unit == Unit.RANGE ? distances(table, window) : () -> count(table.rowCount()) * pick(-1, -1, 1);
        List<Object> bounds = new ArrayList<>(List.of(offsets.get(), offsets.get()));
        if (!oneIn(12)) {
            bounds.sort(Comparator.comparing(FrameCase::amount));
        }
        return new FrameCase(
                unit,
                oneIn(4) ? null : bounds.get(0),
                oneIn(6) ? null : bounds.get(1),
                oneIn(4) ? pick(Exclusion.values()) : Exclusion.NO_OTHERS);
    }

    private long count(int rows) {
        return oneIn(30)
                ? Long.MAX_VALUE - 1
                : pick(0, 0, 1, 1, 2, 3, random.nextInt(12), random.nextInt(80), random.nextInt(rows + 2));
    }

    private Supplier<Object> distances(TestTable table, WindowCase window) {
        LongSupplier steps = () -> pick(0, 1, 1, 2, 3, random.nextInt(40)) * pick(-1L, -1L, 1L);
        ArrowType key = table.column(window.orderBy().get(0).column()).field().getType();
        if (window.orderBy().size() > 1) {
            return () -> 0L;
        }
        Duration step = pick(Duration.ofMillis(1), Duration.ofMinutes(30), Duration.ofHours(7), Duration.ofDays(1));
        Supplier<Object> durations = () -> step.multipliedBy(steps.getAsLong());
        Supplier<Object> whole = () -> oneIn(10) ? random.nextLong() >> random.nextInt(48) : steps.getAsLong();
        return switch (key.getTypeID()) {
            case Int, FloatingPoint, Decimal -> oneIn(3) ? () -> steps.getAsLong() / 4.0 : whole;
            case Date, Timestamp -> oneIn(3) ? () -> Period.ofMonths((int) steps.getAsLong() % 14) : durations;
            case Time, Duration -> durations;
            default -> () -> 0L;
        };
    }

    /** A call with random arguments, modifiers and frame; if {@code typed}, also with what only the typed API has. */
    CallCase call(String function, TestTable table, WindowCase window, boolean typed) {

        boolean aggregate = AGGREGATES.contains(function);
        Set<Modifier> modifiers = EnumSet.noneOf(Modifier.class);
        if (function.matches("count|sum|avg|list") && oneIn(3)) {
            modifiers.add(Modifier.DISTINCT);
        } else if (function.matches("lag|lead|.*_value") && oneIn(3)) {
            modifiers.add(Modifier.IGNORE_NULLS);
        }
        if (aggregate && oneIn(4)) {
            modifiers.add(Modifier.FILTER);
        }
        List<Object> arguments = arguments(function, modifiers.contains(Modifier.DISTINCT), table, window);

        if (typed
                && oneIn(3)
                && function.matches("lag|lead|m..|.*_value|.*rank|sum")
                && (arguments.isEmpty() || List.of("x", "t").contains(arguments.get(0)))) {
            modifiers.add(Modifier.AS_FLOAT64);
        }
        int minCount =
                typed && aggregate && !function.equals("list") && !modifiers.contains(Modifier.DISTINCT) && oneIn(3)
                        ? pick(1, 2, 3, 10)
                        : 0;
        boolean framed = aggregate || POSITIONS.contains(function) || oneIn(8);
        return new CallCase(
                function, arguments, modifiers, minCount, window, framed ? frame(table, window) : FrameCase.DEFAULT);
    }

    private List<Object> arguments(String function, boolean distinct, TestTable table, WindowCase window) {
        String any = pick("x", "t", "c", "a", "a");
        String key = pick("x", "t", "c", "c");
        long count = count(table.rowCount());
        long positive = Math.max(1, count);
        BigDecimal fraction = new BigDecimal(pick("0.0", "0.1", "0.25", "0.28", "0.5", "0.7", "0.95", "1.0"));
        return switch (function) {
            case "row_number", "rank", "dense_rank", "percent_rank", "cume_dist" -> List.of();
            case "ntile" -> List.of(positive);
            case "lag", "lead" ->
                pick(List.of(any), List.of(any, count), List.of(any, -count), List.of(key, count, key));
            case "fill_forward", "fill_backward" -> pick(List.of(any), List.of(any, positive));
            case "first_value", "last_value" -> List.of(any);
            case "nth_value" -> List.of(any, positive);
            case "delta" -> pick(List.of("x"), List.of("x", positive), List.of("t", positive));
            case "pct_change" -> pick(List.of("x"), List.of("x", positive));
            case "count" -> distinct ? List.of(key) : pick(List.of(), List.of(any));
            case "list" -> List.of(distinct ? key : any);
            case "sum" -> List.of(pick("x", "x", "y", "b"));
            case "min", "max", "mode" -> List.of(key);
            case "arg_min", "arg_max" -> List.of(any, key);
            case "quantile_disc" -> List.of(key, fraction);
            case "quantile_cont" -> List.of("x", fraction);
            case "bool_and", "bool_or" -> List.of("b");
            case "weighted_avg", "covar_samp", "covar_pop", "corr", "regr_slope", "regr_intercept", "regr_r2" ->
                List.of("x", "y");
            case "ewm_mean", "ewm_stddev" ->
                List.of(
                        "x",
                        isByTime(table, window)
                                ? Duration.ofMinutes(pick(1, 60, 24 * 60, 1000 * 60))
                                : new BigDecimal(pick("0.01", "0.3", "0.5", "0.9", "1.0")));
            default -> List.of("x");
        };
    }

    private static boolean isByTime(TestTable table, WindowCase window) {
        return window.orderBy().size() == 1
                && window.orderBy().get(0).column().equals("t")
                && !table.values("t").contains(null);
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    int below(int limit) {
        return random.nextInt(limit);
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
