package dev.mullion.spark;

import dev.mullion.model.Options;
import java.io.IOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import scala.collection.Iterator;

/** Reads a task's {@code InternalRow}s as Arrow batches, each in memory of its own. */
final class RowsAsBatches extends ArrowReader {
    /** Just under a power of two, so that values and validity together fill what an allocator rounds up to. */
    private static final int MOST_ROWS = 31 * 1024;

    private static final int FEWEST_ROWS = MOST_ROWS / 256;
    private static final int ROWS_BETWEEN_CHECKS = FEWEST_ROWS / 4;
    private static final long MOST_BYTES = 16 << 20;

    private final Iterator<Object> rows;
    private final Schema schema;
    private final long byteLimit;

    /** Starts small and grows, for the sake of tasks with few rows and of rows with many bytes. */
    private int capacity = FEWEST_ROWS;

    RowsAsBatches(Iterator<Object> rows, Schema schema, Options options, BufferAllocator allocator) {
        super(allocator);
        this.rows = rows;
        this.schema = schema;
        byteLimit = Math.min(MOST_BYTES, options.memoryLimit().orElseThrow() / 16);
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        VectorSchemaRoot root = getVectorSchemaRoot();
        root.clear();
        if (!rows.hasNext()) {
            return false;
        }
        for (FieldVector vector : root.getFieldVectors()) {
            vector.setInitialCapacity(capacity);
        }
        ArrowWriter writer = ArrowWriter.create(root);
        int count = 0;
        do {
            writer.write((InternalRow) rows.next());
            count++;
        } while (count < capacity
                && (count % ROWS_BETWEEN_CHECKS != 0 || writer.sizeInBytes() < byteLimit)
                && rows.hasNext());
        if (2 * writer.sizeInBytes() < byteLimit) {
            capacity = Math.min(MOST_ROWS, 2 * capacity);
        }
        writer.finish();
        return true;
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected Schema readSchema() {
        return schema;
    }

    @Override
    protected void closeReadSource() {}
}
