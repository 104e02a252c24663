package dev.mullion.engine.window;

import dev.mullion.engine.function.PartitionRanges;
import dev.mullion.engine.runtime.Handoff;
import dev.mullion.engine.runtime.Scratch;
import java.util.Optional;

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
    Optional<PartitionRanges> runs(Scratch scratch) {
        return partitions == 1
                ? Optional.of(PartitionRanges.one(to - from))
                : PartitionRanges.of(partitionOfRow, to - from, scratch);
    }
}
