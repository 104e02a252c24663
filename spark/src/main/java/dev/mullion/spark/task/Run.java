package dev.mullion.spark.task;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** Rows that can be computed apart from a task's others: gathered first, and then read once as batches. */
public final class Run extends ArrowReader {
    private final Schema schema;
    private final BatchBuilder builder;
    private final Deque<ArrowRecordBatch> batches = new ArrayDeque<>();
    private @Nullable Iterator<Object> rest;

    public Run(Schema schema, long batchBytes, BufferAllocator allocator) {
        super(allocator);
        this.schema = schema;
        builder = new BatchBuilder(schema, batchBytes, allocator);
    }

    /** Tells whether the row completed a batch. */
    public boolean add(InternalRow row) {
        return builder.add(row) && endBatch();
    }

    /** Takes over the rows of another run. */
    public void absorb(Run other) {
        other.endBatch();
        batches.addAll(other.batches);
        other.batches.clear();
    }

    /** Makes these rows part of the run, to be fetched only as it is read. */
    public void continueWith(Iterator<Object> rows) {
        rest = rows;
    }

    /** The bytes of the completed batches. */
    public long bytes() {
        return batches.stream().mapToLong(ArrowRecordBatch::computeBodyLength).sum();
    }

    public boolean isEmpty() {
        endBatch();
        return batches.isEmpty() && rest == null;
    }

    private boolean endBatch() {
        ArrowRecordBatch batch = builder.take();
        return batch != null && batches.add(batch);
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        prepareLoadNextBatch();
        while (batches.isEmpty() && rest != null && rest.hasNext()) {
            add((InternalRow) rest.next());
        }
        if (batches.isEmpty() && !endBatch()) {
            return false;
        }
        loadRecordBatch(batches.remove());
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
    protected void closeReadSource() {
        builder.close();
        batches.forEach(ArrowRecordBatch::close);
        batches.clear();
    }
}
