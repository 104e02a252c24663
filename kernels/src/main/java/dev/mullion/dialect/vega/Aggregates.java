package dev.mullion.dialect.vega;

import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Step;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Vega's aggregates. Every number that they compute is a float64.
 *
 * @param rows applies a call to a frame or to a group
 */
record Aggregates(Function<CallSpec, Node> rows, Step.Scope input) {
    Node translate(Op op) {
        // Count and values take only their default name from a field, so it need not exist.
        if (op.field() == null || op.name().text().equals("count")) {
            return real("count");
        }
        if (op.name().text().equals("values")) {
            return Nodes.orEmptyList(call("list", wholeRow()));
        }
        return aggregate(op, op.field().resolve(input));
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
            return Nodes.apply("*", real("avg", number), Operand.NAN);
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
                rows.apply(CallSpec.of("count", Nodes.apply("list_key", value)).distinct()),
                Nodes.apply("least", nulls, Nodes.literal(1.0)));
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
        return rows.apply(CallSpec.of(function, arguments));
    }

    private Node real(String function, Node... arguments) {
        return rows.apply(CallSpec.of(function, arguments).asFloat64());
    }
}
