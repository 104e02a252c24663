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
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** One call's aggregates over the frames of a partition. */
final class SlowAggregates {
    /** Stands for a sum that does not fit its type. */
    static final Object OVERFLOW = new Object();

    private final CallCase call;
    private final ArrowType type;
    private final List<Object> first;
    private final List<Object> last;
    private final Comparator<Object> order;
    private final SlowNumbers numbers;
    private final SlowMoments moments;
    private final SlowNumbers weights;
    private final SlowNumbers weighted;

    /**
     * Takes the partition's values of the call's columns, of which there are one or two.
     *
     * @param type the type of the first column
     * @param order the order of the last column
     */
    SlowAggregates(CallCase call, List<List<Object>> columns, ArrowType type, Comparator<Object> order) {
        this.call = call;
        this.type = type;
        this.first = columns.get(0);
        this.last = columns.get(columns.size() - 1);
        this.order = order;
        this.numbers = new SlowNumbers(first);
        this.moments = new SlowMoments(numbers, new SlowNumbers(last));
        this.weights = inFloats(i -> asFloat(last.get(i)));
        this.weighted = inFloats(i -> asFloat(first.get(i)) * asFloat(last.get(i)));
    }

    /** Applies the call's function to the values at some positions, of which there is at least one. */
    Object of(int[] frame) {
        return switch (call.function()) {
            case "sum" ->
                first.get(frame[0]) instanceof Double || call.has(CallCase.Modifier.AS_FLOAT64)
                        ? numbers.sum(frame)
                        : exactSum(take(first, frame));
            case "avg" -> numbers.mean(frame);
            case "product" -> numbers.product(frame);
            case "weighted_avg" -> weights.sum(frame) == 0 ? null : weighted.sum(frame) / weights.sum(frame);
            default ->
                Scenarios.MOMENTS.contains(call.function())
                        ? moments.of(call.function(), frame)
                        : ofValues(take(first, frame), take(last, frame));
        };
    }

    private Object ofValues(List<Object> x, List<Object> y) {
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
            case "median" -> SlowQuantiles.quantile(floats(x), SlowQuantiles.HALF);
            case "quantile_cont" -> SlowQuantiles.quantile(floats(x), fraction(call));
            case "mad" -> SlowQuantiles.medianDeviation(floats(x));
            default -> throw new IllegalArgumentException("no slow form of " + call.function());
        };
    }

    /** -0 equals 0 in a comparison, so either may be picked. */
    private static Object eitherZero(Object value) {
        return value instanceof Double number ? new Estimate(number, number) : value;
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

    private Object exactSum(List<Object> values) {
        BigDecimal sum =
                values.stream().map(Values::exact).reduce(BigDecimal::add).orElseThrow();
        BigInteger digits = sum.unscaledValue();
        if (type instanceof ArrowType.Duration) {
            BigInteger ticks = sum.movePointRight(9).toBigIntegerExact().divide(Values.nanosPerTick(type));
            return ticks.bitLength() < 64 ? Values.fromBits(type, ticks) : OVERFLOW;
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

    private static List<Object> take(List<Object> column, int[] positions) {
        return IntStream.of(positions).mapToObj(column::get).toList();
    }

    private static double[] floats(List<Object> values) {
        return values.stream().mapToDouble(SlowAggregates::asFloat).toArray();
    }

    private static double asFloat(Object number) {
        return ((Number) number).doubleValue();
    }

    /** A column computed in float64 from the rows whose arguments are all numbers. */
    private SlowNumbers inFloats(IntToDoubleFunction term) {
        return new SlowNumbers(IntStream.range(0, first.size())
                .mapToObj(i -> first.get(i) instanceof Number && last.get(i) instanceof Number
                        ? (Double) term.applyAsDouble(i)
                        : null)
                .toList());
    }
}
