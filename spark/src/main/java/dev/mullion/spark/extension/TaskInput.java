package dev.mullion.spark.extension;

import dev.mullion.engine.fragment.FragmentTask;
import dev.mullion.spark.task.Run;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** A task's rows as the engine's only input, with as much memory as they need or Spark grants. */
final class TaskInput implements FragmentTask.Inputs {
    private static final long BATCH_BYTES = 1 << 20;

    private final FragmentTask work;
    private final Reservation memory;
    private final BufferAllocator allocator;
    private final Run run;
    private boolean fits = true;
    private boolean isTaken;

    TaskInput(FragmentTask work, Reservation memory, BufferAllocator allocator) {
        this.work = work;
        this.memory = memory;
        this.allocator = allocator;
        run = new Run(work.inputSchema(), BATCH_BYTES, allocator);
    }

    /** Holds rows while the reservation grows with them. The engine reads the others itself, and spills. */
    void gather(Iterator<Object> rows) {
        long count = 0;
        while (fits && rows.hasNext()) {
            count++;
            if (run.add((InternalRow) rows.next()) || !rows.hasNext()) {
                fits = memory.growTo(work.memoryFor(count, allocator.getAllocatedMemory(), allocator));
            }
        }
        run.continueWith(rows);
    }

    boolean fits() {
        return fits;
    }

    @Override
    public FragmentTask.@Nullable Input next() {
        if (isTaken) {
            return null;
        }
        isTaken = true;
        return new FragmentTask.Input(run, memory.limit());
    }

    @Override
    public void close() {
        AutoCloseables.closeNoChecked(run);
    }
}
