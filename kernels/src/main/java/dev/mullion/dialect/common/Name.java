package dev.mullion.dialect.common;

import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Node;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A name in a request, with its place there. */
public record Name(String text, String place) implements Serializable {
    /** The column of exactly this name. */
    public Node column() {
        return locate(new Node.ColumnRef(text, true));
    }

    public Node locate(Node node) {
        return new Node.Located(node, place);
    }

    public RequestException refusal(String reason, @Nullable String code) {
        return new RequestException(reason, place, code);
    }

    @Override
    public String toString() {
        return "\"" + text + "\"";
    }
}
