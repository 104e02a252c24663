package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;

/** A {@link Fold} that can total many partitions at once, on rows as they lie. */
public interface GroupingFold extends Fold {
    /** Adds each row {@code i} to the state {@code groups[i]}, with the same arithmetic as {@link #scan}. */
    void add(Lane operand, int[] groups, int count, long[] states);
}
