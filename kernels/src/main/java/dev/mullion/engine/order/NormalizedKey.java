package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Scratch;

/**
 * A key, or part of one, as a long per row. Rows compare as their words do, signed, first word first; direction and
 * nulls are already folded in. All workers may read at once.
 */
@FunctionalInterface
public interface NormalizedKey {
    void read(int from, int count, long[] into, Scratch scratch);
}
