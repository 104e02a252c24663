package dev.mullion.spark;

import dev.mullion.spark.task.Tasks;
import java.io.Serializable;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalGroupState;
import org.apache.spark.sql.streaming.GroupState;
import org.jspecify.annotations.Nullable;
import scala.Function3;
import scala.collection.Iterator;

/** What Spark calls for each key of a micro-batch. Each task has its own copy, which binds the job at its first key. */
final class StreamFunction
        implements Function3<Object, Iterator<Object>, LogicalGroupState<Object>, Iterator<Object>>, Serializable {
    private static final long serialVersionUID = 1;

    private final Job job;
    private transient @Nullable KeyedStreams streams;

    StreamFunction(Job job) {
        this.job = job;
    }

    @Override
    public Iterator<Object> apply(Object key, Iterator<Object> rows, LogicalGroupState<Object> state) {
        if (streams == null) {
            TaskContext task = TaskContext.get();
            streams = Tasks.closeWith(task, new KeyedStreams(job, Tasks.allocator(task)));
        }
        return streams.resume((InternalRow) key, rows, (GroupState<Object>) state);
    }

    /** The name in a query's plan. */
    @Override
    public String toString() {
        return "Mullion";
    }
}
