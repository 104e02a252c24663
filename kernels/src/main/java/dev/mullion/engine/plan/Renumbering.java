package dev.mullion.engine.plan;

import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Moves the parts of a stage to other slots. An expression that was shared stays shared. */
final class Renumbering {
    private final IntUnaryOperator slots;
    private final Map<BoundExpr, BoundExpr> done = new HashMap<>();

    Renumbering(IntUnaryOperator slots) {
        this.slots = slots;
    }

    WindowOrder of(WindowOrder window) {
        return new WindowOrder(
                window.partition().stream().map(slots::applyAsInt).toList(),
                window.order().stream()
                        .map(key ->
                                new WindowOrder.Key(slots.applyAsInt(key.slot()), key.descending(), key.nullsFirst()))
                        .toList());
    }

    List<Assignment> of(List<Assignment> assignments) {
        return assignments.stream()
                .map(each -> new Assignment(slots.applyAsInt(each.slot()), of(each.expr())))
                .toList();
    }

    private BoundExpr of(BoundExpr expr) {
        BoundExpr result = done.get(expr);
        if (result == null) {
            result = expr.operation() instanceof Operation.Input input
                    ? new BoundExpr(new Operation.Input(slots.applyAsInt(input.slot())), List.of(), expr.type())
                    : expr.withOperands(expr.operands().stream().map(this::of).toList());
            done.put(expr, result);
        }
        return result;
    }
}
