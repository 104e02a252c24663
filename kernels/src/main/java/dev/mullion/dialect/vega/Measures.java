package dev.mullion.dialect.vega;

import dev.mullion.dialect.common.Nodes;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Step;
import dev.mullion.model.tree.WindowSpec;

/** Vega's operations on the window and frame of one transform. Every number that they compute is a float64. */
record Measures(WindowSpec window, FrameSpec frame, Step.Scope input) {
    private static final FrameSpec PARTITION = FrameSpec.of(FrameSpec.Unit.ROWS, Long.MIN_VALUE, Long.MAX_VALUE);
    private static final Node ONE = Nodes.literal(1.0);

    Node translate(Op op) {
        if (op.isAggregate()) {
            return new Aggregates(call -> call.over(window, frame), input).translate(op);
        }
        // A rank takes only its default name from a field, so that need not exist.
        return op.isRank() || op.field() == null
                ? rank(op)
                : pick(op, op.field().resolve(input).node());
    }

    private Node rank(Op op) {
        return switch (op.name().text()) {
            case "percent_rank" -> {
                Node others = Nodes.apply("-", CallSpec.of("count").over(window, PARTITION), ONE);
                yield Nodes.apply(
                        "coalesce", Nodes.apply("/", Nodes.apply("-", position("rank"), ONE), others), Operand.NAN);
            }
            case "cume_dist" -> cumeDist();
            case "ntile" -> Nodes.apply("ceil", Nodes.apply("*", Nodes.literal(op.parameter()), cumeDist()));
            default -> position(op.name().text());
        };
    }

    /** Without a sort, no two rows are peers. */
    private Node position(String function) {
        return real(window.sortKeys().isEmpty() ? "row_number" : function);
    }

    private Node cumeDist() {
        return window.sortKeys().isEmpty()
                ? Nodes.apply("/", real("row_number"), CallSpec.of("count").over(window, PARTITION))
                : real("cume_dist");
    }

    private Node pick(Op op, Node value) {
        return switch (op.name().text()) {
            case "prev_value" -> call("fill_forward", value);
            case "next_value" -> call("fill_backward", value);
            case "first_value", "last_value" -> call(op.name().text(), value);
            default -> call(op.name().text(), value, Nodes.literal((long) op.parameter()));
        };
    }

    private Node call(String function, Node... arguments) {
        return CallSpec.of(function, arguments).over(window, frame);
    }

    private Node real(String function, Node... arguments) {
        return CallSpec.of(function, arguments).asFloat64().over(window, frame);
    }
}
