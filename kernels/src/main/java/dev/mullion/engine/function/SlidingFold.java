package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;

/** A {@link Fold} with one fused loop for frames of the last so many rows, which are the commonest. */
interface SlidingFold extends Fold {
    /**
     * Gives each row {@code first + k} of a block the result of the state {@code k} followed by the block's rows up to it.
     * It is null if that has fewer than {@code least} values, which is at least 1.
     */
    void slide(Lane operand, int first, int count, long[] states, int least, Lane out);
}
