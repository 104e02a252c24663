package dev.mullion.engine.column.buffer;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.FixedValues;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.simd.KeyRange;
import dev.mullion.engine.simd.Loops;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * Whether a number or a time lies between two bounds, which with a negation is every comparison with a constant. Values
 * are tested as keys, longs in their order, in arithmetic that has no branch to mispredict.
 */
public final class InRange implements Condition {
    private static final long INFINITY = Double.doubleToLongBits(Double.POSITIVE_INFINITY);

    private final Column column;
    private final KeyRange range;

    private InRange(Column column, KeyRange range) {
        this.column = column;
        this.range = range;
    }

    /** Whether the bits of a float64 value, less its sign, are in a range. */
    public static @Nullable Condition ofMagnitudes(BufferKernel value, long least, long greatest) {
        Column column = Condition.plainColumn(value);
        return column == null || column.layout() != Layout.LONG
                ? null
                : new InRange(column, new KeyRange(Long.MAX_VALUE, false, least, greatest - least));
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
                ? KeyRange.keyOfDouble(constant.value())
                : kind == Kind.DECIMAL ? keyOfDecimal(constant.value(), constant.high()) : constant.value();
        // NaN lies outside every range of floats, and is greater than all of them.
        long lowest = kind == Kind.FLOAT ? -INFINITY : Long.MIN_VALUE;
        long highest = kind == Kind.FLOAT ? INFINITY : Long.MAX_VALUE;
        if (key <= lowest || key >= highest) {
            return null;
        }
        long least = ifLess != ifGreater ? lowest : key;
        long greatest = ifEqual != ifGreater ? key : key - 1;
        // A range of over half of all longs is tested as the range of the others.
        boolean isWide = greatest - least < 0;
        InRange range = new InRange(
                column,
                isWide
                        ? new KeyRange(-1, kind == Kind.FLOAT, greatest + 1, least - greatest - 2)
                        : new KeyRange(-1, kind == Kind.FLOAT, least, greatest - least));
        return ifGreater != isWide ? range.negated() : range;
    }

    private static boolean hasLoop(Column column) {
        return switch (column.layout()) {
            case INT8, UINT8, INT16, UINT16, INT32, UINT32, FLOAT32, DECIMAL128 -> true;
            case LONG -> column.type().kind() != Kind.UNSIGNED;
            default -> false;
        };
    }

    @Override
    public void test(RowRange rows, long[] wanted, long[] isTrue, long[] isFalse, Scratch scratch) {
        long[] keys = scratch.longs(RowRange.MOST_ROWS);
        read(rows, keys);
        Loops.ACTIVE.outside(range, keys, rows.words(), isFalse);
        for (int word = 0; word < rows.words(); word++) {
            long valid = rows.validity(column, word);
            isTrue[word] = valid & ~isFalse[word];
            isFalse[word] &= valid;
        }
    }

    private void read(RowRange rows, long[] into) {
        long buffer = rows.chunkOf(column).address(1);
        if (column.layout() != Layout.DECIMAL128) {
            FixedValues.read(column.layout(), buffer, rows.from(), rows.count(), Lane.over(into, new byte[0]), 0);
            return;
        }
        for (int i = 0, count = rows.count(); i < count; i++) {
            long value = buffer + 16L * (rows.from() + i);
            into[i] = keyOfDecimal(MemoryUtil.getLong(value), MemoryUtil.getLong(value + 8));
        }
    }

    /** A decimal that no long holds has the least or greatest key. */
    private static long keyOfDecimal(long low, long high) {
        return high == low >> 63 ? low : (high >> 63) ^ Long.MAX_VALUE;
    }
}
