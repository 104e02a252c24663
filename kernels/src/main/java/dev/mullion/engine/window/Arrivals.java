package dev.mullion.engine.window;

import dev.mullion.engine.runtime.Handoff;
import java.util.Arrays;

/**
 * Consecutive rows of an input whose partitions are interleaved, for {@link WindowOperator#push}.
 *
 * @param partitionOfRow for each of these rows, its partition's number, which is below {@code partitions}
 * @param totals those that a summary pass has found
 * @param before gives the state after the rows before these
 * @param after takes the state after these
 */
public record Arrivals(
        int from,
        int to,
        int[] partitionOfRow,
        int partitions,
        Totals totals,
        Handoff<Continuation> before,
        Handoff<Continuation> after) {
    /** Whether all these rows are of one partition, as most are where partitions are few and long. */
    boolean isOnePartition() {
        int count = to - from;
        return partitions == 1 || Arrays.equals(partitionOfRow, 0, count - 1, partitionOfRow, 1, count);
    }
}
