package dev.mullion.engine.plan;

import dev.mullion.engine.function.WindowOperation.Evaluate;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Replaces the window calls in some assignments, each once, and after those among its operands. */
public final class CallRewriter {
    private final BiFunction<Evaluate, BoundExpr, BoundExpr> replacement;
    private final Map<BoundExpr, BoundExpr> done = new HashMap<>();

    private CallRewriter(BiFunction<Evaluate, BoundExpr, BoundExpr> replacement) {
        this.replacement = replacement;
    }

    /** The replacement is given a call's operation and its expression. */
    public static List<Stage.Assignment> rewrite(
            List<Stage.Assignment> assignments, BiFunction<Evaluate, BoundExpr, BoundExpr> replacement) {
        CallRewriter rewriter = new CallRewriter(replacement);
        return assignments.stream()
                .map(each -> new Stage.Assignment(each.slot(), rewriter.rewrite(each.expr())))
                .toList();
    }

    private BoundExpr rewrite(BoundExpr expr) {
        BoundExpr result = done.get(expr);
        if (result == null) {
            List<BoundExpr> operands = new ArrayList<>();
            expr.operands().forEach(operand -> operands.add(rewrite(operand)));
            result = expr.withOperands(operands);
            result = expr.operation() instanceof Evaluate call ? replacement.apply(call, result) : result;
            done.put(expr, result);
        }
        return result;
    }
}
