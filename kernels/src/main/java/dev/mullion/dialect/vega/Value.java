package dev.mullion.dialect.vega;

import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.SortSpec;

/** A field's values, and the ways in which Vega reads them. */
record Value(Node node, Family family) {
    /** Null in place of a missing value, which the empty string is too. */
    Node present() {
        return textToNull("");
    }

    /** Null in place of a missing value and of NaN. */
    Node valid() {
        return Nodes.apply("nan_to_null", present());
    }

    /** The valid values as numbers. Text that is no number is valid, and becomes NaN. */
    Node number() {
        return family.isNumber() ? valid() : Nodes.apply("to_number", valid());
    }

    /** Equal where the values' texts are, so that null meets {@code "null"}. */
    Node identity() {
        return textToNull("null");
    }

    /** As JavaScript writes it, as far as that decides which values are equal. */
    Node text() {
        Node withoutNegativeZero = family == Family.FLOAT ? Nodes.apply("+", node, Nodes.literal(0.0)) : node;
        return Nodes.apply("coalesce", new Node.Cast(withoutNegativeZero, "text", false), Nodes.literal("null"));
    }

    /** Ascending order is null, NaN, and then the values. */
    SortSpec sort(boolean descending) {
        return new SortSpec(
                family == Family.FLOAT
                        ? Nodes.apply("nan_lowest_key", node)
                        : family == Family.TEXT ? Nodes.apply("utf16_key", node) : node,
                descending,
                !descending);
    }

    private Node textToNull(String text) {
        return family == Family.TEXT ? Nodes.apply("text_to_null", node, Nodes.literal(text)) : node;
    }
}
