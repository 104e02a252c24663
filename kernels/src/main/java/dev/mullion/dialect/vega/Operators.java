package dev.mullion.dialect.vega;

import static dev.mullion.dialect.common.Nodes.apply;
import static dev.mullion.dialect.common.Nodes.literal;

import dev.mullion.dialect.common.Family;
import dev.mullion.model.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** JavaScript's operators, on values whose types are known. */
final class Operators {
    private Operators() {}

    static Operand binary(Operand a, String operator, Operand b) {
        return switch (operator) {
            case "&&" -> logical(a, b, "and", choose(List.of(a.truth()), List.of(b, a)));
            case "||" -> logical(a, b, "or", choose(List.of(a.truth()), List.of(a, b)));
            case "==", "===" -> Operand.ofTruth(equal(a, b, operator.length() == 3));
            case "!=", "!==" -> Operand.ofTruth(apply("not", equal(a, b, operator.length() == 3)));
            case "<", "<=" -> Operand.ofTruth(less(a, operator, b));
            case ">", ">=" -> Operand.ofTruth(less(b, operator.replace('>', '<'), a));
            case "+" -> plus(a, b);
            case "-", "*", "%" -> Operand.ofNumber(apply(operator, a.number(), b.number()));
            default -> Operand.ofNumber(Operand.ecma(operator, a.number(), b.number()));
        };
    }

    private static Operand logical(Operand a, Operand b, String function, Operand chosen) {
        Node truth = apply(function, a.truth(), b.truth());
        return chosen.family() == Family.BOOLEAN && !chosen.isNullable()
                ? Operand.ofTruth(truth)
                : new Operand(chosen.node(), chosen.family(), chosen.isNullable(), chosen.exactNumber(), truth);
    }

    /**
     * The result of the first condition that holds, or else the last result. A column has one type, so results of several
     * become text if one of them is, and otherwise numbers.
     */
    static Operand choose(List<Node> conditions, List<Operand> results) {
        Set<Family> families = results.stream()
                .map(Operand::family)
                .filter(family -> family != Family.NULL)
                .collect(Collectors.toSet());
        boolean isNullable = results.stream().anyMatch(Operand::isNullable);
        Function<Function<Operand, Node>, Node> chosen =
                view -> cases(conditions, results.stream().map(view).toList());
        Node truth = chosen.apply(Operand::truth);
        if (families.stream().anyMatch(family -> !family.isScalar() || family == Family.BINARY)) {
            // Such a value is refused only if it is used as more than a condition.
            Node index = cases(
                    conditions,
                    IntStream.rangeClosed(1, results.size())
                            .mapToObj(k -> literal((long) k))
                            .toList());
            Node picked = new Node.Apply(
                    "choose",
                    Stream.concat(Stream.of(index), results.stream().map(Operand::node))
                            .toList());
            return new Operand(
                    picked, families.equals(Set.of(Family.LIST)) ? Family.LIST : Family.OTHER, true, null, truth);
        }
        if (families.size() <= 1) {
            Family family = families.stream().findFirst().orElse(Family.NULL);
            boolean isLossy =
                    results.stream().anyMatch(result -> result.exactNumber() != null && family != Family.FLOAT);
            return new Operand(
                    chosen.apply(Operand::node),
                    family,
                    isNullable,
                    isLossy ? chosen.apply(Operand::number) : null,
                    truth);
        }
        return families.contains(Family.TEXT)
                ? new Operand(
                        chosen.apply(Operand::textOrNull),
                        Family.TEXT,
                        isNullable,
                        chosen.apply(Operand::number),
                        truth)
                : new Operand(
                        chosen.apply(result -> result.unlessNull(result.number())),
                        Family.FLOAT,
                        isNullable,
                        null,
                        truth);
    }

    static Node cases(List<Node> conditions, List<Node> results) {
        List<Node> operands = new ArrayList<>();
        for (int k = 0; k < conditions.size(); k++) {
            operands.addAll(List.of(conditions.get(k), results.get(k)));
        }
        operands.add(results.get(conditions.size()));
        return new Node.Apply("case", operands);
    }

    /** Joins if either side is text. A null is no text, so without other text it is added as 0. */
    private static Operand plus(Operand a, Operand b) {
        List<Operand> texts =
                Stream.of(a, b).filter(side -> side.family() == Family.TEXT).toList();
        if (texts.isEmpty()) {
            return Operand.ofNumber(apply("+", a.number(), b.number()));
        }
        Node joined = apply("||", a.text(), b.text());
        if (!texts.stream().allMatch(Operand::isNullable)) {
            return Operand.ofText(joined);
        }
        Node adds = new Node.Apply("and", texts.stream().map(Operand::isNull).toList());
        Operand sum = Operand.ofNumber(apply("+", numberBesideText(a), numberBesideText(b)));
        return choose(List.of(adds), List.of(sum, Operand.ofText(joined)));
    }

    private static Node numberBesideText(Operand side) {
        return side.family() == Family.TEXT ? Operand.ZERO : side.number();
    }

    static Node equal(Operand a, Operand b, boolean isStrict) {
        Node bothNull = apply("and", a.isNull(), b.isNull());
        if (a.family() == Family.NULL || b.family() == Family.NULL || (isStrict && !haveOneType(a, b))) {
            return bothNull;
        }
        Node same;
        if (a.family() == Family.TEXT && b.family() == Family.TEXT) {
            same = apply("=", a.node(), b.node());
        } else {
            same = compareNumbers(a, "=", b);
        }
        return a.isNullable() || b.isNullable()
                ? apply("case", apply("or", a.isNull(), b.isNull()), bothNull, same)
                : same;
    }

    private static boolean haveOneType(Operand a, Operand b) {
        boolean hasDate = a.family() == Family.MOMENT || b.family() == Family.MOMENT;
        return (a.family() == Family.BOOLEAN) == (b.family() == Family.BOOLEAN)
                && (hasDate || (a.family() == Family.TEXT) == (b.family() == Family.TEXT));
    }

    /** @param operator {@code <} or {@code <=} */
    static Node less(Operand a, String operator, Operand b) {
        Node ofNumbers = compareNumbers(a, operator, b);
        if (a.family() != Family.TEXT || b.family() != Family.TEXT) {
            return ofNumbers;
        }
        Node ofTexts = apply(operator, codeUnits(a), codeUnits(b));
        return a.isNullable() || b.isNullable() ? apply("coalesce", ofTexts, ofNumbers) : ofTexts;
    }

    /** The cast sheds the order of a dictionary. */
    private static Node codeUnits(Operand text) {
        return apply("utf16_key", new Node.Cast(text.node(), "text", false));
    }

    /** The engine has NaN as the greatest number, so only one on the right can wrongly give true. */
    private static Node compareNumbers(Operand a, String operator, Operand b) {
        Node right = beside(b, a);
        return apply("and", apply(operator, beside(a, b), right), apply("not", apply("isnan", right)));
    }

    /** Text beside a date is read as one: Vega would have had the column as text, unless told to parse it. */
    private static Node beside(Operand own, Operand other) {
        return other.family() == Family.MOMENT ? own.millis() : own.number();
    }
}
