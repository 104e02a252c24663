package dev.mullion.io.json;

import dev.mullion.io.ipc.Projection;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.DensityAwareVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads a surveyed file as Arrow batches, which end at the same rows under any projection. */
final class JsonTableReader extends ArrowReader {
    private static final int BATCH_ROWS = 1 << 16;
    private static final long BATCH_BYTES = 1 << 24;
    private static final long SLOT_BYTES = 8;

    /** Vectors start small, as there may be thousands, and double as they fill. */
    private static final int FIRST_SLOTS = 64;

    private final SeekableByteChannel file;
    private final RowCursor cursor;
    private final List<Column> columns;
    private final long rowWidth;
    private final long itemWidth;
    private long rowsRead;

    JsonTableReader(
            SeekableByteChannel file,
            RowCursor cursor,
            List<Column> all,
            Projection projection,
            BufferAllocator allocator) {
        super(allocator, NoCompressionCodec.Factory.INSTANCE);
        this.file = file;
        this.cursor = cursor;
        this.columns = projection.of(all);
        this.rowWidth = all.stream().mapToInt(Column::width).sum();
        this.itemWidth = all.stream().mapToInt(Column::itemWidth).max().orElse(0);
    }

    ArrowReader opened() throws IOException {
        ensureInitialized();
        return this;
    }

    @Override
    protected Schema readSchema() {
        return new Schema(columns.stream().map(Column::field).toList());
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        VectorSchemaRoot root = getVectorSchemaRoot();
        root.clear();
        root.getFieldVectors().forEach(JsonTableReader::allocate);
        ValueLoader loader = ValueLoader.members(columns, root.getFieldVectors());
        long firstRow = rowsRead;
        long endBytes = bytesSoFar() + BATCH_BYTES;
        RowCursor.RowHandler row = () -> loader.load(cursor, (int) (rowsRead++ - firstRow));
        while (rowsRead - firstRow < BATCH_ROWS && bytesSoFar() < endBytes && cursor.nextRow(row)) {}
        root.setRowCount((int) (rowsRead - firstRow));
        return rowsRead > firstRow;
    }

    /** About the room that all columns of the rows so far would take. A missing key has no text, but has a slot. */
    private long bytesSoFar() {
        return cursor.charsRead() + SLOT_BYTES * (rowsRead * rowWidth + cursor.itemsRead() * itemWidth);
    }

    private static void allocate(FieldVector vector) {
        if (vector instanceof DensityAwareVector nested) {
            nested.setInitialCapacity(FIRST_SLOTS, 1);
        } else {
            vector.setInitialCapacity(FIRST_SLOTS);
        }
        vector.allocateNew();
    }

    @Override
    public long bytesRead() {
        return cursor.bytesRead();
    }

    @Override
    protected void closeReadSource() throws IOException {
        file.close();
    }
}
