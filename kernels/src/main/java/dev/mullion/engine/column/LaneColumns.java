package dev.mullion.engine.column;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Bitmaps;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.layout.FixedValues;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.types.pojo.Field;

/** Makes Arrow columns of one batch from whole lanes. They are the caller's. */
public final class LaneColumns implements AutoCloseable {
    private static final int MOST_ROWS_TO_SHARE = Long.SIZE;
    private static final int WIDEST = Layout.DECIMAL128.width;

    private final Block block;
    private final int rows;
    private final int bytesEach;
    private int used;

    /** Room in one allocation for so many columns that {@link #canShare} it. */
    public LaneColumns(int columns, int rows, Context context) {
        this.rows = rows;
        bytesEach = columns == 0 ? 0 : WIDEST * (rows + 1);
        block = context.memory().bytes((long) columns * bytesEach);
    }

    public static boolean canShare(ValueType type, int rows) {
        return rows <= MOST_ROWS_TO_SHARE
                && type.kind().isFixed()
                && type.kind() != Kind.NULL
                && type.kind() != Kind.BOOLEAN;
    }

    /** It sets the values of the lane's null rows to 0. */
    public Column add(Field field, ValueType type, Lane lane) {
        Layout layout = Layout.of(type.arrow());
        int nulls = lane.clearNulls(0, rows);
        for (int row = 0; layout == Layout.DECIMAL128 && row < rows; row++) {
            lane.high()[row] &= -lane.valid()[row];
        }
        Bitmaps.pack(lane.valid(), rows, block, used * Byte.SIZE);
        FixedValues.write(layout, lane, 0, rows, block, (used + WIDEST) / layout.width);
        List<ArrowBuf> buffers =
                List.of(block.part(used, Long.BYTES), block.part(used + WIDEST, (long) layout.width * rows));
        used += bytesEach;
        return Column.of(field, new Chunk(rows, nulls, buffers, List.of()), null);
    }

    public static Column of(Field field, ValueType type, Lane lane, int rows, Context context) {
        try (ColumnWriter writer = new ColumnWriter(type, Batches.of(rows), context)) {
            if (rows > 0) {
                writer.write(0, rows, lane, 0);
            }
            try (Column written = writer.finish()) {
                return new Column(field, written.chunks(), written.batches(), null);
            }
        }
    }

    @Override
    public void close() {
        block.close();
    }
}
