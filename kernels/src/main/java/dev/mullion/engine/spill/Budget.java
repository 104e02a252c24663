package dev.mullion.engine.spill;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.ResultTooLarge;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.model.tree.Limits;
import java.util.Locale;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;

/**
 * What fits the memory limit, by estimate. An estimate only decides what is tried: the attempt runs under a hard limit,
 * and work that exceeds it is cut smaller.
 */
final class Budget {
    /** About the heap that one batch of one column takes beside its values: buffer objects, and their allocator's. */
    static final int CHUNK_BYTES = 1 << 10;

    private static final long MEGABYTE = 1 << 20;
    private static final long LARGEST_PAGE = 64 * MEGABYTE;
    private static final int MOST_BUCKETS = 128;
    private static final int LANE_BYTES = 9;

    /** The numbers that put a group in its place. Every row may be one. */
    private static final int HEAP_PER_GROUP = 4 * Integer.BYTES;

    private final long limit;
    private final boolean countsHeap;

    Budget(BufferAllocator allocator, Options options) {
        limit = Math.max(1, Math.min(options.memoryLimit().orElse(Long.MAX_VALUE), allocator.getHeadroom()));
        countsHeap = options.memoryLimit().isPresent();
    }

    long limit() {
        return limit;
    }

    /** A step on a page holds it about three times: as it was read, as it is written, and its scratch. */
    long pageBytes() {
        return Math.min(LARGEST_PAGE, limit / 8);
    }

    /** How many chunks a page may have. As with {@link #allowance}, the first megabyte is a fixed cost. */
    long chunksPerPage() {
        return Math.max(MEGABYTE, pageBytes()) / CHUNK_BYTES;
    }

    /** The heap of this many chunks that counts against the limit. */
    long overhead(long chunks) {
        return countsHeap ? Math.max(0, chunks * CHUNK_BYTES - MEGABYTE) : 0;
    }

    /** The off-heap memory that an attempt on these rows may take. Its fixed costs should never be what fails it. */
    long allowance(Plan plan, long rows) {
        return Math.max(MEGABYTE, limit - heap(plan, rows));
    }

    /** @param bytes of the columns that the plan is given */
    boolean fits(Plan plan, long rows, long bytes) {
        return rows <= Limits.ROWS && need(plan, rows, bytes) <= limit;
    }

    /** Enough buckets that one of twice the average size still fits. */
    int buckets(Plan plan, long rows, long bytes) {
        long wanted = Math.max(2 * need(plan, rows, bytes) / limit, 2 * rows / Limits.ROWS) + 1;
        return (int) Math.max(2, Math.min(MOST_BUCKETS, wanted));
    }

    long need(Plan plan, long rows, long bytes) {
        long scratch = 0;
        for (Stage stage : plan.stages()) {
            scratch = Math.max(scratch, rows * scratchPerRow(stage) + (stage.changesRows() ? bytes : 0));
        }
        return bytes + rows * resultsPerRow(plan) + scratch + heap(plan, rows);
    }

    static long resultsPerRow(Plan plan) {
        return plan.stages().stream()
                .flatMap(stage -> stage.assignments().stream())
                .map(assignment -> assignment.expr().kind())
                .mapToLong(kind -> kind == Kind.DECIMAL ? 34 : kind.isFixed() ? LANE_BYTES + 1 : 64)
                .sum();
    }

    /** A sort index takes about a long for each row, and each column that is distributed takes a lane. */
    private static long scratchPerRow(Stage stage) {
        if (stage instanceof Stage.Sort) {
            return 2L * LANE_BYTES; // Its columns are moved one at a time.
        }
        if (!stage.windows().isEmpty() || stage.reordersRows()) {
            return LANE_BYTES * (stage.reads().size() + (stage.changesRows() ? 3L : 1L));
        }
        return stage.changesRows() ? Long.BYTES : 0;
    }

    /**
     * The window operator holds a few frames on the heap. Where the request does not bound them, all rows may be one.
     */
    private long heap(Plan plan, long rows) {
        long most = 0;
        for (Stage stage : plan.stages()) {
            if (countsHeap && !stage.windows().isEmpty()) {
                long frame = stage.requirements().stream()
                        .mapToLong(requirement -> requirement.mostRows().orElse(rows))
                        .max()
                        .orElse(0);
                long groups = stage.changesRows() ? rows * HEAP_PER_GROUP : 0;
                most = Math.max(most, groups + Math.min(rows, 10 * frame) * heapPerRow(stage));
            }
        }
        return most;
    }

    static long heapPerRow(Stage stage) {
        return LANE_BYTES * (stage.reads().size() + 4L);
    }

    /**
     * The off-heap memory for work on a page of this size, which is loaded whatever the limit, and on the rows kept.
     */
    long allowanceBeside(long pageBytes) {
        long allowance = Math.max(MEGABYTE, limit) + 2 * pageBytes;
        return allowance < 0 ? Long.MAX_VALUE : allowance;
    }

    /** The most rows that may be kept from one page to the next. */
    long mostRows(long bytesPerRow) {
        return Math.max(MEGABYTE, limit) / bytesPerRow;
    }

    /** The error for frames that need more of a partition at once than {@link #mostRows}. */
    DataException holdsTooMany(String column, String advice, long held, long rows, long bytesPerRow) {
        return refusal(
                column,
                String.format(
                        Locale.ROOT,
                        "its window must hold at least %,d rows at once, more than the memory limit of %,d MB allows;"
                                + " %s. Or add a partition key, or raise the limit:"
                                + " %,d MB hold all %,d rows of the partition",
                        held,
                        megabytes(limit),
                        advice,
                        megabytes(rows * bytesPerRow),
                        rows));
    }

    /** The error for one page whose results did not fit. */
    DataException tooLarge(String column, OutOfMemoryException lack) {
        String cause = lack instanceof ResultTooLarge
                ? lack.getMessage()
                : "the results of one batch take more; use smaller batches";
        return refusal(
                column,
                String.format(
                        Locale.ROOT,
                        "the memory limit is %,d MB, and %s, or raise the limit",
                        megabytes(limit),
                        cause));
    }

    private static long megabytes(long bytes) {
        return (bytes - 1) / MEGABYTE + 1;
    }

    private static DataException refusal(String column, String reason) {
        return new DataException(reason, "column \"" + column + "\"", null);
    }
}
