package dev.mullion.model;

import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Node.Apply;
import dev.mullion.model.tree.SortSpec;
import java.io.Serializable;

/** A value per row: a column, a constant, a window call, or arithmetic on those. {@link Functions} makes them. */
public interface Expr extends Serializable {
    /** Names this value as a column of the result. */
    default Output as(String name) {
        return new Item.Named(Node.of(this), name, false);
    }

    /** This number or date as a float64. Dates count days, and timestamps seconds, from 1970. */
    default Expr asFloat64() {
        return Apply.of("as_float64", this);
    }

    /** SQL's {@code +}, on numbers or on a time and an interval. Like the other operators, it gives null for a null. */
    default Expr plus(Expr other) {
        return Apply.of("+", this, other);
    }

    /** SQL's {@code -}, on numbers, times and intervals. */
    default Expr minus(Expr other) {
        return Apply.of("-", this, other);
    }

    /** SQL's {@code *}. */
    default Expr times(Expr other) {
        return Apply.of("*", this, other);
    }

    /** A float64 quotient, null where the divisor is zero. */
    default Expr dividedBy(Expr other) {
        return Apply.of("/", this, other);
    }

    /** SQL's {@code =}: null if either side is null, as are all comparisons. */
    default Expr eq(Expr other) {
        return Apply.of("=", this, other);
    }

    /** SQL's {@code <>}. */
    default Expr ne(Expr other) {
        return Apply.of("<>", this, other);
    }

    /** SQL's {@code <}. */
    default Expr lt(Expr other) {
        return Apply.of("<", this, other);
    }

    /** SQL's {@code <=}. */
    default Expr le(Expr other) {
        return Apply.of("<=", this, other);
    }

    /** SQL's {@code >}. */
    default Expr gt(Expr other) {
        return Apply.of(">", this, other);
    }

    /** SQL's {@code >=}. */
    default Expr ge(Expr other) {
        return Apply.of(">=", this, other);
    }

    /** False if either side is false, and otherwise null if either is null. */
    default Expr and(Expr other) {
        return Apply.of("and", this, other);
    }

    /** True if either side is true, and otherwise null if either is null. */
    default Expr or(Expr other) {
        return Apply.of("or", this, other);
    }

    /** The opposite of this condition, and null where it is null. */
    default Expr not() {
        return Apply.of("not", this);
    }

    /** Whether this is null. NaN is not. */
    default Expr isNull() {
        return Apply.of("is_null", this);
    }

    /** Converts to a type given by its SQL name, such as {@code "bigint"} or {@code "decimal(12, 2)"}. */
    default Expr cast(String type) {
        return new Node.Cast(Node.of(this), type, false);
    }

    /** An ascending key, nulls last. */
    default SortKey asc() {
        return new SortSpec(Node.of(this), false, false);
    }

    /** A descending key, nulls last. */
    default SortKey desc() {
        return new SortSpec(Node.of(this), true, false);
    }
}
