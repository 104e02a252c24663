package dev.mullion.engine.plan;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.function.WindowOperation.Evaluate;
import dev.mullion.engine.order.KeyEncoder;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Frees a stage of its sort, where every call has an {@linkplain Kernel#unordered unordered} twin. */
public final class Unordered {
    private final WindowKeys.Sort sort;
    private final Map<BoundExpr, BoundExpr> done = new HashMap<>();

    private Unordered(WindowKeys.Sort sort) {
        this.sort = sort;
    }

    /** A stage with the same results whose window has partition keys alone, if there is one. */
    public static Optional<Stage.Windowed> of(Stage.Windowed stage) {
        if (stage.window().order().size() != 1) {
            return Optional.empty();
        }
        WindowOrder.Key key = stage.window().order().get(0);
        ValueType type = stage.calls().get(0).window().order().get(0).key().type();
        if (!type.kind().isFixed() || type.kind() == Kind.DECIMAL || KeyEncoder.isRanked(type)) {
            return Optional.empty();
        }
        BoundExpr column = new BoundExpr(new Operation.Input(key.slot()), List.of(), type);
        WindowKeys.Sort sort = new WindowKeys.Sort(column, key.descending(), key.nullsFirst());
        if (stage.calls().stream()
                .anyMatch(call -> call.kernel().unordered(sort).isEmpty())) {
            return Optional.empty();
        }
        Unordered rewriter = new Unordered(sort);
        return Optional.of(new Stage.Windowed(
                new WindowOrder(stage.window().partition(), List.of()),
                stage.assignments().stream()
                        .map(each -> new Stage.Assignment(each.slot(), rewriter.rewrite(each.expr())))
                        .toList()));
    }

    private BoundExpr rewrite(BoundExpr expr) {
        BoundExpr result = done.get(expr);
        if (result == null) {
            List<BoundExpr> operands = new ArrayList<>();
            expr.operands().forEach(operand -> operands.add(rewrite(operand)));
            Operation operation = expr.operation();
            if (operation instanceof Evaluate call) {
                operands.add(sort.key());
                operation = new Evaluate(
                        call.function(), call.kernel().unordered(sort).orElseThrow(), call.window());
            }
            result = new BoundExpr(operation, operands, expr.type());
            done.put(expr, result);
        }
        return result;
    }
}
