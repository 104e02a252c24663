package dev.mullion.io.parquet.read;

import dev.mullion.io.ipc.Projection;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;

/** A Parquet file whose footer is known, and which can be read any number of times. */
public final class ParquetTable {
    private final String name;
    private final Footer footer;

    private ParquetTable(String name, Footer footer) {
        this.name = name;
        this.footer = footer;
    }

    /** Reads and checks the footer, and leaves the channel open. */
    public static ParquetTable of(FileChannel file, String name) throws IOException {
        try {
            return new ParquetTable(name, Footer.read(file));
        } catch (Damage | DataException e) {
            throw Damage.explained(name, e);
        }
    }

    public Schema schema() {
        return footer.schema(footer.columns());
    }

    /** The number of rows in each row group. */
    public long[] rowGroupSizes() {
        long[] sizes = new long[footer.rowGroups()];
        Arrays.setAll(sizes, footer::rows);
        return sizes;
    }

    /**
     * One batch with two rows for each row group: a value that none of the group's is below, and then one that none is
     * above, in the order of sort keys, where NaN is the greatest. A bound that the statistics do not prove is null. The
     * columns have the table's names and value types, without dictionaries, and are all nullable.
     */
    public ArrowReader bounds(Projection projection, BufferAllocator allocator) throws IOException {
        return new BoundsReader(footer, projection.of(footer.columns()), allocator);
    }

    /** A reader of some columns and row groups, which closes the channel. No batch spans two row groups. */
    public ArrowReader open(
            FileChannel file, Projection projection, IntPredicate rowGroups, int threads, BufferAllocator allocator)
            throws IOException {
        List<Node> columns = projection.of(footer.columns());
        List<ColumnReader> readers = new ArrayList<>();
        for (Node column : columns) {
            readers.add(new ColumnReader(column, footer, file, allocator));
        }
        ReadAhead batches = new ReadAhead(new Batches(footer, file, rowGroups), readers, threads);
        ArrowReader reader = new ParquetReader(name, footer, footer.schema(columns), file, batches, allocator);
        // Until it is asked for its root, an Arrow reader cannot look up a dictionary.
        reader.getVectorSchemaRoot();
        return reader;
    }
}
