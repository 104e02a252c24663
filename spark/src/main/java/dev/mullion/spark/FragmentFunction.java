package dev.mullion.spark;

import dev.mullion.engine.fragment.FragmentTask;
import dev.mullion.engine.fragment.PlanFragment;
import dev.mullion.model.Options;
import java.io.File;
import java.io.Serializable;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.util.ArrowUtils;
import org.apache.spark.util.TaskCompletionListener;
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
        BufferAllocator allocator = allocatorOf(task);
        Runs runs = new Runs(rows, work.inputSchema(), fragment, job.options().memoryLimit(), allocator);
        return new BatchesAsRows(closeWith(task, work.run(runs, allocator, options(task))), task);
    }

    private Options options(TaskContext task) {
        File[] directories = SparkEnv.get().blockManager().diskBlockManager().localDirs();
        return Options.defaults()
                .withThreads(task.cpus())
                .withTempDirectory(directories[task.partitionId() % directories.length].toPath())
                .withProgress((phase, fraction) -> task.killTaskIfInterrupted());
    }

    static BufferAllocator allocatorOf(TaskContext task) {
        return closeWith(task, ArrowUtils.rootAllocator().newChildAllocator("mullion", 0, Long.MAX_VALUE));
    }

    /** Spark calls a task's listeners in reverse order. */
    static <T extends AutoCloseable> T closeWith(TaskContext task, T resource) {
        task.addTaskCompletionListener((TaskCompletionListener) ended -> AutoCloseables.closeNoChecked(resource));
        return resource;
    }

    /** The name in a query's plan. */
    @Override
    public String toString() {
        return "Mullion";
    }
}
