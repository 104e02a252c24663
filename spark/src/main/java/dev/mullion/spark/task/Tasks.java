package dev.mullion.spark.task;

import dev.mullion.engine.fragment.FragmentTask;
import dev.mullion.model.Options;
import java.io.File;
import java.util.function.LongConsumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.util.ArrowUtils;
import org.apache.spark.util.TaskCompletionListener;

/** Runs the engine on a task's cores and directories. All that it takes is freed when the task ends, however it does. */
public final class Tasks {
    private Tasks() {}

    public static BufferAllocator allocator(TaskContext task) {
        return closeWith(task, ArrowUtils.rootAllocator().newChildAllocator("mullion", 0, Long.MAX_VALUE));
    }

    /**
     * The results of some work. Its temporary files are encrypted if Spark's are, and count as the task's spill.
     *
     * @param spilled hears the size of each write to them
     */
    public static ArrowReader run(
            FragmentTask work,
            FragmentTask.Inputs inputs,
            BufferAllocator allocator,
            TaskContext task,
            LongConsumer spilled) {
        boolean encrypts = SparkEnv.get().serializerManager().encryptionEnabled();
        LongConsumer counter = spilled.andThen(task.taskMetrics()::incDiskBytesSpilled);
        return closeWith(
                task, work.run(inputs, allocator, options(task), file -> new SpillChannel(file, encrypts, counter)));
    }

    public static Options options(TaskContext task) {
        File[] directories = SparkEnv.get().blockManager().diskBlockManager().localDirs();
        return Options.defaults()
                .withThreads(task.cpus())
                .withTempDirectory(directories[task.partitionId() % directories.length].toPath())
                .withProgress((phase, fraction) -> task.killTaskIfInterrupted());
    }

    /** Spark calls a task's listeners in reverse order. */
    public static <T extends AutoCloseable> T closeWith(TaskContext task, T resource) {
        task.addTaskCompletionListener((TaskCompletionListener) ended -> AutoCloseables.closeNoChecked(resource));
        return resource;
    }
}
