package dev.mullion.engine.window;

import dev.mullion.engine.runtime.Handoff;

/**
 * Consecutive rows of one partition, for {@link WindowOperator#push}.
 *
 * @param size the number of all the partition's rows
 * @param totals filled by the last part of a summary pass, and read by the pass after it
 * @param before gives the state after the rows before these
 * @param after takes the state after these
 */
public record Part(
        int from,
        int to,
        Then then,
        long size,
        Totals totals,
        Handoff<Continuation> before,
        Handoff<Continuation> after) {
    /** What follows a part. */
    public enum Then {
        /** More rows, at once. Results may wait for them if that saves work. */
        MORE,
        /** More rows, later. Every result that is final is given now. */
        PAUSE,
        /** Nothing: the partition ends. */
        END
    }
}
