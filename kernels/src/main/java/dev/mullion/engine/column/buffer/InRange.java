package dev.mullion.engine.column.buffer;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.FixedValues;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.runtime.RawMemory;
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
    private final Search search;

    /** Sets the bits of the rows whose values, in this buffer, lie outside. */
    private interface Search {
        void findOutside(long buffer, RowRange rows, long[] bits, Scratch scratch);
    }

    private InRange(Column column, Search search) {
        this.column = column;
        this.search = search;
    }

    /** Whether the bits of a float64 value, less its sign, are in a range. */
    public static @Nullable Condition ofMagnitudes(BufferKernel value, long least, long greatest) {
        Column column = Condition.plainColumn(value);
        return column == null || column.layout() != Layout.LONG
                ? null
                : ofKeys(column, new KeyRange(Long.MAX_VALUE, false, least, greatest - least));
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
        Condition range = between(column, least, greatest);
        return ifGreater ? range.negated() : range;
    }

    private static Condition between(Column column, long least, long greatest) {
        Layout layout = column.layout();
        long firstInt = Math.max(least, layout == Layout.INT32 ? Integer.MIN_VALUE : 0);
        long lastInt = Math.min(greatest, layout == Layout.INT32 ? Integer.MAX_VALUE : 0xFFFF_FFFFL);
        if ((layout == Layout.INT32 || layout == Layout.UINT32) && firstInt <= lastInt) {
            return new InRange(column, (buffer, rows, bits, scratch) -> {
                int[] values = scratch.ints(RowRange.MOST_ROWS);
                RawMemory.read(buffer + 4L * rows.from(), values, 0, rows.count());
                Loops.ACTIVE.outside((int) firstInt, (int) (lastInt - firstInt), values, rows.words(), bits);
            });
        }
        boolean isFloat = column.type().kind() == Kind.FLOAT;
        // A range of over half of all longs is tested as the range of the others.
        return greatest - least < 0
                ? ofKeys(column, new KeyRange(-1, isFloat, greatest + 1, least - greatest - 2))
                        .negated()
                : ofKeys(column, new KeyRange(-1, isFloat, least, greatest - least));
    }

    private static Condition ofKeys(Column column, KeyRange range) {
        return new InRange(column, (buffer, rows, bits, scratch) -> {
            long[] values = scratch.longs(RowRange.MOST_ROWS);
            read(column.layout(), buffer, rows, values);
            Loops.ACTIVE.outside(range, values, rows.words(), bits);
        });
    }

    private static boolean hasLoop(Column column) {
        return switch (column.layout()) {
            case INT8, UINT8, INT16, UINT16, INT32, UINT32, FLOAT32, DECIMAL128 -> true;
            case LONG -> column.type().kind() != Kind.UNSIGNED;
            default -> false;
        };
    }

    @Override
    public void test(RowRange rows, long[] wanted, long[] isTrue, long[] isFalse, long spare, Scratch scratch) {
        search.findOutside(rows.chunkOf(column).address(1), rows, isFalse, scratch);
        for (int word = 0; word < rows.words(); word++) {
            long valid = rows.validity(column, word);
            isTrue[word] = valid & ~isFalse[word];
            isFalse[word] &= valid;
        }
    }

    private static void read(Layout layout, long buffer, RowRange rows, long[] into) {
        if (layout != Layout.DECIMAL128) {
            FixedValues.read(layout, buffer, rows.from(), rows.count(), Lane.over(into, new byte[0]), 0);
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
