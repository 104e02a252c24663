package dev.mullion.dialect.vega;

import static dev.mullion.dialect.common.Nodes.apply;
import static dev.mullion.dialect.common.Nodes.literal;

import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Node;
import java.io.Serializable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The value of an expression, and JavaScript's conversions of it. None of those is ever null.
 *
 * @param node what a column would hold
 * @param exactNumber the value as a number, where the column's type loses that: as for text or a number, row by row
 * @param exactTruth likewise, the value as a condition
 */
record Operand(
        Node node,
        Family family,
        boolean isNullable,
        @Nullable Node exactNumber,
        @Nullable Node exactTruth) {
    static final Node ZERO = literal(0.0);
    static final Node NAN = literal(Double.NaN);

    Operand(Node node, Family family, boolean isNullable) {
        this(node, family, isNullable, null, null);
    }

    static Operand ofConstant(@Nullable Serializable value) {
        Family family = value == null
                ? Family.NULL
                : value instanceof Boolean ? Family.BOOLEAN : value instanceof String ? Family.TEXT : Family.FLOAT;
        return new Operand(new Node.Literal(value), family, value == null);
    }

    static Operand ofNumber(Node float64) {
        return new Operand(float64, Family.FLOAT, false, float64, null);
    }

    static Operand ofTruth(Node condition) {
        return new Operand(condition, Family.BOOLEAN, false);
    }

    static Operand ofText(Node text) {
        return new Operand(text, Family.TEXT, false);
    }

    /** A timestamp, which is null where the milliseconds are no time. */
    static Operand ofTime(Node millis) {
        Node clipped = ecma("timeClip", millis);
        return new Operand(
                apply("epoch_ms", new Node.Cast(clipped, "bigint", true)), Family.MOMENT, true, clipped, null);
    }

    static Node ecma(String function, Node... operands) {
        return new Node.Apply(
                "ecma",
                Stream.concat(Stream.of(literal(function)), Stream.of(operands)).toList());
    }

    Node isNull() {
        return isNullable ? apply("is_null", node) : literal(false);
    }

    /** Null is 0, and a date is its milliseconds. */
    Node number() {
        if (exactNumber != null) {
            return exactNumber;
        }
        return orElse(apply("to_number", family == Family.MOMENT ? apply("epoch_ms", node) : scalar()), ZERO);
    }

    /** As {@link #number}, but text is read as a date. */
    Node millis() {
        return family == Family.TEXT ? orElse(ecma("parseDate", node), ZERO) : number();
    }

    /** As {@link #millis}, but on the clock of a timestamp's own zone. */
    Node localMillis() {
        return family == Family.MOMENT && exactNumber == null
                ? new Operand(new Node.Cast(node, "timestamp", false), family, isNullable).number()
                : millis();
    }

    Node truth() {
        if (exactTruth != null) {
            return exactTruth;
        }
        return switch (family) {
            case BOOLEAN -> orElse(node, literal(false));
            case TEXT -> orElse(apply("<>", node, literal("")), literal(false));
            case BINARY, LIST, OTHER -> Nodes.isPresent(node);
            default -> {
                Node number = number();
                yield apply("and", apply("<>", number, ZERO), apply("not", apply("isnan", number)));
            }
        };
    }

    Node text() {
        return orElse(textOrNull(), literal("null"));
    }

    Node textOrNull() {
        return switch (family) {
            case TEXT -> node;
            case BOOLEAN, INTEGER, NULL -> new Node.Cast(node, "text", false);
            default -> unlessNull(ecma("toString", number()));
        };
    }

    /** The result where this is not null, and null elsewhere. */
    Node unlessNull(Node result) {
        return isNullable ? apply("case", isNull(), Nodes.NULL, result) : result;
    }

    private Node orElse(Node converted, Node ofNull) {
        return isNullable ? apply("coalesce", converted, ofNull) : converted;
    }

    private Node scalar() {
        if (!family.isScalar() || family == Family.BINARY) {
            throw new RequestException("an expression cannot compute with " + family);
        }
        return node;
    }
}
