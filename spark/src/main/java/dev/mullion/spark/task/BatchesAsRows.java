package dev.mullion.spark.task;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.NoSuchElementException;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatchRow;
import scala.collection.AbstractIterator;

/** Hands a reader's batches to Spark as one {@code InternalRow} that moves over them. */
public final class BatchesAsRows extends AbstractIterator<Object> {
    private final ArrowReader batches;
    private final TaskContext task;
    private ColumnarBatchRow row = new ColumnarBatchRow(new ColumnVector[0]);
    private int position;
    private int count;
    private boolean ended;

    public BatchesAsRows(ArrowReader batches, TaskContext task) {
        this.batches = batches;
        this.task = task;
    }

    @Override
    public boolean hasNext() {
        while (position == count && !ended) {
            load();
        }
        return !ended;
    }

    @Override
    public Object next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        row.rowId = position++;
        return row;
    }

    private void load() {
        task.killTaskIfInterrupted();
        try {
            ended = !batches.loadNextBatch();
            VectorSchemaRoot root = batches.getVectorSchemaRoot();
            row = new ColumnarBatchRow(root.getFieldVectors().stream()
                    .map(FixedWidthColumn::orGeneral)
                    .toArray(ColumnVector[]::new));
            position = 0;
            count = root.getRowCount();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
