package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Scalars;
import java.util.List;

/** {@code ratio_to_report}, whose total is the partition's whatever the order and the frame. */
public final class RatioToReport {
    public static final List<WindowFunction> FUNCTIONS = List.of(WindowFunction.of(
            "ratio_to_report",
            "x",
            "float64",
            "x as a share of its partition's total, and null where that is 0.",
            RatioToReport::bind));

    private RatioToReport() {}

    private static BoundExpr bind(CallSite call) {
        BoundExpr value = call.float64(0);
        return Scalars.apply(
                "/", value, call.evaluate(new FloatSum(FrameRule.PARTITION, false, 0), ValueType.FLOAT64, value));
    }
}
