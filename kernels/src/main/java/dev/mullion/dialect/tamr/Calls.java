package dev.mullion.dialect.tamr;

import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.WindowSpec;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tamr's window and aggregating functions, on the one window and frame of a statement. */
record Calls(WindowSpec window, @Nullable FrameSpec frame) {
    private static final List<String> RANKS = List.of("row_number", "rank", "dense_rank");
    private static final List<String> SHIFTS = List.of("lag", "lead");
    private static final List<String> AGGREGATES = List.of(
            "sum",
            "avg",
            "mean",
            "min",
            "max",
            "first",
            "last",
            "mode",
            "count",
            "count_distinct",
            "longest",
            "shortest",
            "collect_list",
            "collect_set",
            "stddev",
            "stddev_samp",
            "stddev_pop",
            "variance",
            "variance_samp",
            "variance_pop",
            "var_samp",
            "var_pop");

    static final List<String> NAMES =
            Stream.of(RANKS, SHIFTS, AGGREGATES).flatMap(List::stream).toList();

    Node translate(String function, List<Typed> arguments) {
        if (AGGREGATES.contains(function)) {
            Typed.expectCount(function, arguments, 1);
            Node result = new Node.Over(aggregate(function, arguments.get(0)), window, frame);
            return function.startsWith("collect_") ? Nodes.orEmptyList(result) : result;
        }
        if (window.sortKeys().isEmpty()) {
            throw new RequestException(function + " needs an ORDER BY");
        }
        if (frame != null) {
            throw new RequestException(
                    function + " cannot stand in a statement with a frame clause; give it a statement of its own");
        }
        Typed.expectCount(function, arguments, RANKS.contains(function) ? 0 : 2);
        return RANKS.contains(function)
                ? new Node.Cast(CallSpec.of(function).over(window), "integer", false)
                : CallSpec.of(function, arguments.get(0).node(), offset(function, arguments.get(1)))
                        .over(window);
    }

    private static Node offset(String function, Typed written) {
        long offset = TamrExpressions.wholeNumber(written.node()).orElse(0);
        if (offset < 1) {
            throw new RequestException(function + " needs a constant whole number of at least 1 as its offset");
        }
        return Nodes.literal(offset);
    }

    private static CallSpec aggregate(String function, Typed argument) {
        Node value = argument.node();
        return switch (function) {
            case "sum" -> {
                CallSpec sum = CallSpec.of(function, argument.number(function));
                yield argument.family() == Family.INTEGER ? sum : sum.asFloat64();
            }
            case "min", "max" ->
                CallSpec.of(
                        function,
                        argument.as(
                                family -> family.isScalar() && family != Family.BOOLEAN,
                                function,
                                "a number or a string"));
            case "first", "last", "count" -> CallSpec.of(function, value);
            case "count_distinct" ->
                CallSpec.of("count", Nodes.apply("list_key", value)).distinct();
            case "mode" ->
                argument.family() == Family.TEXT
                        ? CallSpec.of(function, value).filter(isFilled(value))
                        : CallSpec.of(function, value);
            case "longest", "shortest" -> {
                Node length = Nodes.apply("length", argument.as(Family.TEXT::equals, function, "a string"));
                yield CallSpec.of(function.equals("longest") ? "arg_max" : "arg_min", value, length)
                        .filter(isFilled(value));
            }
            case "collect_list" -> CallSpec.of("list", value).filter(Nodes.isPresent(value));
            case "collect_set" ->
                CallSpec.of("list", value).filter(Nodes.isPresent(value)).distinct();
            default -> CallSpec.of(function.replace("variance_", "var_"), argument.number(function));
        };
    }

    private static Node isFilled(Node text) {
        return Nodes.apply("not", Nodes.apply("is_blank", text));
    }
}
