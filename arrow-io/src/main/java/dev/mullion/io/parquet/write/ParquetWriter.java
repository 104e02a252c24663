package dev.mullion.io.parquet.write;

import dev.mullion.engine.column.stream.TableReader;
import dev.mullion.io.ParquetCompression;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table as a Parquet file. After a failure the footer is not written.
 *
 * <p>Batches are cut into slices, whose columns are encoded side by side into the open row group. Meanwhile the
 * caller's thread writes out the row group before, and fetches the next batch.
 */
public final class ParquetWriter implements AutoCloseable {
    private static final int MAX_GROUP_ROWS = 1 << 20;

    /** Before compression. */
    private static final long MAX_GROUP_BYTES = 64 << 20;

    /** A row group is measured after each slice, which is about this share of it at most. */
    private static final int SLICES_PER_GROUP = 8;

    /** Less than this is encoded sooner than another thread wakes. */
    private static final long MIN_SHARED_BYTES = 32 << 10;

    private final ArrowReader table;
    private final FileSchema schema;
    private final FileOutput output;
    private final Encoders encoders;
    private final BufferAllocator allocator;
    private final long sliceBytes;

    private RowGroupBuffer open = new RowGroupBuffer();
    private @Nullable RowGroupBuffer finished;
    private @Nullable Batch next;
    private boolean hasEnded;

    private static final class RowGroupBuffer {
        final List<ChunkWriter> chunks = new ArrayList<>();
        int rows;

        long bytes() {
            long bytes = 0;
            for (ChunkWriter chunk : chunks) {
                bytes += chunk.bytes();
            }
            return bytes;
        }
    }

    private ParquetWriter(
            ArrowReader table,
            WritableByteChannel channel,
            ParquetCompression compression,
            int threads,
            BufferAllocator allocator)
            throws IOException {
        this.table = table;
        this.allocator = allocator;
        schema = new FileSchema(table.getVectorSchemaRoot().getSchema(), table);
        output = new FileOutput(channel, schema, Codec.nameOf(compression));
        encoders = new Encoders(threads, compression, allocator);
        // Whatever makes the batches needs most of a small allocator.
        sliceBytes = Math.min(MAX_GROUP_BYTES, allocator.getHeadroom() / 8) / SLICES_PER_GROUP;
    }

    /** Refuses a type that Parquet cannot hold before it asks for a batch. The channel is left open. */
    public static void write(
            ArrowReader table,
            WritableByteChannel channel,
            ParquetCompression compression,
            int threads,
            BufferAllocator allocator)
            throws IOException {
        try (ParquetWriter writer = new ParquetWriter(table, channel, compression, threads, allocator)) {
            writer.writeTable();
        }
    }

    private void writeTable() throws IOException {
        for (fetch(); next != null; fetch()) {
            try (Batch batch = next) {
                next = null;
                writeBatch(batch);
            }
        }
        if (open.rows > 0) {
            finishRowGroup();
        }
        writeFinished();
        output.writeFooter();
    }

    private void writeBatch(Batch batch) throws IOException {
        long rowBytes = batch.bytesPerRow(schema.columns);
        long sliceRows = Math.max(1, Math.min(MAX_GROUP_ROWS / SLICES_PER_GROUP, sliceBytes / rowBytes));
        for (int from = 0; from < batch.rows(); ) {
            int rows = (int) Math.min(sliceRows, Math.min(batch.rows() - from, MAX_GROUP_ROWS - open.rows));
            writeSlice(batch, from, from + rows, rows * rowBytes >= MIN_SHARED_BYTES);
            from += rows;
            if (open.rows == MAX_GROUP_ROWS || open.bytes() > (SLICES_PER_GROUP - 1) * sliceBytes) {
                finishRowGroup();
            }
        }
    }

    private void writeSlice(Batch batch, int from, int to, boolean shared) throws IOException {
        if (open.rows == 0) {
            schema.columns.forEach(column -> open.chunks.add(new ChunkWriter(column, allocator)));
        }
        open.rows += to - from;
        encoders.forEach(open.chunks, (chunk, workspace) -> chunk.write(batch, from, to, workspace), shared, () -> {
            writeFinished();
            if (to == batch.rows() && mayFetchAhead()) {
                fetch();
            }
        });
    }

    /**
     * A plan's result leaves retained buffers alone, where another reader may fill them again. Its next rows may need as
     * much memory as these, which they could otherwise have had.
     */
    private boolean mayFetchAhead() {
        return table instanceof TableReader && allocator.getHeadroom() > allocator.getPeakMemoryAllocation();
    }

    private void fetch() throws IOException {
        if (next == null && !hasEnded) {
            next = Batch.next(table, schema.dictionaryIds);
            hasEnded = next == null;
        }
    }

    private void finishRowGroup() throws IOException {
        encoders.forEach(open.chunks, ChunkWriter::finish, true, () -> {});
        finished = open;
        open = new RowGroupBuffer();
    }

    private void writeFinished() throws IOException {
        if (finished != null) {
            output.writeRowGroup(finished.chunks, finished.rows);
            finished = null;
        }
    }

    @Override
    public void close() {
        encoders.close();
        open.chunks.forEach(ChunkWriter::close);
        if (finished != null) {
            finished.chunks.forEach(ChunkWriter::close);
        }
        if (next != null) {
            next.close();
        }
    }
}
