package dev.mullion.io.ipc;

import dev.mullion.engine.column.type.DecimalWidth;
import dev.mullion.model.DataException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * Between the decimal32 and decimal64 of a file, and the decimal128 with a {@link DecimalWidth} mark that stands for
 * them in memory. In the fields here, as in a file, a dictionary column has the type of its values.
 */
final class NarrowDecimals {
    private static final int WIDE_BYTES = 16;

    private NarrowDecimals() {}

    /** The bytes of a decimal32 or decimal64, and 0 for any other type. */
    static int bytesOf(ArrowType type) {
        return type instanceof ArrowType.Decimal decimal && decimal.getBitWidth() < 128 ? decimal.getBitWidth() / 8 : 0;
    }

    static boolean occurIn(List<Field> stored) {
        return stored.stream().anyMatch(field -> bytesOf(field.getType()) > 0 || occurIn(field.getChildren()));
    }

    /** A stored field as it is in memory. A mark that another program stored is dropped: the type has the last word. */
    static Field widened(Field stored) {
        ArrowType type = stored.getType();
        Map<String, String> metadata = withoutMark(stored);
        if (type instanceof ArrowType.Decimal decimal && bytesOf(type) > 0) {
            metadata.put(DecimalWidth.KEY, Integer.toString(decimal.getBitWidth()));
            type = new ArrowType.Decimal(decimal.getPrecision(), decimal.getScale(), 128);
        }
        return changed(
                stored,
                type,
                metadata,
                stored.getChildren().stream().map(NarrowDecimals::widened).toList());
    }

    /** A field as it is stored, without marks. */
    static Field narrowed(Field field) {
        ArrowType type = field.getType();
        if (type instanceof ArrowType.Decimal decimal) {
            int bits = DecimalWidth.of(decimal, field.getMetadata());
            type = new ArrowType.Decimal(decimal.getPrecision(), decimal.getScale(), bits);
        }
        return changed(
                field,
                type,
                withoutMark(field),
                field.getChildren().stream().map(NarrowDecimals::narrowed).toList());
    }

    private static Map<String, String> withoutMark(Field field) {
        Map<String, String> metadata = new LinkedHashMap<>(field.getMetadata());
        metadata.remove(DecimalWidth.KEY);
        return metadata;
    }

    private static Field changed(Field field, ArrowType type, Map<String, String> metadata, List<Field> children) {
        return new Field(
                field.getName(), new FieldType(field.isNullable(), type, field.getDictionary(), metadata), children);
    }

    /** Values of so many bytes as decimal128, in a buffer of the caller's. */
    static ArrowBuf widen(ArrowBuf narrow, int bytes, int rows, BufferAllocator allocator) {
        Layouts.checkSize(narrow, (long) rows * bytes);
        return Buffers.filled(allocator, (long) rows * WIDE_BYTES, wide -> {
            long source = narrow.memoryAddress();
            long target = wide.memoryAddress();
            for (long row = 0; row < rows; row++) {
                long value = Buffers.integer(source, bytes, true, row);
                MemoryUtil.putLong(target + WIDE_BYTES * row, value);
                MemoryUtil.putLong(target + WIDE_BYTES * row + Long.BYTES, value >> 63);
            }
        });
    }

    /** Decimal128 values in the width of the stored field, in a buffer of the caller's. None is ever cut short. */
    static ArrowBuf narrow(Field stored, int rows, ArrowBuf validity, ArrowBuf wide, BufferAllocator allocator) {
        int bytes = bytesOf(stored.getType());
        return Buffers.filled(allocator, (long) rows * bytes, narrow -> {
            for (int row = 0; row < rows; row++) {
                long low = wide.getLong((long) WIDE_BYTES * row);
                long high = wide.getLong((long) WIDE_BYTES * row + Long.BYTES);
                boolean fits = high == low >> 63 && (bytes == Long.BYTES || low == (int) low);
                if (!fits && Buffers.isValid(validity, row)) {
                    throw new DataException(
                            "overflow: a value has more digits than its type, and does not fit decimal" + 8 * bytes,
                            "column \"" + stored.getName() + "\"",
                            null);
                }
                Buffers.setInteger(narrow, bytes, row, low);
            }
        });
    }
}
