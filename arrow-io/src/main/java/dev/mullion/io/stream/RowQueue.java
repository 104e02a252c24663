package dev.mullion.io.stream;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.take.Take;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** The rows of a reader without dictionaries, which can be read ahead and taken in batches of any size. */
final class RowQueue implements AutoCloseable {
    private final ArrowReader reader;
    private final BufferAllocator allocator;
    private final List<VectorSchemaRoot> batches = new ArrayList<>();

    /** The rows of the first batch that have been taken. */
    private int taken;

    private long rows;
    private long rowsRead;
    private long bytesRead;
    private boolean ended;

    /** The reader stays the caller's. */
    RowQueue(ArrowReader reader, BufferAllocator allocator) {
        this.reader = reader;
        this.allocator = allocator;
    }

    long rows() {
        return rows;
    }

    /** The mean of the rows so far. */
    long rowBytes() {
        return bytesRead / Math.max(1, rowsRead);
    }

    /** Adds at least one row, or returns false at the end. */
    boolean readMore() throws IOException {
        VectorSchemaRoot root = reader.getVectorSchemaRoot();
        while (!ended && reader.loadNextBatch()) {
            if (root.getRowCount() > 0) {
                try (Table shared = Table.of(root, reader)) {
                    batches.add(shared.toRoot(allocator));
                }
                rows += root.getRowCount();
                rowsRead += root.getRowCount();
                bytesRead +=
                        Table.chunksOf(root).stream().mapToLong(Chunk::size).sum();
                return true;
            }
        }
        ended = true;
        return false;
    }

    /** Whether a row that is not the first has the same value in a column as the one before it. */
    boolean repeats(int column, int row) {
        return Objects.deepEquals(value(column, row - 1), value(column, row));
    }

    private @Nullable Object value(int column, int row) {
        int batch = 0;
        int at = taken + row;
        while (at >= batches.get(batch).getRowCount()) {
            at -= batches.get(batch++).getRowCount();
        }
        Object value = batches.get(batch).getVector(column).getObject(at);
        // The two zeros of a float sort as one.
        if (value instanceof Double || value instanceof Float) {
            return ((Number) value).doubleValue() + 0.0;
        }
        return value;
    }

    /** The first rows, as a root of the caller's. */
    VectorSchemaRoot take(int count) {
        if (taken == 0 && batches.get(0).getRowCount() == count) {
            rows -= count;
            return batches.remove(0);
        }
        long[] picks = new long[count];
        int batch = 0;
        for (int row = 0; row < count; row++) {
            picks[row] = Take.pick(batch, taken++);
            if (taken == batches.get(batch).getRowCount()) {
                batch++;
                taken = 0;
            }
        }
        VectorSchemaRoot root = PickedRows.of(batches, picks, allocator);
        batches.subList(0, batch).forEach(VectorSchemaRoot::close);
        batches.subList(0, batch).clear();
        rows -= count;
        return root;
    }

    @Override
    public void close() {
        batches.forEach(VectorSchemaRoot::close);
        batches.clear();
    }
}
