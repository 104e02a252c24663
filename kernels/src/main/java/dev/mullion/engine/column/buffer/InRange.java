package dev.mullion.engine.column.buffer;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.runtime.Scratch;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * Whether a number or a time lies between two bounds, which with a negation is every comparison with a constant. Values
 * are tested as keys, longs in their order, in arithmetic that has no branch to mispredict.
 */
public final class InRange implements Condition {
    private static final long INFINITY = Double.doubleToLongBits(Double.POSITIVE_INFINITY);

    private final Column column;
    private final long least;
    private final long span;

    private InRange(Column column, long least, long greatest) {
        this.column = column;
        this.least = least;
        this.span = greatest - least;
    }

    /** The comparison of a value with a constant that is true on the given outcomes, of which there are one or two. */
    public static @Nullable Condition comparing(
            BufferKernel value, BufferKernel bound, boolean ifLess, boolean ifEqual, boolean ifGreater) {
        Column column = Condition.plainColumn(value);
        if (column == null || !(bound instanceof Constant constant) || !hasLoop(column)) {
            return null;
        }
        Kind kind = column.type().kind();
        long key = kind == Kind.FLOAT
                ? keyOfDouble(constant.value())
                : kind == Kind.DECIMAL ? keyOfDecimal(constant.value(), constant.high()) : constant.value();
        // NaN lies outside every range of floats, and is greater than all of them.
        long lowest = kind == Kind.FLOAT ? -INFINITY : Long.MIN_VALUE;
        long highest = kind == Kind.FLOAT ? INFINITY : Long.MAX_VALUE;
        if (key <= lowest || key >= highest) {
            return null;
        }
        InRange range = new InRange(column, ifLess != ifGreater ? lowest : key, ifEqual != ifGreater ? key : key - 1);
        return ifGreater ? range.negated() : range;
    }

    private static boolean hasLoop(Column column) {
        return switch (column.layout()) {
            case INT32, UINT32, DECIMAL128 -> true;
            case LONG -> column.type().kind() != Kind.UNSIGNED;
            default -> false;
        };
    }

    @Override
    public void test(RowRange rows, long[] wanted, long[] isTrue, long[] isFalse, Scratch scratch) {
        Layout layout = column.layout();
        long values = rows.chunkOf(column).address(1) + (long) layout.width * rows.from();
        for (int word = 0; word < rows.words(); word++, values += (long) layout.width * Long.SIZE) {
            long tested = wanted[word] & rows.validity(column, word);
            long outside = tested == 0 ? 0 : outside(layout, values, rows.rowsIn(word));
            isTrue[word] = tested & ~outside;
            isFalse[word] = tested & outside;
        }
    }

    private long outside(Layout layout, long values, int count) {
        long bits = switch (layout) {
            case INT32, UINT32 -> ints(values, layout == Layout.INT32 ? -1 : 0xFFFF_FFFFL, count);
            case DECIMAL128 -> decimals(values, count);
            default -> column.type().kind() == Kind.FLOAT ? doubles(values, count) : longs(values, count);
        };
        return bits >>> (Long.SIZE - count);
    }

    private long ints(long values, long mask, int count) {
        long bits = 0;
        for (int i = 0; i < count; i++) {
            bits = (bits >>> 1) | signIfOutside(MemoryUtil.getInt(values + 4L * i) & mask);
        }
        return bits;
    }

    private long longs(long values, int count) {
        long bits = 0;
        for (int i = 0; i < count; i++) {
            bits = (bits >>> 1) | signIfOutside(MemoryUtil.getLong(values + 8L * i));
        }
        return bits;
    }

    private long doubles(long values, int count) {
        long bits = 0;
        for (int i = 0; i < count; i++) {
            bits = (bits >>> 1) | signIfOutside(keyOfDouble(MemoryUtil.getLong(values + 8L * i)));
        }
        return bits;
    }

    private long decimals(long values, int count) {
        long bits = 0;
        for (int i = 0; i < count; i++) {
            long value = values + 16L * i;
            bits = (bits >>> 1) | signIfOutside(keyOfDecimal(MemoryUtil.getLong(value), MemoryUtil.getLong(value + 8)));
        }
        return bits;
    }

    /** The borrow of an unsigned subtraction. */
    private long signIfOutside(long key) {
        long distance = key - least;
        return ((~span & distance) | ((~span | distance) & (span - distance))) & Long.MIN_VALUE;
    }

    /** Both zeros have the key 0. */
    private static long keyOfDouble(long bits) {
        long sign = bits >> 63;
        return (bits ^ (sign >>> 1)) - sign;
    }

    /** A decimal that no long holds has the least or greatest key. */
    private static long keyOfDecimal(long low, long high) {
        return high == low >> 63 ? low : (high >> 63) ^ Long.MAX_VALUE;
    }
}
