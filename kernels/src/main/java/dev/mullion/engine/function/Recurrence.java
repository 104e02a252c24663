package dev.mullion.engine.function;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.runtime.Scratch;

/** Computes a call on the rows of many partitions as they arrive, with the same bits as its {@link Kernel}. */
public interface Recurrence {
    /** The summary of so many partitions that have had no row. */
    Summary start(int partitions);

    /** Adds each row {@code i} to the summary of the partition {@code partitions[i]}, and gives it its result. */
    void advance(Lane[] operands, int[] partitions, int rows, Summary summary, Lane out, Scratch scratch);
}
