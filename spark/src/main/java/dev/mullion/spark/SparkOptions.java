package dev.mullion.spark;

import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a plan is run on Spark. Each {@code with} method returns a changed copy. */
public final class SparkOptions implements Serializable {
    private static final long serialVersionUID = 1;
    private static final SparkOptions DEFAULTS = new SparkOptions(List.of(), false, 256L << 20, null);

    private final List<String> inputOrder;
    private final boolean allowsSingleTask;
    private final long memoryLimit;

    /** A {@code Duration} or a {@code Double}. */
    private final @Nullable Serializable lateness;

    private SparkOptions(
            List<String> inputOrder, boolean allowsSingleTask, long memoryLimit, @Nullable Serializable lateness) {
        this.inputOrder = inputOrder;
        this.allowsSingleTask = allowsSingleTask;
        this.memoryLimit = memoryLimit;
        this.lateness = lateness;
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
        return withInputOrder(List.of(columns));
    }

    /** As {@link #withInputOrder(String...)}, in the form that a Python list takes. */
    public SparkOptions withInputOrder(List<String> columns) {
        return new SparkOptions(List.copyOf(columns), allowsSingleTask, memoryLimit, lateness);
    }

    /** Allows windows without partition keys, for which all rows go to one task. */
    public SparkOptions withSingleTaskAllowed() {
        return new SparkOptions(inputOrder, true, memoryLimit, lateness);
    }

    /** The bytes that a task may hold for one shuffle's windows; past them it works through Spark's local directories. */
    public SparkOptions withMemoryLimit(long bytes) {
        if (bytes < 1) {
            throw new RequestException("the memory limit must be at least 1 byte, not " + bytes);
        }
        return new SparkOptions(inputOrder, allowsSingleTask, bytes, lateness);
    }

    /**
     * Lets the rows of one key of a stream come out of order by up to this much of a date or time. A row then waits until
     * its key has one that is further ahead than this, or until Spark's watermark passes it.
     */
    public SparkOptions withLateness(Duration lateness) {
        return withCheckedLateness(lateness);
    }

    /** As {@link #withLateness(Duration)}, for a sort key that is a number. */
    public SparkOptions withLateness(double lateness) {
        return withCheckedLateness(lateness);
    }

    private SparkOptions withCheckedLateness(Serializable lateness) {
        SparkOptions changed = new SparkOptions(inputOrder, allowsSingleTask, memoryLimit, lateness);
        changed.streamOptions();
        return changed;
    }

    /** Those of one key's stream. */
    Options streamOptions() {
        Options options = Options.defaults().withThreads(1).withMemoryLimit(memoryLimit);
        if (lateness instanceof Duration duration) {
            return options.withLateness(duration);
        }
        return lateness instanceof Double number ? options.withLateness(number) : options;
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
