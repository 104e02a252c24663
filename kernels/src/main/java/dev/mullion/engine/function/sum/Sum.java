package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.CallArguments;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.TimePoints;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.number.Int128;
import java.util.List;

/**
 * {@code sum} and {@code avg}, which are the exact value rounded once. They choose a kernel by their argument's type.
 */
public final class Sum {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of(
                            "sum",
                            "x",
                            "float64, int64, uint64 or decimal, as x",
                            "The exact total: rounded once for floats, and else an error if it does not fit.",
                            Sum::sum)
                    .alias("fsum", "kahan_sum"),
            WindowFunction.of("avg", "x", "float64, or a timestamp or time", "The exact mean, rounded once.", Sum::mean)
                    .alias("mean", "favg"),
            WindowFunction.of("geomean", "x", "float64", "The geometric mean: exp(avg(ln(x))).", Sum::geometricMean)
                    .alias("geometric_mean"),
            WindowFunction.of(
                            "weighted_avg",
                            "x, weight",
                            "float64",
                            "sum(x * weight) / sum(weight), over the rows that have both.",
                            Sum::weightedMean)
                    .alias("wavg"));

    /** Names that requests may use for the total and the mean as float64. */
    public static final List<WindowFunction> UNLISTED = List.of(
            WindowFunction.of("scaled_sum", "x", "float64", "", call -> bind(call, summand(call), Result.FLOAT_TOTAL)),
            WindowFunction.of("scaled_avg", "x", "float64", "", Sum::mean));

    /** Decimals of up to so many digits are whole in their low halves. */
    private static final int LONG_DIGITS = 18;

    /** What a total is turned into. */
    enum Result {
        TOTAL,
        FLOAT_TOTAL,
        MEAN,
        /** The mean of points in time, to the nearest tick. */
        MEAN_TICK
    }

    private Sum() {}

    private static BoundExpr sum(CallSite call) {
        return bind(call, summand(call), call.wantsFloat64() ? Result.FLOAT_TOTAL : Result.TOTAL);
    }

    private static BoundExpr mean(CallSite call) {
        return TimePoints.areGiven(call)
                ? bind(call, TimePoints.finely(call.argument(0)), Result.MEAN_TICK)
                : bind(call, summand(call), Result.MEAN);
    }

    private static BoundExpr geometricMean(CallSite call) {
        return Scalars.apply("exp", bind(call, Scalars.apply("ln", call.float64(0)), Result.MEAN));
    }

    private static BoundExpr summand(CallSite call) {
        return call.argument(0).kind() == Kind.BOOLEAN
                ? Casts.to(call.argument(0), ValueType.INT64)
                : call.unrounded(0);
    }

    static BoundExpr bind(CallSite call, BoundExpr value, Result result) {
        Kind kind = value.kind();
        ValueType type = switch (result == Result.TOTAL || result == Result.MEAN_TICK ? kind : Kind.FLOAT) {
            case FLOAT -> ValueType.FLOAT64;
            case INTEGER -> ValueType.INT64;
            case DECIMAL -> ValueType.decimal(Int128.PRECISION, value.type().scale());
            default -> ValueType.of(value.type().arrow());
        };
        SumResult form = new SumResult(kind, CallArguments.scaleOf(value), result);
        if (kind == Kind.FLOAT) {
            return floats(call, value, result == Result.MEAN);
        }
        if (call.isDistinct()) {
            return DistinctSum.bind(call, value, form, type);
        }
        if (kind == Kind.DECIMAL && value.type().precision() > LONG_DIGITS) {
            return call.aggregate(new DecimalSum(form), type, value);
        }
        return call.frame().startsUnbounded()
                ? call.aggregate(new IntegerSum(form), type, value)
                : call.onFrames(new MovingIntegerSum(call.frame(), form, call.minCount()), type, value);
    }

    private static BoundExpr floats(CallSite call, BoundExpr value, boolean mean) {
        SumResult form = new SumResult(Kind.FLOAT, 0, mean ? Result.MEAN : Result.TOTAL);
        return call.isDistinct()
                ? DistinctSum.bind(call, value, form, ValueType.FLOAT64)
                : call.onFrames(new FloatSum(call.frame(), mean, call.minCount()), ValueType.FLOAT64, value);
    }

    private static BoundExpr weightedMean(CallSite call) {
        BoundExpr value = call.float64(0);
        BoundExpr weight = Scalars.apply("case", Scalars.apply("is_null", value), Constants.of(null), call.float64(1));
        return Scalars.apply(
                "/", floats(call, Scalars.apply("*", value, call.float64(1)), false), floats(call, weight, false));
    }
}
