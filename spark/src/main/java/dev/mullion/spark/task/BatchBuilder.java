package dev.mullion.spark.task;

import java.util.Arrays;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Writes Spark's rows into Arrow batches, each in memory of its own. */
public final class BatchBuilder implements AutoCloseable {
    /** Just under a power of two, so that values and validity together fill what an allocator rounds up to. */
    private static final int MOST_ROWS = 31 * 1024;

    private static final int FEWEST_ROWS = MOST_ROWS / 256;
    private static final int ROWS_BETWEEN_CHECKS = 16;

    private final VectorSchemaRoot root;
    private final long byteLimit;
    private VectorWriter[] writers = {};
    private int count;

    /** Starts small and grows, for the sake of tasks with few rows and of rows with many bytes. */
    private int capacity = FEWEST_ROWS;

    public BatchBuilder(Schema schema, long byteLimit, BufferAllocator allocator) {
        root = VectorSchemaRoot.create(schema, allocator);
        this.byteLimit = byteLimit;
    }

    /** Adds as many of a row's fields as the schema has, and tells whether the batch is now full, and must be taken. */
    public boolean add(InternalRow row) {
        if (count == 0) {
            writers = new VectorWriter[root.getFieldVectors().size()];
            Arrays.setAll(writers, field -> new VectorWriter(root.getVector(field), field, capacity));
        }
        Objects.checkIndex(count, capacity);
        for (VectorWriter writer : writers) {
            writer.write(row, count);
        }
        count++;
        return count == capacity || (count % ROWS_BETWEEN_CHECKS == 0 && bytes() >= byteLimit);
    }

    private long bytes() {
        long total = 0;
        for (VectorWriter writer : writers) {
            total += writer.bytes(count);
        }
        return total;
    }

    /** The rows so far as a batch of the caller's, or null if there are none. */
    public @Nullable ArrowRecordBatch take() {
        if (count == 0) {
            return null;
        }
        if (2 * bytes() < byteLimit) {
            capacity = Math.min(MOST_ROWS, 2 * capacity);
        }
        root.setRowCount(count);
        Arrays.stream(writers).forEach(VectorWriter::finish);
        ArrowRecordBatch batch = new VectorUnloader(root).getRecordBatch();
        root.clear();
        count = 0;
        return batch;
    }

    @Override
    public void close() {
        root.close();
    }
}
