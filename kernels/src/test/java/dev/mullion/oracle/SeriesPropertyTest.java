package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.testing.RandomColumns;
import dev.mullion.testing.RandomColumns.Spread;
import dev.mullion.testing.Run;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.TypeText;
import dev.mullion.testing.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Fills, events, weighted statistics, lists of quantiles and their like against their definitions, and to the same bits
 * however the run is cut up.
 */
class SeriesPropertyTest {
    private static final List<Spread> TAME = List.of(Spread.NARROW, Spread.WIDE, Spread.OFFSET);
    private static final List<Spread> ANY = List.of(Spread.values());
    private static final String PLAIN = "(?!float16|float32|.*dictionary<.*float).*";

    @Provide
    Arbitrary<Long> seeds() {
        return Scenarios.seeds();
    }

    /** A result that may miss an exact number of ticks by so many. */
    private record Ticks(BigDecimal exact, double error, ArrowType type) {}

    /** A random window, and a table that is arranged for it. */
    private static final class Scene {
        final Scenarios random;
        final WindowCase window;
        final TestTable table;

        Scene(Scenarios random, WindowCase window, Map<String, String> types, List<Spread> spreads) {
            this.random = random;
            this.window = window;
            TestTable drawn = random.table(
                    1 + random.below(random.pick(8, 70)), types, type -> !type.startsWith("ordered"), spreads);
            table = window.partitionBy().isEmpty()
                    ? drawn.take(KeyCase.sortedRows(window.orderBy(), drawn))
                    : random.arranged(drawn, window);
        }

        static Scene of(long seed, Map<String, String> types, List<Spread> spreads) {
            Scenarios random = new Scenarios(seed);
            return new Scene(random, random.window(), types, spreads);
        }

        static Scene orderedBy(String key, Scenarios random, Map<String, String> types, List<Spread> spreads) {
            return new Scene(
                    random,
                    new WindowCase(random.pick(List.of(), List.of("b")), List.of(random.key(key))),
                    types,
                    spreads);
        }

        /** The rule is asked for each position of a partition in turn. */
        void check(String call, FrameCase frame, Function<SlowPartition, IntFunction<Object>> rule) {
            String sql = call + " OVER (" + window.sql() + frame.sql() + ") AS r";
            WindowPlan plan = Mullion.sql(sql);
            List<Object> actual = random.run().apply(plan, table).values("r");
            for (SlowPartition partition : SlowPartition.of(table, window)) {
                IntFunction<Object> results = rule.apply(partition);
                for (int position = 0; position < partition.size(); position++) {
                    Object expected = results.apply(position);
                    Object found = actual.get(partition.row(position));
                    assertThat(admits(expected, found))
                            .as(() -> sql + " is " + found + ", expected " + expected + ", on " + table.type("x"))
                            .isTrue();
                }
            }
            Run other = random.run();
            TestTable again = window.partitionBy().isEmpty()
                    ? new CutRun(other.withBatches(), () -> 1 + random.below(5), true).apply(plan, table)
                    : other.apply(plan, table);
            assertThat(again.values("r")).as(sql).isEqualTo(actual);
        }

        /** The rule is given the columns' values on the frame's rows that pass the filter and have them all. */
        void checkAggregate(
                String call, List<String> columns, Object ofNone, Function<List<List<Object>>, Object> rule) {
            FrameCase frame = random.frame(table, window);
            boolean filters = random.oneIn(3);
            check(call + (filters ? " FILTER (WHERE f)" : ""), frame, partition -> {
                IntFunction<int[]> frames = partition.frames(frame);
                List<List<Object>> values =
                        columns.stream().map(partition::values).toList();
                List<Object> filter = partition.values("f");
                return position -> {
                    List<Integer> seen = IntStream.of(frames.apply(position))
                            .filter(i -> !filters || Boolean.TRUE.equals(filter.get(i)))
                            .filter(i -> values.stream().allMatch(column -> column.get(i) != null))
                            .boxed()
                            .toList();
                    return seen.isEmpty()
                            ? ofNone
                            : rule.apply(values.stream()
                                    .map(column ->
                                            seen.stream().map(column::get).toList())
                                    .toList());
                };
            });
        }

        void checkAggregate(String call, String column, Function<List<Object>, Object> rule) {
            checkAggregate(call, List.of(column), null, values -> rule.apply(values.get(0)));
        }

        Comparator<Object> order(String column) {
            return KeyCase.ascending(table.column(column));
        }
    }

    private static boolean admits(Object expected, Object actual) {
        if (expected instanceof List<?> each && actual instanceof List<?> found) {
            return each.size() == found.size()
                    && IntStream.range(0, each.size()).allMatch(i -> admits(each.get(i), found.get(i)));
        } else if (expected instanceof Ticks ticks && actual != null) {
            return SlowInterpolation.units(actual, ticks.type)
                            .subtract(ticks.exact)
                            .abs()
                            .doubleValue()
                    <= ticks.error;
        }
        return Estimate.admits(expected, actual);
    }

    /** -0 equals 0 in a comparison, so either may be picked. */
    private static Object picked(Object value) {
        return value instanceof Double number ? new Estimate(number, number) : value;
    }

    private static Map<Object, Integer> counts(List<Object> values, Comparator<Object> order) {
        Map<Object, Integer> counts = new TreeMap<>(order);
        values.forEach(value -> counts.merge(value, 1, Integer::sum));
        return counts;
    }

    @Property(seed = "1", tries = 200)
    void fills(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        List<String> types = Stream.concat(RandomColumns.NUMBERS.stream(), RandomColumns.TEMPORAL.stream())
                .filter(type -> type.matches(PLAIN))
                .toList();
        String type = random.pick(types);
        Scene scene = Scene.orderedBy(
                "k0",
                random,
                Map.of("x", type, "k0", random.pick(types)),
                type.matches("date.*|timestamp.*") ? TAME : ANY);
        Field field = scene.table.column("x").field();
        scene.check("fill(x)", FrameCase.DEFAULT, partition -> {
            List<Object> values = partition.values("x");
            List<Object> keys = partition.values("k0");
            return position -> SlowInterpolation.fill(values, keys, position, field);
        });
    }

    @Property(seed = "2", tries = 60)
    void events(@ForAll("seeds") long seed) {
        Scene scene = Scene.of(seed, Map.of(), ANY);
        scene.check(
                "conditional_true_event(f)",
                FrameCase.DEFAULT,
                partition -> position -> partition.values("f").stream()
                        .limit(position + 1L)
                        .filter(Boolean.TRUE::equals)
                        .count());
        scene.check("conditional_change_event(c)", FrameCase.DEFAULT, partition -> position -> {
            List<Object> seen = partition.values("c").stream()
                    .limit(position + 1L)
                    .filter(Objects::nonNull)
                    .toList();
            return IntStream.range(1, seen.size())
                    .filter(i -> scene.order("c").compare(seen.get(i - 1), seen.get(i)) != 0)
                    .count();
        });
    }

    @Property(seed = "3", tries = 60)
    void sharesAndLags(@ForAll("seeds") long seed) {
        Scene scene = Scene.of(seed, Map.of("x", seed % 2 == 0 ? "int32" : "float64"), TAME);
        scene.check("ratio_to_report(x)", FrameCase.DEFAULT, partition -> {
            List<Object> x = partition.values("x");
            double total = new SlowNumbers(x)
                    .sum(IntStream.range(0, x.size())
                            .filter(i -> x.get(i) != null)
                            .toArray());
            return position -> x.get(position) instanceof Number own && total != 0
                    ? Estimate.near(own.doubleValue() / total)
                    : null;
        });
        double[] weights = {0.5, 0, -3, 0.125};
        scene.check(
                "distributed_lag(x, " + Arrays.toString(weights) + ")", FrameCase.DEFAULT, partition -> position -> {
                    List<Object> x = partition.values("x");
                    double total = 0;
                    for (int lag = 0; lag < weights.length && lag <= position; lag++) {
                        total += x.get(position - lag) instanceof Number earlier
                                ? weights[lag] * earlier.doubleValue()
                                : 0;
                    }
                    return x.get(position) == null ? null : total;
                });
    }

    @Property(seed = "4", tries = 120)
    void weightedStatistics(@ForAll("seeds") long seed) {
        Scenarios random = new Scenarios(seed);
        List<String> types = List.of("int64", "uint64", "decimal128(25, 6)", "float64");
        Scene scene = Scene.orderedBy(
                "t",
                random,
                Map.of("x", random.pick(types), "y", random.pick(types), "t", "date32"),
                List.of(Spread.NARROW, Spread.OFFSET));
        String function = random.pick("ewm_mean", "ewm_stddev", "ewm_var", "ewm_sum", "ewm_cov", "ewm_corr");
        boolean isPair = function.startsWith("ewm_co");
        boolean adjusts = function.equals("ewm_sum") || random.oneIn(2);
        Map<String, Rational> keptByRate = new TreeMap<>(Map.of(
                "0.25", Rational.of(3).dividedBy(4),
                "alpha := 0.5", Rational.ONE.dividedBy(2),
                "span := 9", Rational.of(4).dividedBy(5),
                "com := 2", Rational.of(2).dividedBy(3),
                "halflife := 3", SlowExponential.decay(BigDecimal.ONE, Duration.ofSeconds(3))));
        boolean byTime = random.oneIn(3);
        String rate = byTime ? "halflife := INTERVAL 400 DAY" : random.pick(List.copyOf(keptByRate.keySet()));
        String options = rate + (function.equals("ewm_sum") ? "" : ", adjust := " + adjusts);
        scene.check(function + (isPair ? "(y, x, " : "(y, ") + options + ")", FrameCase.DEFAULT, partition -> {
            List<Object> y = partition.values("y");
            List<Object> x = isPair ? partition.values("x") : y;
            List<Object> t = partition.values("t");
            SlowWeights weights = new SlowWeights();
            List<BigDecimal> times = new ArrayList<>();
            return i -> {
                if (y.get(i) == null || x.get(i) == null || (byTime && t.get(i) == null)) {
                    return null;
                }
                times.add(byTime ? Values.exact(t.get(i)) : BigDecimal.ZERO);
                BigDecimal elapsed = times.get(times.size() - 1).subtract(times.get(Math.max(0, times.size() - 2)));
                Rational kept =
                        byTime ? SlowExponential.decay(elapsed.abs(), Duration.ofDays(400)) : keptByRate.get(rate);
                weights.add(y.get(i), x.get(i), kept, adjusts ? Rational.ONE : Rational.ONE.minus(kept));
                return weights.of(function);
            };
        });
    }

    @Property(seed = "5", tries = 100)
    void listsOfQuantilesInEitherDirection(@ForAll("seeds") long seed) {
        Scene scene = Scene.of(seed, Map.of(), ANY);
        boolean descends = scene.random.oneIn(2);
        List<BigDecimal> fractions = Stream.generate(
                        () -> new BigDecimal(scene.random.pick("0", "0.1", "0.25", "0.5", "0.7", "1")))
                .limit(scene.random.pick(1, 3))
                .toList();
        String direction = descends ? " DESC)" : ")";
        Comparator<Object> order = descends ? scene.order("c").reversed() : scene.order("c");
        scene.checkAggregate(
                "percentile_cont(" + fractions + ") WITHIN GROUP (ORDER BY x" + direction,
                "x",
                x -> fractions.stream()
                        .map(fraction -> SlowQuantiles.quantile(
                                x.stream()
                                        .mapToDouble(value -> ((Number) value).doubleValue())
                                        .toArray(),
                                descends ? BigDecimal.ONE.subtract(fraction) : fraction))
                        .toList());
        BiFunction<List<Object>, BigDecimal, Object> discrete = (c, fraction) -> {
            int rank = fraction.multiply(BigDecimal.valueOf(c.size()))
                    .setScale(0, RoundingMode.CEILING)
                    .intValue();
            return picked(c.stream().sorted(order).toList().get(Math.max(1, rank) - 1));
        };
        scene.checkAggregate(
                "percentile_disc(" + fractions + ") WITHIN GROUP (ORDER BY c" + direction,
                "c",
                c -> fractions.stream()
                        .map(fraction -> discrete.apply(c, fraction))
                        .toList());
        scene.checkAggregate(
                "percentile_disc(" + fractions.get(0) + ") WITHIN GROUP (ORDER BY c" + direction,
                "c",
                c -> discrete.apply(c, fractions.get(0)));
        scene.checkAggregate(
                "mode() WITHIN GROUP (ORDER BY c" + direction,
                "c",
                c -> picked(counts(c, order).entrySet().stream()
                        .reduce((best, next) -> next.getValue() > best.getValue() ? next : best)
                        .orElseThrow()
                        .getKey()));
    }

    @Property(seed = "6", tries = 80)
    void pointsInTime(@ForAll("seeds") long seed) {
        String given = new Scenarios(~seed)
                .pick(RandomColumns.TEMPORAL.stream()
                        .filter(type -> !type.startsWith("duration"))
                        .toList());
        Scene scene = Scene.of(
                seed,
                Map.of("x", given),
                given.contains("[ns") ? List.of(Spread.NARROW, Spread.WIDE, Spread.EXTREME) : TAME);
        String micros = given.startsWith("date") ? "timestamp[us]" : given.replaceAll("\\[[mn]?s", "[us");
        ArrowType type =
                TypeText.parse("", given.contains("[ns") ? given : micros, 0).getType();
        ArrowType duration = new ArrowType.Duration(TimeUnit.MICROSECOND);
        BiFunction<List<Object>, ArrowType, List<BigDecimal>> ticks = (x, unit) ->
                x.stream().map(point -> SlowInterpolation.units(point, unit)).toList();
        scene.checkAggregate("avg(x)", "x", x -> SlowInterpolation.mean(x, type));
        scene.checkAggregate(
                "avg(DISTINCT x)",
                "x",
                x -> SlowInterpolation.mean(x.stream().distinct().toList(), type));
        scene.checkAggregate("quantile_cont(x, 0.3)", "x", x -> {
            List<BigDecimal> values = ticks.apply(x, type);
            double range =
                    Collections.max(values).subtract(Collections.min(values)).doubleValue();
            return new Ticks(
                    SlowInterpolation.quantile(values, new BigDecimal("0.3")), 0.5 + range * Estimate.ROUNDING, type);
        });
        // Past 2^52 microseconds from 1970, a float64 has no half ones.
        scene.checkAggregate("mad(x)", "x", x -> {
            List<BigDecimal> values = ticks.apply(x, duration);
            double error = values.stream().allMatch(value -> value.abs().doubleValue() < 0x1p52) ? 0.5 : 4;
            return new Ticks(SlowInterpolation.medianDeviation(values), error, duration);
        });
    }

    @Property(seed = "7", tries = 80)
    void entropyAndBits(@ForAll("seeds") long seed) {
        Scene scene = Scene.of(seed, Map.of("x", new Scenarios(~seed).pick(RandomColumns.INTEGERS)), ANY);
        scene.checkAggregate("entropy(c)", "c", c -> {
            double bits = counts(c, scene.order("c")).values().stream()
                    .mapToDouble(count -> (double) count / c.size())
                    .map(share -> -share * Math.log(share) / Math.log(2))
                    .sum();
            return Estimate.near(bits);
        });
        Map<String, BinaryOperator<BigInteger>> operators =
                Map.of("bit_and", BigInteger::and, "bit_or", BigInteger::or, "bit_xor", BigInteger::xor);
        String function = scene.random.pick("bit_and", "bit_or", "bit_xor");
        scene.checkAggregate(
                function + "(x)",
                "x",
                x -> Values.fromBits(
                        scene.table.column("x").field().getType(),
                        x.stream()
                                .map(value -> Values.exact(value).toBigInteger())
                                .reduce(operators.get(function))
                                .orElseThrow()));
    }

    @Property(seed = "8", tries = 80)
    void regressions(@ForAll("seeds") long seed) {
        Scene scene = Scene.of(seed, Map.of(), List.of(Spread.NARROW, Spread.WIDE, Spread.OFFSET, Spread.SCALED));
        String function = scene.random.pick("regr_count", "regr_avgx", "regr_avgy", "regr_sxx", "regr_syy", "regr_sxy");
        scene.checkAggregate(
                function + "(y, x)", List.of("y", "x"), function.equals("regr_count") ? (Object) 0L : null, pairs -> {
                    int[] all = IntStream.range(0, pairs.get(0).size()).toArray();
                    SlowNumbers first = new SlowNumbers(pairs.get(function.matches(".*(avgx|sxx)") ? 1 : 0));
                    SlowNumbers second = new SlowNumbers(pairs.get(function.equals("regr_syy") ? 0 : 1));
                    if (function.matches("regr_count|regr_avg.")) {
                        return function.equals("regr_count") ? (Object) (long) all.length : (Object) first.mean(all);
                    }
                    return !first.areFinite(all) || !second.areFinite(all)
                            ? (Object) Double.NaN
                            : Estimate.around(
                                    products(first, second, all),
                                    SlowMoments.TOLERANCE,
                                    products(first, first, all)
                                            .times(products(second, second, all))
                                            .sqrt());
                });
    }

    private static Rational products(SlowNumbers a, SlowNumbers b, int[] all) {
        return IntStream.of(all)
                .mapToObj(i -> a.at(i).times(b.at(i)))
                .reduce(Rational.ZERO, Rational::plus)
                .minus(a.powerSum(1, all).times(b.powerSum(1, all)).dividedBy(all.length));
    }
}
