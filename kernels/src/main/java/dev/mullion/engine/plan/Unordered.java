package dev.mullion.engine.plan;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.order.KeyEncoder;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Frees a stage of its sort, where every call has an {@linkplain Kernel#unordered unordered} twin. */
public final class Unordered {
    private Unordered() {}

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
        return Optional.of(new Stage.Windowed(
                new WindowOrder(stage.window().partition(), List.of()),
                CallRewriter.rewrite(
                        stage.assignments(),
                        (call, expr) -> new BoundExpr(
                                call.with(call.kernel().unordered(sort).orElseThrow()),
                                Stream.concat(expr.operands().stream(), Stream.of(column))
                                        .toList(),
                                expr.type()))));
    }
}
