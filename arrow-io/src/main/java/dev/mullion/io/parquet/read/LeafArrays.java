package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.copyMemory;
import static org.apache.arrow.memory.util.MemoryUtil.getInt;
import static org.apache.arrow.memory.util.MemoryUtil.getLong;
import static org.apache.arrow.memory.util.MemoryUtil.putByte;
import static org.apache.arrow.memory.util.MemoryUtil.putInt;
import static org.apache.arrow.memory.util.MemoryUtil.putLong;
import static org.apache.arrow.memory.util.MemoryUtil.setMemory;

import dev.mullion.engine.column.layout.Layout;
import dev.mullion.model.DataException;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.parquet.format.Type;

/** Lays decoded values out as an Arrow array, with a zero or an empty value at each null. It consumes the values. */
final class LeafArrays {
    private static final int VIEW_BYTES = 16;
    private static final int INLINE_BYTES = 12;

    private LeafArrays() {}

    /** The array of a field's type, whether or not the field has a dictionary. */
    static ArrayData of(Field field, Type physical, Values values, Validity validity, Arena arena) {
        ArrowType type = Layout.storage(field);
        int length = validity.length();
        if (type instanceof ArrowType.Null) {
            return new ArrayData(length, length, List.of(), List.of(), null);
        }
        List<Bytes> buffers = switch (type.getTypeID()) {
            case Bool -> List.of(pack(spread(values, validity), length, arena));
            case Utf8, Binary -> List.of(spreadOffsets(values, validity), values.data());
            case LargeUtf8, LargeBinary -> List.of(widen(spreadOffsets(values, validity), arena), values.data());
            case Utf8View, BinaryView -> views(spreadOffsets(values, validity), values.data(), length, arena);
            default -> List.of(spread(Conversions.convert(values, physical, type, arena), validity));
        };
        return ArrayData.of(validity.of(field, arena), buffers, List.of());
    }

    /** Nulls stay even if the field is not nullable, because the dictionary may have no entry to point at. */
    static ArrayData indices(ArrowType.Int type, Values indices, Validity validity, Arena arena) {
        Values resized = Conversions.resize(indices, type.getBitWidth() / 8, arena);
        return ArrayData.of(validity, List.of(spread(resized, validity)), List.of());
    }

    /** From 32-bit numbers to 64-bit ones. */
    static Bytes widen(Bytes offsets, Arena arena) {
        Bytes wide = arena.sized(2 * offsets.size());
        long source = offsets.address();
        long target = wide.address();
        int count = (int) (offsets.size() / 4);
        for (int i = 0; i < count; i++) {
            putLong(target + 8L * i, getInt(source + 4L * i));
        }
        return wide;
    }

    /** Moves the values apart where they lie: from the last to the first, and each run between nulls at once. */
    private static Bytes spread(Values values, Validity validity) {
        long width = values.width();
        values.append(validity.nulls());
        long data = values.data().address();
        long bits = validity.bits().address();
        int end = validity.length();
        for (int nulls = validity.nulls(); nulls > 0; nulls--) {
            int gap = lastNullBefore(end, bits);
            long run = data + width * (gap + 1);
            if (gap + 1 < end) {
                copyMemory(run - width * nulls, run, width * (end - gap - 1));
            }
            zero(run - width, width);
            end = gap;
        }
        return values.data();
    }

    private static int lastNullBefore(int end, long bits) {
        int word = (end - 1) >>> 6;
        long nulls = ~getLong(bits + 8L * word) & (-1L >>> -end);
        while (nulls == 0) {
            nulls = ~getLong(bits + 8L * --word);
        }
        return 64 * word + 63 - Long.numberOfLeadingZeros(nulls);
    }

    private static void zero(long address, long width) {
        if (width % Integer.BYTES != 0) {
            setMemory(address, width, (byte) 0);
            return;
        }
        for (int at = 0; at < width; at += Integer.BYTES) {
            putInt(address + at, 0);
        }
    }

    private static Bytes spreadOffsets(Values values, Validity validity) {
        values.offsets().append(4L * validity.nulls());
        long offsets = values.offsets().address();
        int from = values.count();
        for (int to = validity.length(); to > from; to--) {
            putInt(offsets + 4L * to, getInt(offsets + 4L * from));
            from -= validity.isValid(to - 1) ? 1 : 0;
        }
        return values.offsets();
    }

    private static Bytes pack(Bytes booleans, int length, Arena arena) {
        Bytes bits = arena.sized((length + 7L) / 8);
        setMemory(booleans.append(Long.BYTES), Long.BYTES, (byte) 0);
        for (long i = 0; i < bits.size(); i++) {
            // The product gathers the lowest bit of each of eight bytes in its highest byte.
            putByte(bits.address() + i, (byte) ((getLong(booleans.address() + 8 * i) * 0x0102040810204080L) >>> 56));
        }
        return bits;
    }

    /** A view is the length and then either the value, or its first four bytes, a buffer number and an offset. */
    private static List<Bytes> views(Bytes offsets, Bytes data, int length, Arena arena) {
        if (length > Integer.MAX_VALUE / VIEW_BYTES) {
            throw new DataException(
                    "a batch has " + length + " string views, and the limit is " + Integer.MAX_VALUE / VIEW_BYTES);
        }
        Bytes views = arena.sized((long) length * VIEW_BYTES);
        long starts = offsets.address();
        long values = data.address();
        long view = views.address();
        boolean areAllInline = true;
        for (int i = 0; i < length; i++, view += VIEW_BYTES) {
            int start = getInt(starts + 4L * i);
            int size = getInt(starts + 4L * i + 4) - start;
            long prefix = getLong(values + start) & lowBytes(Math.min(size, 4));
            putLong(view, (prefix << 32) | size);
            if (size <= INLINE_BYTES) {
                putLong(view + 8, getLong(values + start + 4) & lowBytes(size - 4));
            } else {
                putLong(view + 8, (long) start << 32);
                areAllInline = false;
            }
        }
        return areAllInline ? List.of(views) : List.of(views, data);
    }

    private static long lowBytes(int count) {
        return count <= 0 ? 0 : -1L >>> (Long.SIZE - 8 * count);
    }
}
