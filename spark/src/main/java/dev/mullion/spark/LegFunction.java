package dev.mullion.spark;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.TableReader;
import dev.mullion.engine.exec.Execution;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.spill.BatchRun;
import dev.mullion.model.Options;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.util.ArrowUtils;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;

/** What a task does with its rows in one leg of a job. All that it allocates is freed when the task ends, however it does. */
record LegFunction(Job job, int index) implements Function1<Iterator<Object>, Iterator<Object>>, Serializable {
    @Override
    public Iterator<Object> apply(Iterator<Object> rows) {
        BoundJob bound = job.bind();
        Leg.Compute leg = (Leg.Compute) bound.legs().get(index);
        Plan plan = LegPlan.of(leg, bound);
        TaskContext task = TaskContext.get();
        Options options = options(task);

        BufferAllocator allocator =
                closeWith(task, ArrowUtils.rootAllocator().newChildAllocator("mullion", 0, Long.MAX_VALUE));
        Schema schema = new Schema(plan.slots().subList(0, leg.inputs().size()));
        ArrowReader input = closeWith(task, new RowsAsBatches(rows, schema, options, allocator));
        TableReader.Source run = leg.partitionKeys().isPresent()
                ? BatchRun.of(plan, input, allocator, options)
                : new BatchByBatch(plan, input, allocator, options);
        return new BatchesAsRows(closeWith(task, new TableReader(allocator, plan.schema(), input, run)), task);
    }

    private Options options(TaskContext task) {
        File[] directories = SparkEnv.get().blockManager().diskBlockManager().localDirs();
        return Options.defaults()
                .withThreads(task.cpus())
                .withMemoryLimit(job.options().memoryLimit())
                .withTempDirectory(directories[task.partitionId() % directories.length].toPath())
                .withProgress((phase, fraction) -> task.killTaskIfInterrupted());
    }

    /** Spark calls a task's listeners in reverse order. */
    private static <T extends AutoCloseable> T closeWith(TaskContext task, T resource) {
        task.addTaskCompletionListener((TaskCompletionListener) ended -> AutoCloseables.closeNoChecked(resource));
        return resource;
    }

    /** The name in a query's plan. */
    @Override
    public String toString() {
        return "Mullion";
    }

    /** A run of stages without a window, which need no more than one batch at a time. */
    private record BatchByBatch(Plan plan, ArrowReader input, BufferAllocator allocator, Options options)
            implements TableReader.Source {
        @Override
        public @Nullable Table next() throws IOException {
            if (!input.loadNextBatch()) {
                return null;
            }
            try (Table batch = Table.of(input.getVectorSchemaRoot(), input)) {
                return Execution.run(plan, batch, Map.of(), allocator, options);
            }
        }

        @Override
        public void close() {}
    }
}
