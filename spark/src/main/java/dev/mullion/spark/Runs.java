package dev.mullion.spark;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.stream.TableReader;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.spill.BatchRun;
import dev.mullion.model.Options;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/**
 * Computes a fragment on a task's rows, one {@link Run} after another, so that scratch and results exist for only a
 * part of them at a time. Rows go to runs by the hash of their partition keys, which follows their other fields. If
 * they outgrow half of the memory limit they all become one run, which the engine divides on disk. Without a window,
 * each batch is a run.
 */
final class Runs implements TableReader.Source {
    /** A power of two. */
    private static final int RUNS_PER_TASK = 16;

    private static final long LARGEST_BATCH = 16 << 20;

    private final Iterator<Object> rows;
    private final PlanFragment.Compute fragment;
    private final Plan plan;
    private final BufferAllocator allocator;
    private final Options options;
    private final long memoryLimit;

    /** The runs that are not finished, of which the first may be under way. */
    private final Deque<Run> runs = new ArrayDeque<>();

    private @Nullable BatchRun computation;

    Runs(Iterator<Object> rows, PlanFragment.Compute fragment, Plan plan, BufferAllocator allocator, Options options) {
        this.rows = rows;
        this.fragment = fragment;
        this.plan = plan;
        this.allocator = allocator;
        this.options = options;
        memoryLimit = options.memoryLimit().orElseThrow();
    }

    @Override
    public @Nullable Table next() throws IOException {
        while (!runs.isEmpty() || rows.hasNext()) {
            if (runs.isEmpty()) {
                gather();
            }
            if (computation == null && !runs.getFirst().isEmpty()) {
                long waiting = runs.stream().skip(1).mapToLong(Run::bytes).sum();
                long limit = Math.max(memoryLimit - waiting, (memoryLimit + 1) / 2);
                computation = BatchRun.of(plan, runs.getFirst(), allocator, options.withMemoryLimit(limit));
            }
            // A row's number among those of one run would lead the reader to the wrong row.
            Table batch = computation == null ? null : computation.next(RowFailure::withoutRow);
            if (batch != null) {
                return batch;
            }
            computation = null; // It closed itself after its last batch.
            runs.removeFirst().close();
        }
        return null;
    }

    private void gather() {
        int hashField = fragment.inputs().size();
        Schema schema = new Schema(plan.slots().subList(0, hashField));
        long batchBytes = Math.min(LARGEST_BATCH, memoryLimit / 4 / RUNS_PER_TASK);
        Run[] byHash = new Run[fragment.hasWindow() ? RUNS_PER_TASK : 1];
        Arrays.setAll(byHash, index -> new Run(schema, batchBytes, allocator));
        Collections.addAll(runs, byHash);

        boolean enough = false;
        while (!enough && rows.hasNext()) {
            InternalRow row = (InternalRow) rows.next();
            enough = byHash[(int) row.getLong(hashField) & (byHash.length - 1)].add(row)
                    && (!fragment.hasWindow() || allocator.getAllocatedMemory() > memoryLimit / 2);
        }
        if (enough && fragment.hasWindow()) {
            runs.stream().skip(1).forEach(byHash[0]::absorb);
            byHash[0].continueWith(rows);
        }
    }

    @Override
    public void close() {
        try {
            if (computation != null) {
                computation.close();
            }
        } finally {
            runs.forEach(AutoCloseables::closeNoChecked);
            runs.clear();
        }
    }
}
