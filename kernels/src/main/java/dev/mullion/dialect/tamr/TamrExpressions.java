package dev.mullion.dialect.tamr;

import dev.mullion.dialect.common.Nodes;
import dev.mullion.dialect.sql.ExpressionParser;
import dev.mullion.dialect.sql.Token;
import dev.mullion.dialect.sql.Tokens;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Spelling;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** Tamr's names, calls and literals. Calls keep Tamr's names until a {@link Translator} knows their types. */
final class TamrExpressions extends ExpressionParser {
    private static final Set<String> RESERVED = Set.of(
            "and", "as", "asc", "between", "by", "case", "desc", "else", "end", "is", "not", "null", "nulls", "or",
            "order", "range", "rows", "then", "when", "window");

    TamrExpressions(Tokens tokens) {
        super(tokens);
    }

    @Override
    protected boolean isReserved(String folded) {
        return RESERVED.contains(folded);
    }

    @Override
    protected Node named() {
        Token name = name("an expression");
        if (name.type() != Token.Type.WORD || !tokens.accept("(")) {
            return new Node.ColumnRef(name.text(), true);
        }
        if (!Translator.FUNCTIONS.contains(name.folded())) {
            throw name.refusal(
                    "unknown function \"" + name.text() + "\"" + Spelling.hint(name.folded(), Translator.FUNCTIONS));
        }
        List<Node> arguments = tokens.sees(")") ? List.of() : tokens.list(this::expression);
        tokens.expect(")");
        if (tokens.sees("over", "(")) {
            throw tokens.peek().refusal("there is no OVER in Tamr; the statement's BY and ORDER BY serve every call");
        }
        return new Node.Apply(name.folded(), arguments);
    }

    @Override
    protected Node test(Node operand) {
        if (tokens.accept("empty")) {
            return Nodes.apply("is_blank", operand);
        }
        if (!tokens.accept("null")) {
            throw tokens.expected("NULL or EMPTY");
        }
        return Nodes.apply("is_null", operand);
    }

    /** {@code 1} is an integer, {@code 1L} a long and {@code 1.0} a double. */
    @Override
    protected Node number(Token token, String sign) {
        if (!token.text().chars().allMatch(Character::isDigit)) {
            return Nodes.literal(Double.parseDouble(sign + token.text()));
        }
        boolean isLong = tokens.peek().start() == token.end() && tokens.accept("l");
        try {
            long value = Long.parseLong(sign + token.text());
            return new Node.Cast(Nodes.literal(value), isLong || value != (int) value ? "long" : "integer", false);
        } catch (NumberFormatException e) {
            throw token.refusal("this number does not fit a long; add .0 to make it a double");
        }
    }

    /** The value of a node that {@link #number} made of a whole number; nothing for any other. */
    static OptionalLong wholeNumber(Node node) {
        return Node.unlocated(node) instanceof Node.Cast cast
                        && cast.operand() instanceof Node.Literal literal
                        && literal.value() instanceof Long value
                ? OptionalLong.of(value)
                : OptionalLong.empty();
    }
}
