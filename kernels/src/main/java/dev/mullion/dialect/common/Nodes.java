package dev.mullion.dialect.common;

import dev.mullion.model.tree.Node;
import java.io.Serializable;
import java.util.List;

/** Short ways to write the nodes of a translation. */
public final class Nodes {
    public static final Node NULL = new Node.Literal(null);

    private Nodes() {}

    public static Node literal(Serializable value) {
        return new Node.Literal(value);
    }

    public static Node apply(String function, Node... operands) {
        return new Node.Apply(function, List.of(operands));
    }

    public static Node isPresent(Node value) {
        return apply("not", apply("is_null", value));
    }

    /** A list, or an empty one in place of null. */
    public static Node orEmptyList(Node list) {
        return apply(
                "choose", apply("case", apply("is_null", list), literal(2L), literal(1L)), list, apply("list_value"));
    }
}
