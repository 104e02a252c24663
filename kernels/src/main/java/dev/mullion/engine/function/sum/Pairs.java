package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.aggregate.Count;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Scalars;
import java.util.List;

/** The count and the means of the rows that a regression sees: those that have both values. */
public final class Pairs {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of(
                    "regr_count",
                    "y, x",
                    "int64",
                    "The rows that have both values.",
                    call -> call.aggregate(new Count(), ValueType.INT64, paired(call, 0))),
            WindowFunction.of("regr_avgx", "y, x", "float64", "The mean of x on those rows.", call -> mean(call, 1)),
            WindowFunction.of("regr_avgy", "y, x", "float64", "The mean of y on those rows.", call -> mean(call, 0)));

    private Pairs() {}

    private static BoundExpr mean(CallSite call, int index) {
        return Sum.bind(call, paired(call, index), Sum.Result.MEAN);
    }

    /** One argument, null where the other is. */
    private static BoundExpr paired(CallSite call, int index) {
        return Scalars.apply(
                "case", Scalars.apply("is_null", call.unrounded(1 - index)), Constants.of(null), call.unrounded(index));
    }
}
