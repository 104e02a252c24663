package dev.mullion.engine.function.position;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameBound;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.aggregate.AggregateKernel;
import dev.mullion.engine.function.aggregate.Count;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.cast.IntervalKeys;
import dev.mullion.engine.scalar.cast.NestedKeys;
import java.util.List;

/** The functions that number runs of rows, as a running count of the rows that begin one. */
public final class Events {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of(
                    "conditional_true_event",
                    "condition",
                    "int64",
                    "How many rows up to this one meet the condition.",
                    Events::truths),
            WindowFunction.of(
                    "conditional_change_event",
                    "x",
                    "int64",
                    "How often x has changed up to this row. Nulls are passed over.",
                    Events::changes));

    private static final FrameRule SO_FAR = FrameRule.between(FrameBound.UNBOUNDED, FrameBound.CURRENT_ROW);

    private Events() {}

    private static BoundExpr truths(CallSite call) {
        BoundExpr condition = call.argument(0);
        if (condition.kind() != Kind.BOOLEAN && condition.kind() != Kind.NULL) {
            throw call.wrongType(0, "true or false values");
        }
        return count(call, condition);
    }

    private static BoundExpr changes(CallSite call) {
        BoundExpr value = IntervalKeys.of(NestedKeys.of(call.argument(0)));
        return count(call, Scalars.apply("<>", value, Shift.shifted(call, value, -1, true)));
    }

    private static BoundExpr count(CallSite call, BoundExpr condition) {
        return call.evaluate(
                new AggregateKernel(new Count(), SO_FAR, 0),
                ValueType.INT64,
                Scalars.apply("nullif", condition, Constants.of(false)));
    }
}
