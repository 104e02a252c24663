package dev.mullion.io.parquet.read;

import dev.mullion.io.ipc.Projection;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;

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

    /**
     * What a column of plain text takes uncompressed, if it is mostly indices into dictionary pages: plain values would
     * take four bytes each for their lengths alone.
     */
    public OptionalLong dictionaryBytes(String column) {
        List<Node> named = footer.columns().stream()
                .filter(node -> node.field().getName().equals(column))
                .toList();
        if (named.size() != 1
                || !(named.get(0) instanceof Node.Leaf leaf)
                || leaf.field().getDictionary() != null
                || !(leaf.field().getType() instanceof ArrowType.Utf8)
                || leaf.field().getMetadata().containsKey(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME)) {
            return OptionalLong.empty();
        }
        double bytes = 0;
        double values = 0;
        for (int group = 0; group < footer.rowGroups(); group++) {
            ColumnMetaData chunk = footer.chunk(group, leaf);
            // Shared prefixes say nothing about the size of the values.
            if (chunk.encodings.contains(Encoding.DELTA_BYTE_ARRAY)) {
                return OptionalLong.empty();
            }
            bytes += Math.max(0, chunk.total_uncompressed_size);
            values += chunk.num_values;
        }
        return bytes < Integer.BYTES * values ? OptionalLong.of((long) bytes) : OptionalLong.empty();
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

    /**
     * A reader of some columns and row groups, which closes the channel. No batch spans two row groups.
     *
     * @param indexed columns that have {@link #dictionaryBytes}, to be read as dictionary columns
     */
    public ArrowReader open(
            FileChannel file,
            Projection projection,
            Set<String> indexed,
            IntPredicate rowGroups,
            int threads,
            BufferAllocator allocator)
            throws IOException {
        List<Node> columns = projection.of(footer.columns()).stream()
                .map(node -> node instanceof Node.Leaf leaf
                                && indexed.contains(leaf.field().getName())
                        ? leaf.indexed()
                        : node)
                .toList();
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
