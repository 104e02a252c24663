package dev.mullion.model;

import java.io.Serializable;

/** A value to sort by, with its direction. {@link Functions#asc} and {@link Functions#desc} make them. */
public interface SortKey extends Serializable {
    /** This key, with nulls before all values. */
    SortKey nullsFirst();

    /** The default, in both directions. */
    SortKey nullsLast();
}
