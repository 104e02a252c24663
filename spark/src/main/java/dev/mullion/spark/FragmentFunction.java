package dev.mullion.spark;

import dev.mullion.engine.fragment.FragmentTask;
import dev.mullion.engine.fragment.PlanFragment;
import dev.mullion.spark.task.BatchesAsRows;
import dev.mullion.spark.task.Tasks;
import java.io.Serializable;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.spark.TaskContext;
import scala.Function1;
import scala.collection.Iterator;

/**
 * What a task does with its rows in one fragment of a job. All that it allocates is freed when the task ends, however
 * it does.
 */
record FragmentFunction(Job job, int index) implements Function1<Iterator<Object>, Iterator<Object>>, Serializable {
    @Override
    public Iterator<Object> apply(Iterator<Object> rows) {
        BoundJob bound = job.bind();
        PlanFragment.Compute fragment = (PlanFragment.Compute) bound.fragments().get(index);
        FragmentTask work = bound.plan().task(fragment, bound::exchangedField);
        TaskContext task = TaskContext.get();
        BufferAllocator allocator = Tasks.allocator(task);
        Runs runs = new Runs(rows, work.inputSchema(), fragment, job.options().memoryLimit(), allocator);
        return new BatchesAsRows(Tasks.run(work, runs, allocator, task, bytes -> {}), task);
    }

    /** The name in a query's plan. */
    @Override
    public String toString() {
        return "Mullion";
    }
}
