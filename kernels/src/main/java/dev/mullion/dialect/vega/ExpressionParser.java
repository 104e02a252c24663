package dev.mullion.dialect.vega;

import dev.mullion.dialect.json.Json;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads Vega's expressions: JavaScript without statements, assignments and methods. */
final class ExpressionParser {
    /** From the loosest to the tightest. */
    private static final List<List<String>> OPERATORS = List.of(
            List.of("||"),
            List.of("&&"),
            List.of("|"),
            List.of("^"),
            List.of("&"),
            List.of("==", "!=", "===", "!=="),
            List.of("<", "<=", ">", ">="),
            List.of("<<", ">>", ">>>"),
            List.of("+", "-"),
            List.of("*", "/", "%"));

    private static final Map<String, Double> NUMBERS = Map.ofEntries(
            Map.entry("NaN", Double.NaN),
            Map.entry("E", Math.E),
            Map.entry("PI", Math.PI),
            Map.entry("LN2", Math.log(2)),
            Map.entry("LN10", Math.log(10)),
            Map.entry("LOG2E", 1 / Math.log(2)),
            Map.entry("LOG10E", Math.log10(Math.E)),
            Map.entry("SQRT1_2", Math.sqrt(0.5)),
            Map.entry("SQRT2", Math.sqrt(2)),
            Map.entry("MIN_VALUE", Double.MIN_VALUE),
            Map.entry("MAX_VALUE", Double.MAX_VALUE));

    private static final Pattern SPACE = Pattern.compile("[\\s\\p{Z}]*+");
    private static final Pattern SYMBOL =
            Pattern.compile("[=!]==?|>>>|<<|>>|[<>]=|&&|\\|\\||\\+\\+|--|\\*\\*|.", Pattern.DOTALL);
    private static final Pattern NAME = Pattern.compile("[\\p{L}_$][\\p{L}\\p{N}\\p{M}_$]*+");
    private static final Pattern NUMBER =
            Pattern.compile("0[xX]\\p{XDigit}++|(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");
    private static final Pattern STRING =
            Pattern.compile("'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u\\p{XDigit}{4}|x\\p{XDigit}{2}|.)", Pattern.DOTALL);
    private static final Pattern REGEX =
            Pattern.compile("/(?:[^/\\[\\\\]++|\\\\.|\\[(?:[^]\\\\]++|\\\\.)*+])++/[a-z]*+");

    private final Json source;
    private final String text;
    private final Signals signals;
    private int at;
    private int depth;

    private ExpressionParser(Json source, Signals signals, int depth) {
        this.source = source;
        this.text = source.text();
        this.signals = signals;
        this.depth = depth;
    }

    /** @param depth that of the place where the expression is used */
    static Expression parse(Json source, Signals signals, int depth) {
        if (!source.node().isTextual()) {
            throw source.unexpected("an expression, as a string,");
        }
        ExpressionParser parser = new ExpressionParser(source, signals, depth);
        Expression whole = parser.conditional();
        if (!parser.peek(SYMBOL).isEmpty()) {
            throw parser.unexpected("an operator");
        }
        return whole;
    }

    /** Conditions in each other's last branch are one call, with the arguments of a CASE. */
    private Expression conditional() {
        Limits.checkNesting(++depth);
        List<Expression> parts = new ArrayList<>(List.of(binary(0)));
        while (accept("?")) {
            parts.add(conditional());
            expect(":");
            parts.add(binary(0));
        }
        depth--;
        return parts.size() == 1 ? parts.get(0) : new Expression.Call("?:", parts);
    }

    /** Takes the operators from this level of precedence up. Each is looser than the last, or as loose. */
    private Expression binary(int loosest) {
        List<Expression> operands = new ArrayList<>(List.of(unary()));
        List<String> operators = new ArrayList<>();
        for (int level = levelOf(peek(SYMBOL)); level >= loosest; level = levelOf(peek(SYMBOL))) {
            String operator = take(SYMBOL);
            Limits.checkNesting(++depth);
            Expression right = binary(level + 1);
            depth--;
            Double folded = operators.isEmpty() ? fold(operands.get(0), operator, right) : null;
            if (folded == null) {
                operators.add(operator);
                operands.add(right);
            } else {
                operands.set(0, new Expression.Constant(folded));
            }
        }
        return operators.isEmpty() ? operands.get(0) : new Expression.Chain(operands, operators);
    }

    private static int levelOf(String symbol) {
        return IntStream.range(0, OPERATORS.size())
                .filter(level -> OPERATORS.get(level).contains(symbol))
                .findFirst()
                .orElse(-1);
    }

    /** Arithmetic on constants is done now, because a signal may give a frame, which is needed before any plan. */
    private static @Nullable Double fold(Expression left, String operator, Expression right) {
        if (left instanceof Expression.Constant first
                && first.value() instanceof Double a
                && right instanceof Expression.Constant second
                && second.value() instanceof Double b) {
            return switch (operator) {
                case "+" -> a + b;
                case "-" -> a - b;
                case "*" -> a * b;
                case "/" -> a / b;
                default -> null;
            };
        }
        return null;
    }

    private Expression unary() {
        if (!List.of("-", "+", "!", "~").contains(peek(SYMBOL))) {
            return members();
        }
        String operator = take(SYMBOL);
        Limits.checkNesting(++depth);
        Expression operand = unary();
        depth--;
        return operator.equals("-")
                        && operand instanceof Expression.Constant constant
                        && constant.value() instanceof Double number
                ? new Expression.Constant(-number)
                : Expression.call(operator, operand);
    }

    private Expression members() {
        int outer = depth;
        Expression value = primary();
        for (String key = key(); key != null; key = key()) {
            Limits.checkNesting(++depth);
            if (peek(SYMBOL).equals("(")) {
                throw source.refusal("Vega's expressions have functions, but no methods such as \"" + key + "\"");
            }
            value = member(value, key);
        }
        depth = outer;
        return value;
    }

    private static Expression member(Expression owner, String key) {
        if (owner instanceof Expression.Members members) {
            return Expression.of(members.object().path(key));
        }
        if (owner instanceof Expression.Array array && FieldPath.isPosition(key)) {
            int index = Integer.parseInt(key);
            return index < array.elements().size() ? array.elements().get(index) : new Expression.Constant(null);
        }
        return new Expression.Member(owner, key);
    }

    /** The name after a dot or the constant in brackets, if either comes next. */
    private @Nullable String key() {
        if (accept(".")) {
            if (peek(NAME).isEmpty()) {
                throw unexpected("a name");
            }
            return take(NAME);
        }
        if (!accept("[")) {
            return null;
        }
        Object key = conditional() instanceof Expression.Constant constant ? constant.value() : null;
        expect("]");
        if (key == null) {
            throw source.refusal("a key in brackets must be a constant or a signal");
        }
        return key instanceof Double number && number == number.intValue() ? "" + number.intValue() : key.toString();
    }

    private Expression primary() {
        if (!peek(NUMBER).isEmpty()) {
            String digits = take(NUMBER).toLowerCase(Locale.ROOT);
            return new Expression.Constant(Double.parseDouble(digits.startsWith("0x") ? digits + "p0" : digits));
        } else if (!peek(STRING).isEmpty()) {
            String quoted = take(STRING);
            return new Expression.Constant(ESCAPE.matcher(quoted.substring(1, quoted.length() - 1))
                    .replaceAll(escape -> Matcher.quoteReplacement(unescape(escape.group()))));
        } else if (!peek(REGEX).isEmpty()) {
            String regex = take(REGEX);
            int end = regex.lastIndexOf('/');
            return new Expression.Regex(regex.substring(1, end), regex.substring(end + 1));
        } else if (!peek(NAME).isEmpty()) {
            return named(take(NAME));
        } else if (accept("[")) {
            return new Expression.Array(listUntil("]"));
        } else if (accept("(")) {
            Expression inner = conditional();
            expect(")");
            return inner;
        }
        throw peek(SYMBOL).equals("{") ? source.refusal("an object literal is not supported") : unexpected("a value");
    }

    private static String unescape(String escape) {
        if (escape.length() > 3) {
            return Character.toString(Integer.parseInt(escape.substring(2), 16));
        }
        int control = "0btnvfr".indexOf(escape.charAt(1));
        return control < 0 ? escape.substring(1) : Character.toString(control == 0 ? 0 : '\b' + control - 1);
    }

    private Expression named(String name) {
        if (accept("(")) {
            List<Expression> arguments = listUntil(")");
            Library.check(name, arguments.size(), source);
            return new Expression.Call(name, arguments);
        }
        return switch (name) {
            case "null" -> new Expression.Constant(null);
            case "true", "false" -> new Expression.Constant(name.equals("true"));
            case "datum" -> {
                String column = key();
                if (column == null) {
                    throw source.refusal("datum is supported only with a field, as in datum.x or datum['x']");
                }
                yield new Expression.Column(column);
            }
            default ->
                NUMBERS.containsKey(name)
                        ? new Expression.Constant(NUMBERS.get(name))
                        : signals.named(name, source, depth);
        };
    }

    private List<Expression> listUntil(String closer) {
        List<Expression> elements = new ArrayList<>();
        while (!accept(closer)) {
            elements.add(conditional());
            if (!accept(",")) {
                expect(closer);
                break;
            }
        }
        return elements;
    }

    /** The next token if it is of this kind, or else nothing. */
    private String peek(Pattern kind) {
        Matcher space = SPACE.matcher(text).region(at, text.length());
        at = space.lookingAt() ? space.end() : at;
        Matcher token = kind.matcher(text).region(at, text.length());
        return token.lookingAt() ? token.group() : "";
    }

    private String take(Pattern kind) {
        String token = peek(kind);
        at += token.length();
        return token;
    }

    private boolean accept(String symbol) {
        boolean isNext = peek(SYMBOL).equals(symbol);
        at += isNext ? symbol.length() : 0;
        return isNext;
    }

    private void expect(String symbol) {
        if (!accept(symbol)) {
            throw unexpected("\"" + symbol + "\"");
        }
    }

    private RequestException unexpected(String wanted) {
        String found = peek(NAME).isEmpty() ? peek(SYMBOL) : peek(NAME);
        return source.refusal("expected " + wanted + " but found " + (found.isEmpty() ? "the end" : "\"" + found + "\"")
                + " at character " + (at + 1) + " of the expression");
    }
}
