package dev.mullion.engine.plan;

import dev.mullion.model.tree.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the expressions that are flat to their writer and deep only as a tree: {@code a + b - c + ...}, and in the
 * typed API {@code a.or(b).or(c)} or a {@code when} in the {@code otherwise} of another.
 */
final class Chains {
    private Chains() {}

    /**
     * The links of the chain that ends in a node, from the innermost.
     *
     * @param isBound tells the nodes, without their places, that need no following
     */
    static List<Node> endingIn(Node last, Predicate<Node> isBound) {
        List<Node> links = new ArrayList<>();
        Node link = last;
        for (Node inner = previous(link);
                inner != null && !isBound.test(Node.unlocated(link));
                inner = previous(link)) {
            links.add(link);
            link = inner;
        }
        Collections.reverse(links);
        return links;
    }

    /** The operand that a link continues; null if the node is no link. */
    static @Nullable Node previous(Node link) {
        Node node = Node.unlocated(link);
        if (node instanceof Node.Apply apply && !apply.operands().isEmpty()) {
            return switch (apply.function()) {
                case "+", "-", "*", "/", "//", "%", "add_months", "add_calendar_days", "and", "or", "||", "is_null" ->
                    apply.operands().get(0);
                case "case" -> apply.operands().get(apply.operands().size() - 1);
                default -> null;
            };
        }
        return node instanceof Node.Cast cast ? cast.operand() : null;
    }
}
