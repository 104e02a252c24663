package dev.mullion.oracle;

import dev.mullion.testing.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The aggregates of a frame's values, of which there is at least one. */
final class SlowAggregates {
    /** Stands for a sum that does not fit its type. */
    static final Object OVERFLOW = new Object();

    private SlowAggregates() {}

    /**
     * Applies the call's function.
     *
     * @param y the second argument's values, or the first's again
     * @param order the order of {@code y}
     */
    static Object of(CallCase call, List<Object> x, List<Object> y, Comparator<Object> order) {
        return switch (call.function()) {
            case "list" -> x;
            case "bool_and" -> !x.contains(false);
            case "bool_or" -> x.contains(true);
            case "min" -> eitherZero(Collections.min(x, order));
            case "max" -> eitherZero(Collections.max(x, order));
            case "arg_min" -> x.get(firstEqual(y, Collections.min(y, order), order));
            case "arg_max" -> x.get(firstEqual(y, Collections.max(y, order), order));
            case "mode" -> eitherZero(mode(x, order));
            case "quantile_disc" -> {
                int rank = fraction(call)
                        .multiply(BigDecimal.valueOf(x.size()))
                        .setScale(0, RoundingMode.CEILING)
                        .intValue();
                yield eitherZero(x.stream().sorted(order).toList().get(Math.max(1, rank) - 1));
            }
            case "sum" ->
                x.get(0) instanceof Double
                        ? SlowStatistics.sum(floats(x))
                        : exactSum(x, call.has(CallCase.Modifier.AS_FLOAT64));
            case "avg" -> SlowStatistics.sum(floats(x)).dividedBy(x.size());
            case "product" -> SlowStatistics.product(floats(x));
            case "weighted_avg" -> SlowStatistics.weightedMean(floats(x), floats(y));
            case "median" -> SlowStatistics.quantile(floats(x), 0.5);
            case "quantile_cont" ->
                SlowStatistics.quantile(floats(x), fraction(call).doubleValue());
            case "mad" -> SlowStatistics.medianDeviation(floats(x));
            default -> SlowMoments.of(call.function(), floats(x), floats(y));
        };
    }

    /** -0 equals 0 in a comparison, so either may be picked. */
    private static Object eitherZero(Object value) {
        return value instanceof Double number ? new Estimate(number, 0) : value;
    }

    private static int firstEqual(List<Object> values, Object value, Comparator<Object> order) {
        return IntStream.range(0, values.size())
                .filter(i -> order.compare(values.get(i), value) == 0)
                .findFirst()
                .orElseThrow();
    }

    private static Object mode(List<Object> values, Comparator<Object> order) {
        Map<Object, Integer> counts = new TreeMap<>(order);
        values.forEach(value -> counts.merge(value, 1, Integer::sum));
        int most = Collections.max(counts.values());
        return counts.keySet().stream()
                .filter(value -> counts.get(value) == most)
                .findFirst()
                .orElseThrow();
    }

    private static Object exactSum(List<Object> values, boolean asFloat64) {
        BigDecimal sum =
                values.stream().map(Values::exact).reduce(BigDecimal::add).orElseThrow();
        BigInteger digits = sum.unscaledValue();
        if (asFloat64) {
            return values.get(0) instanceof BigDecimal ? sum : digits;
        } else if (values.get(0) instanceof BigDecimal) {
            return sum.precision() <= 38 ? sum : OVERFLOW;
        } else if (values.get(0) instanceof BigInteger) {
            return digits.bitLength() <= 64 ? digits : OVERFLOW;
        }
        return digits.bitLength() < 64 ? digits.longValue() : OVERFLOW;
    }

    private static BigDecimal fraction(CallCase call) {
        return (BigDecimal) call.arguments().get(1);
    }

    private static double[] floats(List<Object> values) {
        return values.stream()
                .mapToDouble(value -> ((Number) value).doubleValue())
                .toArray();
    }
}
