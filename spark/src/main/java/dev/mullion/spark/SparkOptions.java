package dev.mullion.spark;

import dev.mullion.model.RequestException;
import java.io.Serializable;
import java.util.List;

/** How a plan is run on Spark. Each {@code with} method returns a changed copy. */
public final class SparkOptions implements Serializable {
    private static final long serialVersionUID = 1;
    private static final SparkOptions DEFAULTS = new SparkOptions(List.of(), false, 256L << 20);

    private final List<String> inputOrder;
    private final boolean allowsSingleTask;
    private final long memoryLimit;

    private SparkOptions(List<String> inputOrder, boolean allowsSingleTask, long memoryLimit) {
        this.inputOrder = inputOrder;
        this.allowsSingleTask = allowsSingleTask;
        this.memoryLimit = memoryLimit;
    }

    /** Ties in no particular order, partition keys required, and 256 MB for a task. */
    public static SparkOptions defaults() {
        return DEFAULTS;
    }

    /**
     * The columns, by their exact names, that stand for the input order which a Dataset lacks. The result is that of a
     * local run on the table sorted by them, ascending with nulls last: they order tied rows, which remain peers, and the
     * rows of a window without an order.
     */
    public SparkOptions withInputOrder(String... columns) {
        return new SparkOptions(List.of(columns), allowsSingleTask, memoryLimit);
    }

    /** Allows windows without partition keys, for which all rows go to one task. */
    public SparkOptions withSingleTaskAllowed() {
        return new SparkOptions(inputOrder, true, memoryLimit);
    }

    /** The bytes that a task may hold for one shuffle's windows; past them it works through Spark's local directories. */
    public SparkOptions withMemoryLimit(long bytes) {
        if (bytes < 1) {
            throw new RequestException("the memory limit must be at least 1 byte, not " + bytes);
        }
        return new SparkOptions(inputOrder, allowsSingleTask, bytes);
    }

    List<String> inputOrder() {
        return inputOrder;
    }

    boolean allowsSingleTask() {
        return allowsSingleTask;
    }

    long memoryLimit() {
        return memoryLimit;
    }
}
