package dev.mullion.model.tree;

import dev.mullion.model.Expr;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression whose names are not yet resolved. One node may be the operand of several others. */
public sealed interface Node extends Expr {
    static Node of(Expr expr) {
        return (Node) Objects.requireNonNull(expr);
    }

    /** The node itself, without its place. */
    static Node unlocated(Node node) {
        return node instanceof Located located ? unlocated(located.node) : node;
    }

    /**
     * An input column or, failing that, an earlier output.
     *
     * @param exact false lets the name match the one column that differs from it only in case
     */
    record ColumnRef(String name, boolean exact) implements Node {}

    /** An output by its position from 1, as in {@code ORDER BY 2}. */
    record Ordinal(long position) implements Node {}

    /**
     * A constant: null, or a {@code Boolean}, {@code Long}, {@code BigDecimal}, {@code Double}, {@code String}, {@code
     * LocalDate}, {@code LocalTime}, {@code LocalDateTime}, {@code Instant} or {@link Interval}.
     */
    record Literal(@Nullable Serializable value) implements Node {}

    /**
     * An element-wise function or operator, by its lower-case name. Operators are {@code + - * / % = <> < <= > >=},
     * {@code negate}, {@code not}, {@code is_null}, {@code is_distinct_from} and {@code like}; and, with any number of
     * operands, {@code and}, {@code or}, {@code in(x, choice, ...)} and {@code case(when, then, ..., else)}.
     */
    record Apply(String function, List<Node> operands) implements Node {
        public Apply {
            operands = List.copyOf(operands);
        }

        public static Apply of(String function, Expr... operands) {
            return new Apply(function, Stream.of(operands).map(Node::of).toList());
        }
    }

    /**
     * A conversion.
     *
     * @param type a SQL type name, such as {@code double precision} or {@code decimal(12, 2)}
     * @param orNull true gives null, not an error, for a value that cannot be converted
     */
    record Cast(Node operand, String type, boolean orNull) implements Node {}

    /** A window call; without a frame it has the default one. */
    record Over(CallSpec call, WindowSpec window, @Nullable FrameSpec frame) implements Node {}

    /**
     * An aggregate of a group's rows. One that {@linkplain CallSpec#isPlain is plain} may be an {@link Apply} instead, as
     * a parser cannot tell it from an element-wise function.
     */
    record Aggregated(CallSpec call) implements Node {}

    /** A node with its place in the request's text, which errors in it will name. */
    record Located(Node node, String place) implements Node {}
}
