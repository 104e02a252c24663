package dev.mullion.engine.function;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.runtime.Scratch;

/**
 * Finds a call's total for many partitions from their rows as they arrive, with the same bits as its {@link Kernel}.
 */
public interface Totalizer {
    /** The summary of so many partitions that have had no row. */
    Summary start(int partitions);

    /** Adds each row {@code i} to the summary of the partition {@code partitions[i]}. */
    void add(Lane[] operands, int[] partitions, int rows, Summary summary);

    /** The same for rows in long runs. */
    void add(Lane[] operands, PartitionRanges runs, Summary summary, Scratch scratch);

    /** Whether the result is the same however the rows are grouped, so that workers can each add a range of them. */
    boolean isExact();

    /** Adds to a summary that of the rows after its own. */
    void merge(Summary earlier, Summary later);

    /** Gives each row {@code i} the result of the partition {@code i}. */
    void finish(Summary summary, Lane out);
}
