package dev.mullion.engine.function;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.ValueType;
import dev.mullion.engine.scalar.Casts;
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
                    .alias("mean"));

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
        if (value.kind() == Kind.FLOAT) {
            return call.aggregate(new FloatSum(result == Result.MEAN), ValueType.FLOAT64, value);
        }
        if (value.kind() == Kind.DECIMAL) {
            throw call.wrongType(0, "an integer or a float");
        }
        ValueType exact =
                value.kind() == Kind.INTEGER ? ValueType.INT64 : value.type().decoded();
        Fold fold = new IntegerSum(value.kind() == Kind.UNSIGNED, result);
        return call.aggregate(fold, result == Result.TOTAL ? exact : ValueType.FLOAT64, value);
    }
}
