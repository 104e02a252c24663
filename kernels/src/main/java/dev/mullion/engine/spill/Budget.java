package dev.mullion.engine.spill;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.frame.Reach;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.model.tree.Limits;
import java.util.List;
import java.util.Locale;
import org.apache.arrow.memory.BufferAllocator;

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
            scratch = Math.max(scratch, rows * scratchPerRow(stage) + (stage instanceof Stage.Selection ? bytes : 0));
        }
        return bytes + rows * resultsPerRow(plan) + scratch + heap(plan, rows);
    }

    static long resultsPerRow(Plan plan) {
        return plan.stages().stream()
                .flatMap(stage -> assignments(stage).stream())
                .map(assignment -> assignment.term().kind())
                .mapToLong(kind -> kind == Kind.DECIMAL ? 34 : kind.isFixed() ? LANE_BYTES + 1 : 64)
                .sum();
    }

    static List<Stage.Assignment> assignments(Stage stage) {
        if (stage instanceof Stage.Windowed windowed) {
            return windowed.assignments();
        }
        return stage instanceof Stage.Project project ? project.assignments() : List.of();
    }

    /** An ordering takes about a long for each row, and each column that is distributed takes a lane. */
    private static long scratchPerRow(Stage stage) {
        if (stage instanceof Stage.Windowed || stage instanceof Stage.Sort) {
            return LANE_BYTES * (stage.reads().size() + (stage instanceof Stage.Sort ? 3L : 1L));
        }
        return stage instanceof Stage.Selection ? Long.BYTES : 0;
    }

    /** Kernels hold all that a row's frame can reach on the heap, and all rows may be one partition. */
    private long heap(Plan plan, long rows) {
        long most = 0;
        for (Stage stage : plan.stages()) {
            if (countsHeap && stage instanceof Stage.Windowed windowed) {
                Reach reach = windowed.reach();
                long held = Math.min(rows, 10 * (reach.before() + reach.after()));
                most = Math.max(most, held * LANE_BYTES * (windowed.reads().size() + 4L));
            }
        }
        return most;
    }

    /** The error for rows that are one partition and did not fit. */
    DataException tooLarge(Plan plan, long rows, long bytes) {
        if (rows > Limits.ROWS) {
            return new DataException(String.format(
                    Locale.ROOT, "one partition has %,d rows, more than the limit of %,d", rows, Limits.ROWS));
        }
        // An allocator may round each buffer up to twice its size, and the estimate may be what just failed.
        long needed = Math.max(need(plan, rows, 2 * bytes) * 5 / 4, limit + Math.min(limit, Long.MAX_VALUE - limit));
        String column = plan.slots().get(plan.results().get(0)).getName();
        return new DataException(
                String.format(
                        Locale.ROOT,
                        "one partition of %,d rows needs about %,d MB of memory, and the limit is %,d MB;"
                                + " raise the memory limit, or add a partition key",
                        rows,
                        needed / MEGABYTE + 1,
                        (limit - 1) / MEGABYTE + 1),
                "column \"" + column + "\"",
                null);
    }
}
