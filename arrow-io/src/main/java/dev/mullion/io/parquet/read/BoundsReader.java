package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.getByte;
import static org.apache.arrow.memory.util.MemoryUtil.putByte;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The one batch of {@link ParquetTable#bounds}. */
final class BoundsReader extends ArrowReader {
    private final Footer footer;
    private final List<Node> columns;
    private boolean isRead;

    BoundsReader(Footer footer, List<Node> columns, BufferAllocator allocator) {
        super(allocator, NoCompressionCodec.Factory.INSTANCE);
        this.footer = footer;
        this.columns = columns;
    }

    @Override
    protected Schema readSchema() {
        return new Schema(
                columns.stream().map(column -> plain(column.field(), true)).toList());
    }

    private static Field plain(Field field, boolean nullable) {
        List<Field> children = field.getChildren().stream()
                .map(child -> plain(child, child.isNullable()))
                .toList();
        return new Field(
                field.getName(), new FieldType(nullable, field.getType(), null, field.getMetadata()), children);
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        VectorSchemaRoot root = getVectorSchemaRoot();
        root.clear();
        if (isRead) {
            return false;
        }
        isRead = true;
        for (int i = 0; i < columns.size(); i++) {
            Field field = root.getSchema().getFields().get(i);
            if (columns.get(i) instanceof Node.Leaf leaf) {
                try (Arena arena = new Arena(allocator)) {
                    bounds(leaf, field, arena).load(field, root.getVector(i), this);
                }
            } else {
                root.getVector(i).setInitialCapacity(2 * footer.rowGroups());
                root.getVector(i).allocateNew();
            }
        }
        root.setRowCount(2 * footer.rowGroups());
        return true;
    }

    private ArrayData bounds(Node.Leaf leaf, Field field, Arena arena) {
        int rows = 2 * footer.rowGroups();
        Values values = new Values(leaf.width(), 0, 0, arena);
        Bytes bits = arena.filled(Validity.bytesFor(rows), 0);
        for (int group = 0; group < footer.rowGroups(); group++) {
            Bounds bounds = Bounds.of(footer, group, leaf);
            add(bounds.lower(), 2 * group, values, bits);
            add(bounds.upper(), 2 * group + 1, values, bits);
        }
        return LeafArrays.of(
                field, leaf.physicalType(), values, new Validity(bits, rows, rows - values.count()), arena);
    }

    private static void add(@Nullable ByteBuffer bound, int row, Values values, Bytes bits) {
        if (bound != null) {
            int start = (int) values.data().size();
            values.append(new int[] {bound.limit()}, 1);
            values.data().nio().put(start, bound, 0, bound.limit());
            long flags = bits.address() + row / 8;
            putByte(flags, (byte) (getByte(flags) | (1 << (row % 8))));
        }
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected void closeReadSource() {}
}
