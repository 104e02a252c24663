package dev.mullion.dialect.sql;

import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Node;
import java.util.Locale;

/**
 * A word, number, string or symbol of a request.
 *
 * @param text without quotes and escapes
 * @param start where it starts in the request
 */
public record Token(Type type, String text, int start, int end, int line, int column) {
    /** The kinds of token. */
    public enum Type {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        /** A name after a dollar sign. */
        PARAMETER,
        SYMBOL,
        END
    }

    /** Whether this is the keyword, in any case, or the symbol. */
    public boolean is(String expected) {
        return (type == Type.WORD || type == Type.SYMBOL) && text.equalsIgnoreCase(expected);
    }

    public String folded() {
        return text.toLowerCase(Locale.ROOT);
    }

    public String place() {
        return "line " + line + ", column " + column;
    }

    public RequestException refusal(String reason) {
        return new RequestException(reason, place(), null);
    }

    /** The node, with this token as its place. */
    public Node locate(Node node) {
        return new Node.Located(node, place());
    }
}
