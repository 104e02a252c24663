package dev.mullion.dialect.vega;

import static dev.mullion.dialect.common.Nodes.apply;
import static dev.mullion.dialect.common.Nodes.literal;

import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Step;
import dev.mullion.model.tree.WindowSpec;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Puts numbers in bins of one round width, and adds the ends of each row's bin.
 *
 * @param width NaN to choose one that makes at most {@code mostBins}
 * @param extent the least and greatest value to cover; empty for those of the column
 * @param isNice whether the first bin starts at a multiple of the width
 */
record Bin(FieldPath field, double mostBins, double width, List<Double> extent, boolean isNice, List<String> as)
        implements Transform {
    private static final Node LN_10 = literal(Math.log(10));

    /** Keeps a value on the edge of a bin from being rounded into the one below. */
    private static final Node TOLERANCE = literal(1e-14);

    /** @param option gives a parameter by its name */
    static Bin read(FieldPath field, Function<String, Json> option, double usualBins, List<String> as) {
        for (String other : List.of("anchor", "base", "binned", "divide", "minstep", "span", "steps")) {
            if (!option.apply(other).isAbsent()) {
                throw option.apply(other).refusal("the option \"" + other + "\" of bin is not supported");
            }
        }
        Json extent = option.apply("extent");
        return new Bin(
                field,
                positive(option.apply("maxbins"), usualBins),
                positive(option.apply("step"), Double.NaN),
                extent.isAbsent()
                        ? List.of()
                        : List.of(extent.at(0).number(), extent.at(1).number()),
                option.apply("nice").isAbsent() || option.apply("nice").flag(),
                as);
    }

    private static double positive(Json value, double absent) {
        if (!value.isAbsent() && !(value.number() > 0)) {
            throw value.unexpected("a number greater than zero");
        }
        return value.isAbsent() ? absent : value.number();
    }

    @Override
    public List<Step> resolve(Step.Scope input) {
        Node value = Translation.of(
                Expression.call("toNumber", field.expression()),
                Operand::node,
                input,
                field.written().place());
        Node low = extent.isEmpty() ? overAll("min", value) : literal(extent.get(0));
        Node high = extent.isEmpty() ? overAll("max", value) : literal(extent.get(1));
        Node step = Double.isNaN(width) ? roundWidth(low, high) : literal(width);
        Node start = isNice ? multipleBelow(low, step) : low;
        Node last = isNice ? apply("*", apply("ceil", apply("/", high, step)), step) : high;
        Node covered = apply("-", apply("case", apply("=", last, start), apply("+", start, step), last), start);
        Node stop = apply("+", start, apply("*", apply("ceil", apply("/", covered, step)), step));

        // The greatest value belongs to the last bin.
        Node inside = Operand.ecma("max", start, Operand.ecma("min", value, apply("-", stop, step)));
        Node index = apply("floor", apply("+", TOLERANCE, apply("/", apply("-", inside, start), step)));
        Node from = apply(
                "case",
                apply("isnan", value),
                value,
                apply("<", value, start),
                literal(Double.NEGATIVE_INFINITY),
                apply(">", value, stop),
                literal(Double.POSITIVE_INFINITY),
                apply("+", start, apply("*", step, index)));
        Node to = apply(
                "+", start, apply("*", step, apply("+", literal(1.0), apply("/", apply("-", from, start), step))));
        return List.of(Step.Select.adding(IntStream.range(0, as.size())
                .mapToObj(end -> new Item.Named(end == 0 ? from : to, as.get(end), true))
                .toList()));
    }

    private static Node overAll(String function, Node value) {
        return CallSpec.of(function, apply("nan_to_null", value)).over(new WindowSpec(List.of(), List.of()));
    }

    /** A power of ten that makes few enough bins, divided by 5 and then by 2 as far as they stay few enough. */
    private Node roundWidth(Node low, Node high) {
        Node span = apply(
                "coalesce",
                apply("nullif", apply("-", high, low), Operand.ZERO),
                apply("nullif", apply("abs", low), Operand.ZERO),
                literal(1.0));
        Node magnitude = Operand.ecma("round", apply("/", apply("ln", span), LN_10));
        Node step = apply(
                "pow", literal(10.0), apply("-", magnitude, literal(Math.ceil(Math.log(mostBins) / Math.log(10)))));
        // That guess is at most two powers too small.
        for (int tries = 0; tries < 2; tries++) {
            step = apply(
                    "case",
                    apply(">", apply("ceil", apply("/", span, step)), literal(mostBins)),
                    apply("*", step, literal(10.0)),
                    step);
        }
        for (double divisor : List.of(5.0, 2.0)) {
            Node finer = apply("/", step, literal(divisor));
            step = apply("case", apply("<=", apply("/", span, finer), literal(mostBins)), finer, step);
        }
        return step;
    }

    private static Node multipleBelow(Node low, Node step) {
        Node nearest = apply("*", apply("floor", apply("+", apply("/", low, step), literal(1e-9))), step);
        return apply("case", apply("<", low, nearest), apply("-", nearest, step), nearest);
    }
}
