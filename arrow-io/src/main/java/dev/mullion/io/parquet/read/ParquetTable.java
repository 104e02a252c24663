package dev.mullion.io.parquet.read;

import dev.mullion.io.ipc.Projection;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** A Parquet file whose footer is known, and which can be read any number of times. */
public final class ParquetTable {
    private ParquetTable() {}

    /** Reads and checks the footer, and leaves the channel open. */
    public static ParquetTable of(FileChannel file, String name) throws IOException {
        throw new UnsupportedOperationException();
    }

    /** The number of rows in each row group. */
    public long[] rowGroupSizes() {
        throw new UnsupportedOperationException();
    }

    /**
     * One batch with two rows for each row group: a value that none of the group's is below, and then one that none is
     * above, in the order of sort keys, where NaN is the greatest. A bound that the statistics do not prove is null. The
     * columns have the table's names and value types, without dictionaries, and are all nullable.
     */
    public ArrowReader bounds(Projection projection, BufferAllocator allocator) throws IOException {
        throw new UnsupportedOperationException();
    }

    /** A reader of some columns and row groups, which closes the channel. */
    public ArrowReader open(
            FileChannel file, Projection projection, IntPredicate rowGroups, int threads, BufferAllocator allocator)
            throws IOException {
        throw new UnsupportedOperationException();
    }
}
