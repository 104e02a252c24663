package dev.mullion.io.parquet.write;

import dev.mullion.io.Compression;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Writes a table as a Parquet file. */
public final class ParquetWriter {
    private ParquetWriter() {}

    /** Refuses a type that Parquet cannot hold before it asks for a batch. The channel is left open. */
    public static void write(
            ArrowReader table,
            WritableByteChannel channel,
            Compression compression,
            int threads,
            BufferAllocator allocator)
            throws IOException {
        throw new UnsupportedOperationException();
    }
}
