package dev.mullion.engine.function;

import dev.mullion.engine.scalar.BoundExpr;
import java.util.List;

/** A window whose keys are bound. */
public record WindowKeys(List<BoundExpr> partition, List<Sort> order) {
    /** A sort key. */
    public record Sort(BoundExpr key, boolean descending, boolean nullsFirst) {}
}
