package dev.mullion.engine.function;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.ValueType;
import dev.mullion.engine.scalar.Casts;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Int128;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.Term;
import java.util.List;

/** {@code sum} and {@code avg}, which choose a fold by the type of their argument. */
final class Sum {
    static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of(
                    "sum",
                    "x",
                    "float64, int64, uint64 or decimal, as x",
                    "The total: exact for all but floats, and an error if it does not fit.",
                    Sum::sum),
            WindowFunction.of(
                            "avg",
                            "x",
                            "float64",
                            "The arithmetic mean.",
                            call -> bind(call, summand(call), Result.MEAN))
                    .alias("mean"),
            WindowFunction.of(
                            "weighted_avg",
                            "x, weight",
                            "float64",
                            "sum(x * weight) / sum(weight), over the rows that have both.",
                            Sum::weightedMean)
                    .alias("wavg"));

    /** What a total is turned into. */
    enum Result {
        TOTAL,
        FLOAT_TOTAL,
        MEAN
    }

    private Sum() {}

    private static Term sum(CallSite call) {
        if (call.wantsFloat64()) {
            return bind(call, summand(call), Result.FLOAT_TOTAL);
        }
        return bind(call, call.argument(0).kind() == Kind.DURATION ? call.argument(0) : summand(call), Result.TOTAL);
    }

    private static Term summand(CallSite call) {
        return call.argument(0).kind() == Kind.BOOLEAN ? Casts.to(call.argument(0), ValueType.INT64) : call.number(0);
    }

    private static Term bind(CallSite call, Term value, Result result) {
        Kind kind = value.kind();
        Fold fold = kind == Kind.FLOAT
                ? new FloatSum(result == Result.MEAN)
                : kind == Kind.DECIMAL
                        ? new DecimalSum(value.type().scale(), result)
                        : new IntegerSum(kind == Kind.UNSIGNED, result);
        ValueType type = switch (result == Result.TOTAL ? kind : Kind.FLOAT) {
            case FLOAT -> ValueType.FLOAT64;
            case INTEGER -> ValueType.INT64;
            case DECIMAL -> ValueType.decimal(Int128.PRECISION, value.type().scale());
            default -> ValueType.of(value.type().arrow());
        };
        FoldKernel all = new FoldKernel(fold, call.frame(), call.minCount());
        return call.onFrames(call.isDistinct() ? new DistinctFold(all, kind) : all, type, value);
    }

    private static Term weightedMean(CallSite call) {
        Term value = call.float64(0);
        Term weight = Scalars.apply("case", Scalars.apply("is_null", value), Constants.of(null), call.float64(1));
        Term products =
                call.aggregate(new FloatSum(false), ValueType.FLOAT64, Scalars.apply("*", value, call.float64(1)));
        return Scalars.apply("/", products, call.aggregate(new FloatSum(false), ValueType.FLOAT64, weight));
    }
}
