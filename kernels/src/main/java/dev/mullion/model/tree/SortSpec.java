package dev.mullion.model.tree;

import dev.mullion.model.SortKey;

/** A sort key. The place of nulls does not depend on the direction. */
public record SortSpec(Node key, boolean descending, boolean nullsAreFirst) implements SortKey {
    @Override
    public SortSpec nullsFirst() {
        return new SortSpec(key, descending, true);
    }

    @Override
    public SortSpec nullsLast() {
        return new SortSpec(key, descending, false);
    }
}
