package dev.mullion.io.parquet.read;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** A file's metadata, checked so that each row group with rows has a readable chunk for each leaf. */
final class Footer {
    private static final int MAGIC_BYTES = 4;
    private static final int TAIL_BYTES = Integer.BYTES + MAGIC_BYTES;

    /** Before 1.2.9, parquet-mr left the header of the dictionary page out of a chunk's size. */
    private static final int UNCOUNTED_HEADER_BYTES = 100;

    private final FileMetaData stored;
    private final long start;
    private final long fileSize;
    private final Map<String, String> metadata = new LinkedHashMap<>();
    private final List<Node> columns;
    private final List<Node.Leaf> leaves = new ArrayList<>();
    private long totalRows;

    private Footer(FileMetaData stored, long start, long fileSize) {
        this.stored = stored;
        this.start = start;
        this.fileSize = fileSize;
        for (KeyValue entry : Objects.requireNonNullElse(stored.key_value_metadata, List.<KeyValue>of())) {
            metadata.put(entry.key, Objects.requireNonNullElse(entry.value, ""));
        }
        String encoded = metadata.remove(StoredSchema.KEY);
        Schema hint = encoded == null ? null : StoredSchema.parse(encoded);
        if (hint != null) {
            hint.getCustomMetadata().forEach(metadata::putIfAbsent);
            metadata.remove(StoredSchema.KEY);
        }
        if (metadata.containsKey("org.apache.spark.version")) {
            // Spark has only microseconds, and dates such as 9999-12-31 that nanoseconds do not reach.
            stored.schema.stream()
                    .filter(element -> element.type == Type.INT96)
                    .forEach(element -> element.setConverted_type(ConvertedType.TIMESTAMP_MICROS));
        }
        columns = SchemaTree.columns(stored.schema, hint == null ? List.of() : hint.getFields());
        for (Node column : columns) {
            leaves.addAll(column.leaves());
        }
    }

    static Footer read(FileChannel file) throws IOException {
        long size = file.size();
        Damage.unless(size >= MAGIC_BYTES + TAIL_BYTES, "it is cut short");
        ByteBuffer tail = ByteBuffer.allocate(TAIL_BYTES).order(LITTLE_ENDIAN);
        new FileRange(file, size - TAIL_BYTES, size).read(tail);
        String magic = new String(tail.array(), Integer.BYTES, MAGIC_BYTES, ISO_8859_1);
        if (magic.equals("PARE")) {
            throw new DataException("encrypted Parquet cannot be read; decrypt it first");
        }
        Damage.unless(magic.equals("PAR1"), "it does not end with PAR1, so it may be cut short");
        long start = size - TAIL_BYTES - Integer.toUnsignedLong(tail.getInt(0));
        Damage.unless(start >= MAGIC_BYTES, "its footer claims to be longer than the file");
        FileRange range = new FileRange(file, start, size - TAIL_BYTES);
        Footer footer = new Footer(range.read(new FileMetaData(), "its footer"), start, size);
        footer.check();
        return footer;
    }

    private void check() {
        for (RowGroup group : stored.row_groups) {
            totalRows += group.num_rows;
            Damage.unless(group.num_rows >= 0 && totalRows >= 0, "a row group has an impossible number of rows");
            Damage.unless(group.columns.size() == leaves.size(), "a row group does not match the schema");
            for (Node.Leaf leaf : leaves) {
                try {
                    check(group.columns.get(leaf.index()), leaf, group.num_rows);
                } catch (Damage | DataException e) {
                    throw Damage.at("column \"" + leaf.path() + "\"", e);
                }
            }
        }
        // Early versions of parquet-rs left the total at zero.
        Damage.unless(
                totalRows == stored.num_rows || (stored.num_rows == 0 && !leaves.isEmpty()),
                "its row groups do not add up to its number of rows");
    }

    private void check(ColumnChunk column, Node.Leaf leaf, long rows) {
        if (column.isSetCrypto_metadata() || column.isSetEncrypted_column_metadata()) {
            throw new DataException("an encrypted column cannot be read; decrypt the file first");
        } else if (column.isSetFile_path() && !column.file_path.isEmpty()) {
            throw new DataException("its values are in another file, " + column.file_path + "; read that one");
        }
        ColumnMetaData chunk = column.meta_data;
        Damage.unless(chunk != null && chunk.type == leaf.physicalType(), "a chunk does not match the schema");
        Damage.unless(
                (leaf.repetition() == 0 || rows == 0) ? chunk.num_values == rows : chunk.num_values >= rows,
                "a chunk's number of values does not match its row group");
        if (rows > 0) {
            Decompression.checkSupported(chunk.codec);
            long first = firstPage(chunk);
            Damage.unless(
                    first >= MAGIC_BYTES
                            && chunk.total_compressed_size >= 0
                            && chunk.total_compressed_size <= start - first,
                    "a chunk lies outside the file");
        }
    }

    /** Some writers state a dictionary page offset of zero, with or without a dictionary. */
    private static long firstPage(ColumnMetaData chunk) {
        long dictionary = chunk.dictionary_page_offset;
        return dictionary > 0 && dictionary < chunk.data_page_offset ? dictionary : chunk.data_page_offset;
    }

    List<Node> columns() {
        return columns;
    }

    List<Node.Leaf> leaves() {
        return leaves;
    }

    Schema schema(List<Node> chosen) {
        return new Schema(chosen.stream().map(Node::field).toList(), metadata);
    }

    int rowGroups() {
        return stored.row_groups.size();
    }

    long rows(int rowGroup) {
        return stored.row_groups.get(rowGroup).num_rows;
    }

    double bytesPerRow() {
        return (double) fileSize / Math.max(1, totalRows);
    }

    ColumnMetaData chunk(int rowGroup, Node.Leaf leaf) {
        return stored.row_groups.get(rowGroup).columns.get(leaf.index()).meta_data;
    }

    FileRange pages(FileChannel file, ColumnMetaData chunk) {
        String writer = writer();
        boolean isShort = writer.equals("parquet-mr") || writer.startsWith("parquet-mr version 1.2.");
        long end = firstPage(chunk) + chunk.total_compressed_size + (isShort ? UNCOUNTED_HEADER_BYTES : 0);
        return new FileRange(file, firstPage(chunk), Math.min(end, start));
    }

    /** The order of a leaf's {@code min_value} and {@code max_value}, if the file states one. */
    @Nullable
    ColumnOrder order(Node.Leaf leaf) {
        return stored.getColumn_ordersSize() == leaves.size() ? stored.column_orders.get(leaf.index()) : null;
    }

    String writer() {
        return Objects.requireNonNullElse(stored.created_by, "");
    }
}
