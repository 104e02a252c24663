package dev.mullion.dialect.sql;

import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Bound;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.SortSpec;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operators, literals and frames of SQL. A subclass says what names and calls mean in its dialect. */
public abstract class ExpressionParser {
    private static final int LONGEST_NUMBER = 400;

    /** Precedences, from the loosest. */
    private static final int OR = 1;

    private static final int AND = 2;
    private static final int NOT = 3;
    static final int IS = 4;
    private static final int COMPARISON = 5;
    static final int CONCAT = 6;
    private static final int SUM = 7;
    static final int PRODUCT = 8;
    static final int POWER = 9;
    static final int ZONE = 10;
    private static final int SIGN = 11;
    static final int POSTFIX = 12;

    protected final Tokens tokens;

    protected ExpressionParser(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Whether a word needs quotes to be a name. */
    protected abstract boolean isReserved(String folded);

    /** Reads a column, a call, or a literal that only the dialect has. */
    protected abstract Node named();

    /** Reads what follows {@code IS [NOT]}. */
    protected Node test(Node operand) {
        if (tokens.accept("distinct", "from")) {
            return Node.Apply.of("is_distinct_from", operand, expression(COMPARISON));
        }
        if (tokens.sees("true") || tokens.sees("false")) {
            return Node.Apply.of(
                    "not",
                    Node.Apply.of(
                            "is_distinct_from",
                            operand,
                            new Node.Literal(tokens.next().is("true"))));
        }
        tokens.expect("null");
        return Node.Apply.of("is_null", operand);
    }

    /** The node of an arithmetic operator or a comparison. */
    protected Node binary(String operator, Node left, Node right) {
        return Node.Apply.of(operator, left, right);
    }

    public Node expression() {
        return expression(OR);
    }

    Node expression(int loosest) {
        tokens.enter();
        Token first = tokens.peek();
        Node left;
        if (tokens.accept("not")) {
            left = first.locate(Node.Apply.of("not", expression(NOT)));
        } else if (first.is("-")
                && tokens.peek(1).type() == Token.Type.NUMBER
                && !tokens.peek(2).is("::")) {
            tokens.next();
            left = first.locate(number(tokens.next(), "-"));
        } else if (tokens.accept("-")) {
            left = first.locate(Node.Apply.of("negate", expression(SIGN)));
        } else {
            left = tokens.accept("+") ? expression(SIGN) : primary();
        }
        for (int precedence = precedence(); precedence >= loosest; precedence = precedence()) {
            left = tokens.peek().locate(infix(left, precedence));
        }
        tokens.leave();
        return left;
    }

    /** That of the operator that comes next, or 0 if none does. */
    int precedence() {
        Token token = tokens.peek();
        if (token.is("not")) {
            return Stream.of("in", "between", "like", "ilike").anyMatch(tokens.peek(1)::is) ? COMPARISON : 0;
        }
        return switch (token.type() == Token.Type.WORD || token.type() == Token.Type.SYMBOL ? token.folded() : "") {
            case "or" -> OR;
            case "and" -> AND;
            case "is" -> IS;
            case "=", "==", "<>", "!=", "<", "<=", ">", ">=", "in", "between", "like", "ilike" -> COMPARISON;
            case "||" -> CONCAT;
            case "+", "-" -> SUM;
            case "*", "/", "%" -> PRODUCT;
            case "::" -> POSTFIX;
            default -> 0;
        };
    }

    Node infix(Node left, int precedence) {
        boolean negated = tokens.accept("not");
        String operator = tokens.next().folded();
        negated |= operator.equals("is") && tokens.accept("not");
        Node node = switch (operator) {
            case "and", "or", "||" -> chain(operator, left, precedence);
            case "is" -> test(left);
            case "::" -> new Node.Cast(left, typeName(), false);
            case "in" -> {
                tokens.expect("(");
                List<Node> operands = tokens.list(this::expression);
                tokens.expect(")");
                operands.add(0, left);
                yield new Node.Apply("in", operands);
            }
            case "between" -> {
                Node low = expression(CONCAT);
                tokens.expect("and");
                yield Node.Apply.of("and", binary(">=", left, low), binary("<=", left, expression(CONCAT)));
            }
            case "like", "ilike" -> like(left, operator.equals("ilike"));
            default ->
                binary(
                        operator.equals("==") ? "=" : operator.equals("!=") ? "<>" : operator,
                        left,
                        expression(precedence + 1));
        };
        return negated ? Node.Apply.of("not", node) : node;
    }

    /** A run of one operator as a single node, which does not count as nesting. */
    private Node chain(String operator, Node first, int precedence) {
        List<Node> operands = new ArrayList<>(List.of(first));
        do {
            operands.add(expression(precedence + 1));
        } while (tokens.accept(operator));
        return new Node.Apply(operator, operands);
    }

    private Node like(Node text, boolean ignoresCase) {
        List<Node> operands = new ArrayList<>(List.of(text, expression(CONCAT)));
        if (ignoresCase) {
            operands.replaceAll(operand -> Node.Apply.of("lower", operand));
        }
        if (tokens.accept("escape")) {
            operands.add(primary());
        }
        return new Node.Apply("like", operands);
    }

    private Node primary() {
        Token token = tokens.peek();
        if (tokens.accept("(")) {
            if (tokens.sees("select")) {
                throw tokens.peek().refusal("a subquery can stand only in FROM or WITH");
            }
            Node inner = expression(OR);
            tokens.expect(")");
            return inner;
        }
        if (token.type() == Token.Type.NUMBER) {
            return token.locate(number(tokens.next(), ""));
        }
        if (token.type() == Token.Type.STRING) {
            return token.locate(new Node.Literal(tokens.next().text()));
        }
        if (tokens.accept("null") || tokens.accept("true") || tokens.accept("false")) {
            return token.locate(new Node.Literal(token.is("null") ? null : token.is("true")));
        }
        return token.locate(tokens.accept("case") ? cases() : named());
    }

    /** A numeral: an integer, an exact decimal, or with an exponent a double. */
    protected Node number(Token token, String sign) {
        String digits = sign + token.text();
        if (digits.length() > LONGEST_NUMBER || token.folded().contains("e")) {
            return new Node.Literal(Double.parseDouble(digits));
        }
        BigDecimal number = new BigDecimal(digits);
        return !digits.contains(".") && number.unscaledValue().bitLength() < Long.SIZE
                ? new Node.Literal(number.longValue())
                : new Node.Literal(number);
    }

    private Node cases() {
        Node subject = tokens.sees("when") ? null : expression();
        List<Node> operands = new ArrayList<>();
        do {
            tokens.expect("when");
            Token first = tokens.peek();
            operands.add(subject == null ? expression() : first.locate(binary("=", subject, expression())));
            tokens.expect("then");
            operands.add(expression());
        } while (tokens.sees("when"));
        operands.add(tokens.accept("else") ? expression() : new Node.Literal(null));
        tokens.expect("end");
        return new Node.Apply("case", operands);
    }

    protected String typeName() {
        if (tokens.peek().type() != Token.Type.WORD) {
            throw tokens.expected("a type");
        }
        StringBuilder name = new StringBuilder(tokens.next().text());
        for (String rest : List.of("precision", "varying", "with time zone", "without time zone")) {
            name.append(tokens.accept(rest.split(" ", -1)) ? " " + rest : "");
        }
        if (tokens.accept("(")) {
            name.append('(')
                    .append(String.join(", ", tokens.list(() -> tokens.next().text())))
                    .append(')');
            tokens.expect(")");
        }
        return name.toString();
    }

    public boolean seesName() {
        Token token = tokens.peek();
        return token.type() == Token.Type.QUOTED_NAME
                || (token.type() == Token.Type.WORD && !isReserved(token.folded()));
    }

    public Token name(String what) {
        if (!seesName()) {
            RequestException error = tokens.expected(what);
            throw tokens.peek().type() != Token.Type.WORD
                    ? error
                    : tokens.peek().refusal(error.reason() + "; a keyword needs double quotes to be a name");
        }
        return tokens.next();
    }

    /** Reads the direction and the place of nulls that may follow a key. */
    public SortSpec sortKey(Node key) {
        boolean descending = !tokens.accept("asc") && tokens.accept("desc");
        boolean nullsFirst = !tokens.accept("nulls", "last") && tokens.accept("nulls", "first");
        return new SortSpec(key, descending, nullsFirst);
    }

    /** Reads a frame, if one comes next. */
    public @Nullable FrameSpec frame() {
        Token first = tokens.peek();
        if (!tokens.accept("rows") && !tokens.accept("range") && !tokens.accept("groups")) {
            return null;
        }
        boolean between = tokens.accept("between");
        Bound start = bound();
        if (between) {
            tokens.expect("and");
        }
        Bound end = between ? bound() : Bound.CURRENT_ROW;
        FrameSpec.Exclusion exclusion = exclusion();
        try {
            return new FrameSpec(FrameSpec.Unit.valueOf(first.text().toUpperCase(Locale.ROOT)), start, end, exclusion);
        } catch (RequestException | IllegalArgumentException e) {
            throw first.refusal(String.valueOf(e.getMessage()));
        }
    }

    private Bound bound() {
        if (tokens.accept("current", "row")) {
            return Bound.CURRENT_ROW;
        }
        Node offset = tokens.accept("unbounded") ? null : expression(CONCAT);
        if (tokens.accept("preceding")) {
            return offset == null ? Bound.UNBOUNDED_PRECEDING : new Bound(Bound.Kind.PRECEDING, offset);
        }
        if (tokens.accept("following")) {
            return offset == null ? Bound.UNBOUNDED_FOLLOWING : new Bound(Bound.Kind.FOLLOWING, offset);
        }
        throw tokens.expected("PRECEDING or FOLLOWING");
    }

    private FrameSpec.Exclusion exclusion() {
        if (!tokens.accept("exclude")) {
            return FrameSpec.Exclusion.NO_OTHERS;
        }
        for (FrameSpec.Exclusion exclusion : FrameSpec.Exclusion.values()) {
            if (tokens.accept(exclusion.name().split("_", -1))) {
                return exclusion;
            }
        }
        throw tokens.expected("CURRENT ROW, GROUP, TIES or NO OTHERS");
    }
}
