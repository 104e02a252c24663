package dev.mullion.dialect.vega;

import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Step;
import dev.mullion.model.tree.WindowSpec;
import java.util.stream.Stream;

/** Vega's operations on the window and frame of one transform. Every number that they compute is a float64. */
record Measures(WindowSpec window, FrameSpec frame, Step.Scope input) {
    private static final FrameSpec PARTITION = FrameSpec.of(FrameSpec.Unit.ROWS, Long.MIN_VALUE, Long.MAX_VALUE);
    private static final Node NAN = Nodes.literal(Double.NaN);
    private static final Node ONE = Nodes.literal(1.0);

    Node translate(Op op) {
        // Ranks, count and values take only their default name from a field, so it need not exist.
        if (op.isRank()) {
            return rank(op);
        }
        if (op.field() == null || op.name().text().equals("count")) {
            return real("count");
        }
        if (op.name().text().equals("values")) {
            return Nodes.orEmptyList(call("list", wholeRow()));
        }
        Value value = op.field().resolve(input);
        return op.isAggregate() ? aggregate(op, value) : pick(op, value.node());
    }

    private Node rank(Op op) {
        return switch (op.name().text()) {
            case "percent_rank" -> {
                Node others = Nodes.apply("-", CallSpec.of("count").over(window, PARTITION), ONE);
                yield Nodes.apply("coalesce", Nodes.apply("/", Nodes.apply("-", position("rank"), ONE), others), NAN);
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

    private Node aggregate(Op op, Value value) {
        return switch (op.name().text()) {
            case "valid" -> real("count", value.valid());
            case "missing" -> Nodes.apply("-", real("count"), real("count", value.present()));
            case "distinct" -> distinct(value.identity());
            case "min", "max" ->
                value.family() == Family.TEXT
                        ? extreme(op, value.node(), value)
                        : call(op.name().text(), value.valid());
            case "argmin", "argmax" -> extreme(op, wholeRow(), value);
            default -> statistic(op, value.number());
        };
    }

    private Node statistic(Op op, Node number) {
        return switch (op.name().text()) {
            case "mean", "average" -> real("avg", number);
            case "variancep" -> real("var_pop", number);
            case "stdev" -> real("stddev_samp", number);
            case "stdevp" -> real("stddev_pop", number);
            case "stderr" -> real("sem", number);
            case "q1" -> quartile(number, 0.25);
            case "median" -> quartile(number, 0.5);
            case "q3" -> quartile(number, 0.75);
            case "ci0" -> real("bootstrap_avg", Nodes.apply("nan_to_null", number), Nodes.literal(0.025));
            case "ci1" -> real("bootstrap_avg", Nodes.apply("nan_to_null", number), Nodes.literal(0.975));
            case "exponential", "exponentialb" -> exponential(op, number);
            default -> real(op.name().text(), number);
        };
    }

    private Node quartile(Node number, double fraction) {
        return real("quantile_cont", Nodes.apply("nan_to_null", number), Nodes.literal(fraction));
    }

    private Node exponential(Op op, Node number) {
        double rate = op.parameter();
        boolean isNormalised = op.name().text().equals("exponential");
        if (Double.isNaN(rate) || (isNormalised && (rate == 0 || rate == 1))) {
            return Nodes.apply("*", real("avg", number), NAN);
        }
        return isNormalised
                ? real("decayed_avg", number, Nodes.literal(rate))
                : Nodes.apply("*", real("decayed_sum", number, Nodes.literal(rate)), Nodes.literal(1 - rate));
    }

    /** Null counts as one value. */
    private Node distinct(Node value) {
        Node nulls = Nodes.apply("-", real("count"), real("count", value));
        return Nodes.apply(
                "+",
                CallSpec.of("count", Nodes.apply("list_key", value)).distinct().over(window, frame),
                Nodes.apply("least", nulls, ONE));
    }

    private Node extreme(Op op, Node picked, Value key) {
        return call(
                op.name().text().endsWith("min") ? "arg_min" : "arg_max",
                picked,
                Nodes.apply("utf16_key", key.valid()));
    }

    private Node wholeRow() {
        return new Node.Apply(
                "named_struct",
                input.names().stream()
                        .flatMap(name -> Stream.of(Nodes.literal(name), new Node.ColumnRef(name, true)))
                        .toList());
    }

    private Node call(String function, Node... arguments) {
        return CallSpec.of(function, arguments).over(window, frame);
    }

    private Node real(String function, Node... arguments) {
        return CallSpec.of(function, arguments).asFloat64().over(window, frame);
    }
}
