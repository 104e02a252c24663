package dev.mullion.io.csv;

import dev.mullion.engine.column.type.TypeNames;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** Reads a CSV file as Arrow batches. */
final class CsvTableReader extends ArrowReader {
    private static final int BATCH_ROWS = 1 << 16;
    private static final long BATCH_CHARS = 1 << 24;

    private final FileChannel file;
    private final String name;
    private final List<ColumnParser> parsers;
    private final Rows rows;
    private long bytesRead;

    CsvTableReader(FileChannel file, String name, List<ColumnParser> parsers, Rows rows, BufferAllocator allocator) {
        super(allocator, NoCompressionCodec.Factory.INSTANCE);
        this.file = file;
        this.name = name;
        this.parsers = parsers;
        this.rows = rows;
    }

    ArrowReader opened() throws IOException {
        ensureInitialized();
        return this;
    }

    @Override
    protected Schema readSchema() {
        return new Schema(parsers.stream().map(ColumnParser::field).toList());
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        VectorSchemaRoot root = getVectorSchemaRoot();
        root.clear();
        List<Row> batch = nextRows();
        bytesRead = file.position();
        if (batch.isEmpty()) {
            return false;
        }
        Iterator<FieldVector> vectors = root.getFieldVectors().iterator();
        parsers.forEach(parser -> fill(vectors.next(), batch, parser));
        root.setRowCount(batch.size());
        return true;
    }

    private List<Row> nextRows() throws IOException {
        List<Row> batch = new ArrayList<>();
        long chars = 0;
        while (batch.size() < BATCH_ROWS && chars < BATCH_CHARS) {
            Row row = rows.nextFilled();
            if (row == null) {
                break;
            }
            batch.add(row);
            for (String cell : row.cells()) {
                chars += 16 + (cell == null ? 0 : cell.length());
            }
        }
        return batch;
    }

    private void fill(FieldVector vector, List<Row> batch, ColumnParser parser) {
        int column = parser.position();
        vector.setInitialCapacity(batch.size());
        vector.allocateNew();
        for (int i = 0; i < batch.size(); i++) {
            Row row = batch.get(i);
            String cell = column < row.cells().size() ? row.cells().get(column) : null;
            if (cell != null && !(column == 0 && cell.isEmpty() && isAllNull(row)) && !parser.store(cell, vector, i)) {
                throw Refusals.at(
                        name,
                        row.line(),
                        "column " + Refusals.quote(parser.field().getName()) + ": " + Refusals.quote(cell)
                                + " does not fit " + TypeNames.of(parser.field())
                                + "; correct it, or give another type with --types");
            }
        }
    }

    /** A row of nulls is written with its first field quoted, to tell it from a blank line. */
    private static boolean isAllNull(Row row) {
        return row.cells().stream().skip(1).allMatch(Objects::isNull);
    }

    @Override
    public long bytesRead() {
        return bytesRead;
    }

    @Override
    protected void closeReadSource() throws IOException {
        file.close();
    }
}
