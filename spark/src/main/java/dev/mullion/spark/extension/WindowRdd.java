package dev.mullion.spark.extension;

import dev.mullion.model.DataException;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/**
 * Computes each partition with Mullion or, if its values forbid that, reads it again for Spark's own sort and window. So
 * an overflow wraps or fails as it does in Spark, and a frame that is too large for memory still gets its answer.
 */
final class WindowRdd extends RDD<InternalRow> {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = LoggerFactory.getLogger(WindowRdd.class);
    private static final ClassTag<InternalRow> ROWS = ClassTag.apply(InternalRow.class);

    private final WindowTask task;
    private final RDD<InternalRow> bySpark;

    /** @param bySpark the same result, mapped from the partitions of the same input */
    WindowRdd(RDD<InternalRow> input, WindowTask task, RDD<InternalRow> bySpark) {
        super(input, ROWS);
        this.task = task;
        this.bySpark = bySpark;
    }

    /** They are the input's. Asking this way also links {@code bySpark} to it, which only the driver can do. */
    @Override
    public Partition[] getPartitions() {
        return bySpark.partitions();
    }

    @Override
    public Iterator<InternalRow> compute(Partition partition, TaskContext context) {
        Iterator<InternalRow> input = firstParent(ROWS).iterator(partition, context);
        try {
            return task.run(input, partition.index(), context);
        } catch (DataException e) {
            LOG.warn("Spark computes the windows of partition {} itself: {}", partition.index(), e.getMessage());
            task.metrics().handedBack().add(1);
            return bySpark.iterator(partition, context).map(row -> {
                task.metrics().rows().add(1);
                return row;
            });
        }
    }
}
