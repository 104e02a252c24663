package dev.mullion.engine.function.aggregate;

import dev.mullion.engine.column.lane.Lane;

/** An {@link Accumulator} with one fused loop for frames of the last so many rows, which are the commonest. */
public interface SlidingAccumulator extends Accumulator {
    /**
     * Gives each row {@code pivot + k} before {@code end} the result of the state {@code k + 1} followed by the rows
     * from the pivot up to it. It is null if that has fewer than {@code least} values, which is at least 1.
     *
     * @param alsoRowBefore whether the row before the pivot gets the result of the state 0 alone
     */
    void slide(Lane operand, int pivot, int end, boolean alsoRowBefore, long[] tails, int least, Lane out);
}
