package dev.mullion.oracle;

import dev.mullion.oracle.CallCase.Modifier;
import dev.mullion.testing.TestTable;
import dev.mullion.testing.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Every window function by its definition, a row at a time, sharing nothing with the engine. A result is an exact
 * value, or an {@link Estimate} where floats round.
 */
final class SlowEvaluator {

    private final CallCase call;
    private final SlowPartition partition;
    private final List<List<Object>> arguments;
    private final List<Object> filter;
    private final List<Object> times;
    private final IntFunction<int[]> frames;
    private final SlowAggregates aggregates;
    private final SlowSequences sequences;
    private final SlowExponential exponential = new SlowExponential();

    /** The values of an argument that is {@link PerRow}, if there is one. */
    private final List<Object> counts;

    private int current;

    private SlowEvaluator(CallCase call, SlowPartition partition, ArrowType type, Comparator<Object> order) {
        this.call = call;
        this.partition = partition;
        this.arguments = call.columns().stream().map(partition::values).toList();
        this.filter = call.has(Modifier.FILTER)
                ? partition.values(CallCase.FILTER_COLUMN)
                : Collections.nCopies(partition.size(), true);
        this.times = call.arguments().stream().anyMatch(Duration.class::isInstance)
                ? partition.values(call.window().orderBy().get(0).column())
                : List.of();
        this.sequences = new SlowSequences(call, partition);
        this.frames = sequences::frame;
        this.counts = call.arguments().stream()
                .filter(PerRow.class::isInstance)
                .map(argument -> partition.values(((PerRow) argument).column()))
                .findFirst()
                .orElse(null);
        this.aggregates = arguments.isEmpty() ? null : new SlowAggregates(call, arguments, type, order);
    }

    /** The results in input order, or none if one of them overflows its type. */
    static Optional<List<Object>> evaluate(TestTable table, CallCase call) {
        List<String> columns = call.columns();
        Comparator<Object> order =
                columns.isEmpty() ? null : KeyCase.ascending(table.column(columns.get(columns.size() - 1)));
        ArrowType type =
                columns.isEmpty() ? null : table.column(columns.get(0)).field().getType();
        Object[] results = new Object[table.rowCount()];
        for (SlowPartition partition : SlowPartition.of(table, call.window())) {
            SlowEvaluator evaluator = new SlowEvaluator(call, partition, type, order);
            for (int position = 0; position < partition.size(); position++) {
                Object value = evaluator.at(position);
                if (value == SlowAggregates.OVERFLOW) {
                    return Optional.empty();
                }
                results[partition.row(position)] = call.has(Modifier.AS_FLOAT64) ? asFloat64(value) : value;
            }
        }
        return Optional.of(Arrays.asList(results));
    }

    static String resultType(TestTable table, CallCase call) {
        String input = call.columns().isEmpty() ? "" : table.type(call.columns().get(0));
        String decoded = input.replaceAll("^dictionary<(.*)>$", "$1");
        return call.has(Modifier.AS_FLOAT64)
                ? "float64"
                : switch (call.function()) {
                    case "row_number", "rank", "dense_rank", "ntile", "count" -> "int64";
                    case "lag", "lead" -> call.columns().size() > 1 ? decoded : input;
                    case "first_value",
                            "last_value",
                            "nth_value",
                            "fill_forward",
                            "fill_backward",
                            "min",
                            "max",
                            "arg_min",
                            "arg_max",
                            "mode",
                            "quantile_disc" -> input;
                    case "bool_and", "bool_or" -> "bool";
                    case "list" -> "list<" + decoded + ">";
                    case "sum" ->
                        table.column(call.columns().get(0)).field().getType() instanceof ArrowType.Decimal decimal
                                ? "decimal128(38, " + decimal.getScale() + ")"
                                : input.contains("float")
                                        ? "float64"
                                        : input.contains("uint64")
                                                ? "uint64"
                                                : input.contains("duration") ? input : "int64";
                    default -> "float64";
                };
    }

    /** Must be asked for each position in turn. */
    private Object at(int position) {
        if (sequences.isRelative()) {
            return sequences.relative(position);
        }
        int size = partition.size();
        current = position;
        if (counts != null
                && (counts.get(position) == null || (call.function().equals("nth_value") && integer(1, 0) < 1))) {
            return null;
        }
        return switch (call.function()) {
            case "row_number" -> position + 1L;
            case "rank" -> rowsBeforeGroup(partition.group(position)) + 1;
            case "dense_rank" -> partition.group(position) + 1L;
            case "percent_rank" -> size == 1 ? 0.0 : rowsBeforeGroup(partition.group(position)) / (size - 1.0);
            case "cume_dist" -> rowsBeforeGroup(partition.group(position) + 1) / (double) size;
            case "ntile" -> bucket(position, integer(0, 0));
            case "lag" -> shifted(position, -integer(1, 1));
            case "lead" -> shifted(position, integer(1, 1));
            case "fill_forward" -> filled(position, -1);
            case "fill_backward" -> filled(position, 1);
            case "delta", "pct_change" -> change(position);
            case "first_value" -> nth(candidates(position), 1);
            case "last_value" ->
                nth(candidates(position), Math.max(1, candidates(position).count()));
            case "nth_value" -> nth(candidates(position), integer(1, 0));
            case "ewm_mean", "ewm_stddev" -> value(position) == null ? null : exponential(position);
            default -> aggregate(position);
        };
    }

    private long rowsBeforeGroup(int group) {
        return IntStream.range(0, partition.size())
                .filter(i -> partition.group(i) < group)
                .count();
    }

    /** Deals the rows out like cards to find the buckets' sizes. */
    private long bucket(int position, long buckets) {
        return LongStream.range(0, partition.size())
                .map(i -> i % buckets + 1)
                .sorted()
                .toArray()[position];
    }

    private Object shifted(int position, long offset) {
        int[] passed = walk(position, Long.signum(offset))
                .skip(1)
                .filter(this::counts)
                .limit(Math.abs(offset))
                .toArray();
        if (passed.length < Math.abs(offset)) {
            return arguments.size() > 1 ? arguments.get(1).get(position) : null;
        }
        return value(offset == 0 ? position : passed[passed.length - 1]);
    }

    private Object filled(int position, int step) {
        long limit = integer(1, partition.size());
        return nth(walk(position, step).filter(i -> Math.abs(i - position) <= limit && value(i) != null), 1);
    }

    private IntStream walk(int position, int step) {
        return IntStream.iterate(position, i -> i >= 0 && i < partition.size(), i -> i + step);
    }

    private IntStream candidates(int position) {
        return IntStream.of(frames.apply(position)).filter(this::counts);
    }

    private boolean counts(int position) {
        return !call.has(Modifier.IGNORE_NULLS) || value(position) != null;
    }

    private Object nth(IntStream positions, long n) {
        OptionalInt found = positions.skip(n - 1).findFirst();
        return found.isPresent() ? value(found.getAsInt()) : null;
    }

    private Object change(int position) {
        Object later = value(position);
        Object earlier = shifted(position, -integer(1, 1));
        if (later == null || earlier == null) {
            return null;
        }
        double delta = later instanceof Double number
                ? number - (Double) earlier
                : inOwnUnits(later).subtract(inOwnUnits(earlier)).doubleValue();
        if (call.function().equals("delta")) {
            return later instanceof Long || later instanceof BigInteger || later instanceof Double
                    ? delta
                    : Estimate.near(delta);
        }
        double base = ((Number) earlier).doubleValue();
        return base == 0 ? null : Estimate.near(delta / base);
    }

    private Object exponential(int position) {
        OptionalInt previous =
                walk(position, -1).skip(1).filter(i -> value(i) != null).findFirst();
        exponential.add(value(position), previous.isEmpty() ? Rational.ZERO : kept(previous.getAsInt(), position));
        return call.function().equals("ewm_mean") ? exponential.mean() : exponential.deviation();
    }

    /** The share of their weight that earlier values keep from one position to the next. */
    private Rational kept(int previous, int position) {
        if (call.arguments().get(1) instanceof Duration halfLife) {
            BigDecimal elapsed = Values.exact(times.get(position)).subtract(Values.exact(times.get(previous)));
            return SlowExponential.decay(elapsed.abs(), halfLife);
        }
        return Rational.ONE.minus(Rational.exact(call.arguments().get(1)));
    }

    private Object aggregate(int position) {
        boolean keepsNulls = call.function().equals("list");
        int[] seen = IntStream.of(frames.apply(position))
                .filter(i -> Boolean.TRUE.equals(filter.get(i)))
                .filter(i -> keepsNulls || arguments.stream().allMatch(column -> column.get(i) != null))
                .toArray();
        if (call.has(Modifier.DISTINCT)) {
            seen = sequences.distinct(seen);
        }
        if (seen.length < call.minCount()) {
            return null;
        }
        if (call.function().equals("mode") && sequences.ordersFrames() && seen.length > 0) {
            return sequences.mode(seen);
        }
        if (call.function().equals("count")) {
            return (long) seen.length;
        }
        return seen.length == 0 ? null : aggregates.of(seen);
    }

    private Object value(int position) {
        return arguments.get(0).get(position);
    }

    /** An argument's value on the row at hand. */
    private long integer(int index, long otherwise) {
        if (counts != null) {
            return ((Number) counts.get(current)).longValue();
        }
        return index < call.arguments().size() ? (Long) call.arguments().get(index) : otherwise;
    }

    private static Object asFloat64(Object value) {
        if (value == null || value instanceof Double || value instanceof Estimate) {
            return value;
        }
        double number = inOwnUnits(value).doubleValue();
        return value instanceof Long || value instanceof BigInteger ? number : Estimate.near(number);
    }

    private static BigDecimal inOwnUnits(Object value) {
        return value instanceof LocalDate date ? BigDecimal.valueOf(date.toEpochDay()) : Values.exact(value);
    }
}
