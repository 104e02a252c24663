package dev.mullion.dialect.tamr;

import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Limits;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns Tamr's expressions into the model's from the leaves up, since their meaning depends on their operands' types.
 */
final class Translator {
    static final List<String> FUNCTIONS = Stream.concat(
                    Calls.NAMES.stream(),
                    Stream.of("to_int", "to_long", "to_double", "to_string", "coalesce", "pmod", "array"))
            .toList();

    private static final Set<String> OPERATORS = Set.of("+", "-", "*", "/", "%");

    private final Step.Scope input;
    private final @Nullable Calls calls;
    private final IdentityHashMap<Node, Typed> done = new IdentityHashMap<>();
    private boolean isInsideCall;
    private int depth;

    /** @param calls null where window calls cannot stand */
    Translator(Step.Scope input, @Nullable Calls calls) {
        this.input = input;
        this.calls = calls;
    }

    Typed translate(Node written) {
        Typed known = done.get(written);
        if (known == null) {
            translateChainBelow(written);
            known = written instanceof Node.Located located ? translate(located) : typed(translateNew(written));
            done.put(written, known);
        }
        return known;
    }

    /** Takes the left operands of {@code a + b - c ...} from the innermost, so that a flat sum is no deep recursion. */
    private void translateChainBelow(Node written) {
        Deque<Node> below = new ArrayDeque<>();
        Node link = written;
        while (Node.unlocated(link) instanceof Node.Apply apply
                && OPERATORS.contains(apply.function())
                && !done.containsKey(apply.operands().get(0))) {
            link = apply.operands().get(0);
            below.push(link);
        }
        below.forEach(this::translate);
    }

    private Typed translate(Node.Located located) {
        try {
            Typed inner = translate(located.node());
            return new Typed(new Node.Located(inner.node(), located.place()), inner.field());
        } catch (RequestException e) {
            throw e.place().isPresent() ? e : new RequestException(e.reason(), located.place(), null);
        }
    }

    private Typed typed(Node node) {
        return new Typed(node, input.typeOf(node));
    }

    private Node translateNew(Node written) {
        if (written instanceof Node.Cast && TamrExpressions.wholeNumber(written).isEmpty()) {
            throw new RequestException("there is no :: in Tamr; convert with to_int, to_long, to_double or to_string");
        }
        if (!(written instanceof Node.Apply apply)) {
            return written;
        }
        String function = apply.function();
        if (!Calls.NAMES.contains(function)) {
            return scalar(function, operands(apply));
        }
        if (calls == null || isInsideCall) {
            throw new RequestException(function + " cannot be nested in "
                    + (isInsideCall ? "another window or aggregating function" : "a sort key")
                    + "; compute it in an earlier statement");
        }
        isInsideCall = true;
        List<Typed> arguments = operands(apply);
        isInsideCall = false;
        return calls.translate(function, arguments);
    }

    private List<Typed> operands(Node.Apply apply) {
        Limits.checkNesting(depth++);
        List<Typed> operands = new ArrayList<>();
        for (Node operand : apply.operands()) {
            operands.add(translate(operand));
        }
        depth--;
        return operands;
    }

    private Node scalar(String function, List<Typed> operands) {
        return switch (function) {
            case "+", "-", "*", "/", "%", "negate" -> arithmetic(function, operands);
            case "pmod" -> pmod(operands);
            case "<", "<=", ">", ">=" -> {
                operands.forEach(operand -> operand.as(
                        family -> family.isNumber() || family == Family.MOMENT || family == Family.CLOCK,
                        '"' + function + '"',
                        "a number"));
                yield new Node.Apply(function, nodes(operands));
            }
            case "=", "<>" -> equality(function, operands);
            case "to_int", "to_long", "to_double", "to_string" -> {
                Typed.expectCount(function, operands, 1);
                yield convert(operands.get(0), function.substring("to_".length()));
            }
            case "array" -> new Node.Apply("list_value", widened(operands));
            case "coalesce" -> hasList(operands) ? firstList(operands) : new Node.Apply(function, widened(operands));
            case "case" -> cases(operands);
            default -> new Node.Apply(function, nodes(operands));
        };
    }

    /** The engine computes in longs, so an integer's overflow shows when the result is narrowed again. */
    private static Node arithmetic(String operator, List<Typed> operands) {
        String shown = operator.equals("negate") ? "\"-\"" : '"' + operator + '"';
        Node result = new Node.Apply(
                operator,
                operands.stream().map(operand -> operand.number(shown)).toList());
        if (operator.equals("%") && operands.stream().anyMatch(operand -> operand.family() == Family.FLOAT)) {
            return Nodes.apply(
                    "case", Nodes.apply("<>", operands.get(1).node(), Nodes.literal(0L)), result, Nodes.NULL);
        }
        return !operator.equals("/") && areInts(operands) ? new Node.Cast(result, "integer", false) : result;
    }

    /** {@code (x % n + n) % n}, without the overflow that its sum could have. */
    private Node pmod(List<Typed> operands) {
        Typed.expectCount("pmod", operands, 2);
        operands.forEach(operand -> operand.number("pmod"));
        Node rest = arithmetic("%", operands);
        Node divisor = operands.get(1).node();
        Node signsDiffer = Nodes.apply(
                "<", Nodes.apply("*", Nodes.apply("sign", rest), Nodes.apply("sign", divisor)), Nodes.literal(0L));
        return Nodes.apply("case", signsDiffer, arithmetic("+", List.of(typed(rest), operands.get(1))), rest);
    }

    private static Node equality(String operator, List<Typed> operands) {
        if (!hasList(operands)) {
            return new Node.Apply(operator, nodes(operands));
        }
        operands.forEach(operand -> operand.as(Family.LIST::equals, "a comparison with an array", "another array"));
        List<Family> elements = operands.stream()
                .flatMap(list -> list.field().getChildren().stream())
                .map(Family::of)
                .filter(family -> family != Family.NULL)
                .distinct()
                .toList();
        if (elements.size() > 1) {
            throw new RequestException(
                    "cannot compare arrays whose elements are " + elements.get(0) + " and " + elements.get(1));
        }
        return new Node.Apply(
                operator,
                operands.stream()
                        .map(list -> Nodes.apply("list_key", list.node()))
                        .toList());
    }

    /** A fraction is cut towards zero, and an array of one element converts as that element. */
    private Node convert(Typed value, String type) {
        Node node = value.node();
        if (value.family() == Family.LIST) {
            Node isSingle = Nodes.apply("=", Nodes.apply("list_size", node), Nodes.literal(1L));
            return Nodes.apply(
                    "case",
                    isSingle,
                    convert(typed(Nodes.apply("list_extract", node, Nodes.literal(1L))), type),
                    Nodes.NULL);
        }
        boolean toWhole = type.equals("int") || type.equals("long");
        if (toWhole && value.family() == Family.TEXT) {
            node = Nodes.apply("trunc", new Node.Cast(node, "decimal(38, 18)", true));
        } else if (toWhole && (value.family() == Family.FLOAT || value.family() == Family.DECIMAL)) {
            node = Nodes.apply("trunc", node);
        }
        return new Node.Cast(node, type, true);
    }

    private static Node cases(List<Typed> operands) {
        int last = operands.size() - 1;
        List<Integer> places = IntStream.rangeClosed(0, last)
                .filter(k -> k % 2 == 1 || k == last)
                .boxed()
                .toList();
        List<Typed> results = places.stream().map(operands::get).toList();
        List<Node> branches = hasList(results) ? positions(results.size()) : widened(results);
        List<Node> nodes = new ArrayList<>(nodes(operands));
        IntStream.range(0, places.size()).forEach(k -> nodes.set(places.get(k), branches.get(k)));
        Node chosen = new Node.Apply("case", nodes);
        return hasList(results) ? choose(chosen, results) : chosen;
    }

    private static Node firstList(List<Typed> lists) {
        List<Node> positions = positions(lists.size());
        List<Node> ifPresent = IntStream.range(0, lists.size())
                .mapToObj(k -> Nodes.apply("case", Nodes.isPresent(lists.get(k).node()), positions.get(k), Nodes.NULL))
                .toList();
        return choose(new Node.Apply("coalesce", ifPresent), lists);
    }

    private static List<Node> positions(int count) {
        return LongStream.rangeClosed(1, count).mapToObj(Nodes::literal).toList();
    }

    private static Node choose(Node position, List<Typed> lists) {
        return new Node.Apply(
                "choose",
                Stream.concat(Stream.of(position), lists.stream().map(Typed::node))
                        .toList());
    }

    /** Numbers as the widest of integer, long and double among them. The engine would narrow a constant to fit. */
    private static List<Node> widened(List<Typed> values) {
        Set<Family> families = values.stream()
                .map(Typed::family)
                .filter(family -> family != Family.NULL)
                .collect(Collectors.toSet());
        if (families.isEmpty() || !EnumSet.of(Family.INTEGER, Family.FLOAT).containsAll(families)) {
            return nodes(values);
        }
        String type = families.contains(Family.FLOAT) ? "double" : areInts(values) ? "integer" : "long";
        return values.stream()
                .<Node>map(value -> new Node.Cast(value.node(), type, false))
                .toList();
    }

    private static boolean areInts(List<Typed> values) {
        return values.stream().allMatch(value -> value.isInt() || value.family() == Family.NULL);
    }

    private static boolean hasList(List<Typed> values) {
        return values.stream().anyMatch(value -> value.family() == Family.LIST);
    }

    private static List<Node> nodes(List<Typed> values) {
        return values.stream().map(Typed::node).toList();
    }
}
