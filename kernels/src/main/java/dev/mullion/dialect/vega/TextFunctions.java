package dev.mullion.dialect.vega;

import static dev.mullion.dialect.common.Nodes.apply;
import static dev.mullion.dialect.common.Nodes.literal;

import dev.mullion.dialect.common.Family;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Node;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The functions of text in Vega's expressions. Most read any value as text first, null as {@code "null"}. */
final class TextFunctions {
    private static final double END = Double.POSITIVE_INFINITY;
    private static final Pattern SUBSTITUTION = Pattern.compile("\\$[$&`'<1-9]|\\\\");

    private TextFunctions() {}

    static void define(Library.Definer library) {
        library.define("lower upper", 1, 1, in -> Operand.ofText(apply(in.function(), in.text(0))));
        library.define("trim", 1, 1, in -> text(in, in.text(0)));
        library.define("substring", 1, 3, in -> text(in, in.text(0), in.number(1, 0), in.number(2, END)));
        library.define("slice", 1, 3, in -> ofSequence(in, Family.TEXT, in.number(1, 0), in.number(2, END)));
        library.define("pad", 2, 4, in -> text(in, in.text(0), in.number(1), in.text(2, " "), in.text(3, "right")));
        library.define(
                "truncate", 2, 4, in -> text(in, in.text(0), in.number(1), in.text(2, "right"), in.text(3, "\u2026")));
        library.define("length", 1, 1, TextFunctions::length);
        library.define(
                "indexof",
                2,
                3,
                in -> in.isArray(0) && in.size() == 2
                        ? position(in)
                        : ofSequence(in, Family.FLOAT, in.text(1), in.number(2, 0)));
        library.define("lastindexof", 2, 2, in -> ofSequence(in, Family.FLOAT, in.text(1)));
        library.define("parseFloat", 1, 1, in -> Operand.ofNumber(Operand.ecma("parseFloat", in.text(0))));
        library.define("parseInt", 1, 2, in -> Operand.ofNumber(Operand.ecma("parseInt", in.text(0), in.number(1, 0))));
        library.define(
                "format",
                2,
                2,
                in -> Operand.ofText(apply(
                        "case",
                        in.get(0).isNull(),
                        literal("null"),
                        Operand.ecma("format", in.number(0), literal(in.constantText(1))))));
        library.define("replace", 3, 3, TextFunctions::replace);
        library.define("test", 2, 2, TextFunctions::test);
        library.define("regexp", 1, 2, in -> {
            throw new RequestException("regexp is supported only in test and replace");
        });
        library.define("split", 2, 2, in -> {
            throw new RequestException("split is supported only with a constant index, as in split(datum.x, '-')[0]");
        });
    }

    private static Operand text(Arguments in, Node... operands) {
        return Operand.ofText(Operand.ecma(in.function(), operands));
    }

    /** A function that needs text. On null, where Vega crashes, it gives null. */
    private static Operand ofSequence(Arguments in, Family result, Node... others) {
        Operand text = in.get(0);
        if (text.family() != Family.TEXT && text.family() != Family.NULL) {
            throw in.refusal(0, "text, not " + text.family() + ",");
        }
        Node[] operands =
                Stream.concat(Stream.of(text.node()), Stream.of(others)).toArray(Node[]::new);
        return new Operand(Operand.ecma(in.function(), operands), result, text.isNullable());
    }

    private static Operand length(Arguments in) {
        if (in.isArray(0)) {
            return Operand.ofConstant((double) in.array(0).size());
        }
        return in.get(0).family() == Family.LIST
                ? new Operand(apply("to_number", apply("list_size", in.get(0).node())), Family.FLOAT, true)
                : ofSequence(in, Family.FLOAT);
    }

    private static Operand position(Arguments in) {
        List<Node> matches = in.array(0).stream()
                .map(element -> Operators.equal(in.get(1), element, true))
                .toList();
        List<Node> positions = IntStream.rangeClosed(0, matches.size())
                .mapToObj(k -> literal(k < matches.size() ? k : -1.0))
                .toList();
        return Operand.ofNumber(Operators.cases(matches, positions));
    }

    private static Operand test(Arguments in) {
        Expression.Regex regex = regex(in, 0).orElseGet(() -> new Expression.Regex(in.constantText(0), ""));
        return Operand.ofTruth(apply("regexp_matches", in.text(1), pattern(regex)));
    }

    private static Operand replace(Arguments in) {
        return regex(in, 1)
                .map(regex -> Operand.ofText(apply(
                        "regexp_replace",
                        in.text(0),
                        pattern(regex),
                        literal(rewrite(in.constantText(2))),
                        literal(regex.flags().contains("g") ? "g" : "c"))))
                .orElseGet(() -> text(in, in.text(0), in.text(1), in.text(2)));
    }

    private static Optional<Expression.Regex> regex(Arguments in, int index) {
        if (in.written().get(index) instanceof Expression.Call call
                && call.function().equals("regexp")) {
            Arguments parts = new Arguments("regexp", call.arguments(), in.translation());
            return Optional.of(
                    new Expression.Regex(parts.constantText(0), parts.size() > 1 ? parts.constantText(1) : ""));
        }
        return in.written().get(index) instanceof Expression.Regex regex ? Optional.of(regex) : Optional.empty();
    }

    private static Node pattern(Expression.Regex regex) {
        if (!regex.flags().matches("[gimsu]*")) {
            throw new RequestException("the flags \"" + regex.flags() + "\" are not supported; g, i, m, s and u are");
        }
        String modes = regex.flags().replaceAll("[gu]", "");
        return literal((modes.isEmpty() ? "" : "(?" + modes + ")") + regex.pattern());
    }

    /** A replacement in SQL's notation. */
    private static String rewrite(String replacement) {
        return SUBSTITUTION
                .matcher(replacement)
                .replaceAll(mark -> Matcher.quoteReplacement(
                        switch (mark.group()) {
                            case "$$" -> "$";
                            case "$&" -> "\\0";
                            case "\\" -> "\\\\";
                            case "$`", "$'", "$<" ->
                                throw new RequestException(
                                        mark.group() + " is not supported with a regular expression");
                            default -> "\\" + mark.group().charAt(1);
                        }));
    }
}
