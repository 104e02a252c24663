package dev.mullion.engine.function;

import dev.mullion.engine.scalar.Term;
import java.util.List;

/** A window whose keys are bound. */
public record WindowKeys(List<Term> partition, List<Sort> order) {
    /** A sort key. */
    public record Sort(Term key, boolean descending, boolean nullsFirst) {}
}
