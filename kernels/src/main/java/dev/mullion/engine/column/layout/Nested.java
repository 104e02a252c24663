package dev.mullion.engine.column.layout;

import dev.mullion.engine.runtime.Block;
import dev.mullion.model.DataException;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Finds where a row of a union or of a run-end encoded array lies in its children. */
public final class Nested {
    private Nested() {}

    /** Whether the type leaves nulls to its children, and has no validity bitmap. */
    public static boolean delegatesNulls(ArrowType type) {
        return type instanceof ArrowType.Union || type instanceof ArrowType.RunEndEncoded;
    }

    public static boolean isValid(Field field, Chunk chunk, int row) {
        ArrowType type = Layout.storage(field);
        if (type instanceof ArrowType.Union union) {
            int child = unionChild(union, chunk, row);
            return child >= 0
                    && isValid(
                            field.getChildren().get(child), chunk.children().get(child), unionRow(union, chunk, row));
        }
        if (type instanceof ArrowType.RunEndEncoded) {
            return isValid(field.getChildren().get(1), chunk.children().get(1), run(field, chunk, row));
        }
        return chunk.nulls() == 0 || (chunk.nulls() < chunk.rows() && Bitmaps.get(chunk.address(0), row) != 0);
    }

    public static int typeId(ArrowType.Union union, int child) {
        int[] ids = union.getTypeIds();
        return ids == null || ids.length == 0 ? child : ids[child];
    }

    /** The child that holds a row, or -1 for the slots that Arrow Java leaves unset. */
    public static int unionChild(ArrowType.Union union, Chunk chunk, int row) {
        byte id = MemoryUtil.getByte(chunk.address(0) + row);
        int child = chunk.children().size() - 1;
        while (child >= 0 && typeId(union, child) != id) {
            child--;
        }
        return child;
    }

    public static int unionRow(ArrowType.Union union, Chunk chunk, int row) {
        return union.getMode() == UnionMode.Dense ? MemoryUtil.getInt(chunk.address(1) + 4L * row) : row;
    }

    /** The run that a row belongs to. */
    public static int run(Field field, Chunk chunk, int row) {
        Chunk ends = chunk.children().get(0);
        int width = ((ArrowType.Int) field.getChildren().get(0).getType()).getBitWidth() / Byte.SIZE;
        int low = 0;
        for (int high = ends.rows() - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            if (integerAt(ends.address(1), width, middle) > row) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    public static long integerAt(long buffer, int width, long index) {
        long address = buffer + width * index;
        return width == 2
                ? MemoryUtil.getShort(address)
                : width == 4 ? MemoryUtil.getInt(address) : MemoryUtil.getLong(address);
    }

    public static void setInteger(Block block, int width, long index, long value) {
        if (width < Long.BYTES && value >= 1L << (Byte.SIZE * width - 1)) {
            throw new DataException("one batch of a nested result has more elements than its " + Byte.SIZE * width
                    + "-bit offsets can count; use smaller batches");
        }
        for (int b = 0; b < width; b++) {
            block.setByte(width * index + b, (byte) (value >>> (Byte.SIZE * b)));
        }
    }
}
