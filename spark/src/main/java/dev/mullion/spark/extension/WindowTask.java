package dev.mullion.spark.extension;

import dev.mullion.engine.fragment.FragmentTask;
import dev.mullion.model.DataException;
import dev.mullion.spark.task.BatchesAsRows;
import dev.mullion.spark.task.Tasks;
import java.io.Serializable;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.Iterator;

/** What an operator does in each of its tasks. */
record WindowTask(Translation translation, long memoryLimit, Metrics metrics) implements Serializable {
    /**
     * Computes all of the result before it returns.
     *
     * @throws DataException if Spark must compute these rows itself; all that was held is free by then
     */
    Iterator<InternalRow> run(Iterator<InternalRow> rows, int partition, TaskContext task) {
        if (!rows.hasNext()) {
            return rows;
        }
        FragmentTask work = translation.bind();
        Reservation memory = Tasks.closeWith(task, new Reservation(task, memoryLimit));
        BufferAllocator allocator = Tasks.allocator(task);
        TaskInput input = new TaskInput(work, memory, allocator);
        ArrowReader batches = Tasks.run(work, input, allocator, task, metrics.spilled()::add);
        try {
            input.gather(new InputRows(rows, translation, partition));
            long start = System.nanoTime();
            Iterator<Object> results = new BatchesAsRows(batches, task);
            if (!results.hasNext()) {
                throw new IllegalStateException("a window gave no rows for some");
            }
            metrics.time().add(System.nanoTime() - start);
            metrics.spilled().add(0);
            metrics.memory().add(allocator.getPeakMemoryAllocation());
            task.taskMetrics().incPeakExecutionMemory(allocator.getPeakMemoryAllocation());
            // The scratch is gone, but a result on disk is still to be read a page at a time.
            memory.shrinkTo(Math.max(allocator.getAllocatedMemory(), input.fits() ? 0 : memory.limit() / 2));
            return new OutputRows(results, translation, partition, metrics.rows(), memory);
        } catch (DataException e) {
            AutoCloseables.closeNoChecked(batches);
            memory.close();
            throw e;
        }
    }
}
