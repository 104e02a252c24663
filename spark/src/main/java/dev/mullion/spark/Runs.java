package dev.mullion.spark;

import dev.mullion.engine.fragment.FragmentTask;
import dev.mullion.engine.fragment.PlanFragment;
import dev.mullion.spark.task.Run;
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
 * Hands a task's rows to the engine one {@link Run} after another, so that scratch and results exist for only a
 * part of them at a time. Rows go to runs by the hash of their partition keys, which follows their other fields. If
 * they outgrow half of the memory limit they all become one run, which the engine divides on disk. Without a window,
 * each batch is a run.
 */
final class Runs implements FragmentTask.Inputs {
    /** A power of two. */
    private static final int RUNS_PER_TASK = 16;

    private static final long LARGEST_BATCH = 16 << 20;

    private final Iterator<Object> rows;
    private final Schema schema;
    private final boolean hasWindow;
    private final long memoryLimit;
    private final BufferAllocator allocator;

    /** The runs that are not finished, of which the first may be under way. */
    private final Deque<Run> runs = new ArrayDeque<>();

    /** Whether the engine is still to be given a run, even one of no rows. */
    private boolean owesRun;

    Runs(
            Iterator<Object> rows,
            Schema schema,
            PlanFragment.Compute fragment,
            long memoryLimit,
            BufferAllocator allocator) {
        int hashField = schema.getFields().size();
        owesRun = fragment.runsWithoutRows();
        this.rows = owesRun ? rows.filter(row -> !((InternalRow) row).isNullAt(hashField)) : rows;
        this.schema = schema;
        hasWindow = fragment.hasWindow();
        this.memoryLimit = memoryLimit;
        this.allocator = allocator;
    }

    @Override
    public FragmentTask.@Nullable Input next() {
        boolean mustRun = owesRun;
        owesRun = false;
        if (mustRun && !rows.hasNext()) {
            runs.add(new Run(schema, LARGEST_BATCH, allocator));
            return new FragmentTask.Input(runs.getFirst(), memoryLimit);
        }
        do {
            if (!runs.isEmpty()) {
                AutoCloseables.closeNoChecked(runs.removeFirst());
            }
            if (runs.isEmpty()) {
                if (!rows.hasNext()) {
                    return null;
                }
                gather();
            }
        } while (runs.getFirst().isEmpty());
        long waiting = runs.stream().skip(1).mapToLong(Run::bytes).sum();
        return new FragmentTask.Input(runs.getFirst(), Math.max(memoryLimit - waiting, (memoryLimit + 1) / 2));
    }

    private void gather() {
        int hashField = schema.getFields().size();
        long batchBytes = Math.min(LARGEST_BATCH, memoryLimit / 4 / RUNS_PER_TASK);
        Run[] byHash = new Run[hasWindow ? RUNS_PER_TASK : 1];
        Arrays.setAll(byHash, index -> new Run(schema, batchBytes, allocator));
        Collections.addAll(runs, byHash);

        boolean enough = false;
        while (!enough && rows.hasNext()) {
            InternalRow row = (InternalRow) rows.next();
            enough = byHash[(int) row.getLong(hashField) & (byHash.length - 1)].add(row)
                    && (!hasWindow || allocator.getAllocatedMemory() > memoryLimit / 2);
        }
        if (enough && hasWindow) {
            runs.stream().skip(1).forEach(byHash[0]::absorb);
            byHash[0].continueWith(rows);
        }
    }

    @Override
    public void close() {
        runs.forEach(AutoCloseables::closeNoChecked);
        runs.clear();
    }
}
