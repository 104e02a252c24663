package dev.mullion.engine.column.buffer;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.simd.KeyRange;
import dev.mullion.engine.simd.Loops;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/** Whether one value is less than another, or else differs from it. The sign of their difference tells, without a branch. */
public record Comparison(boolean ofFloats, boolean isLess, Operand left, Operand right) implements Condition {
    private static final KeyRange NOT_NEGATIVE = new KeyRange(-1, false, 0, Long.MAX_VALUE);
    private static final KeyRange ZERO = new KeyRange(-1, false, 0, 0);

    /** For two operands whose lanes would hold doubles, or else signed longs. */
    public static @Nullable Condition of(boolean ofFloats, boolean isLess, BufferKernel first, BufferKernel second) {
        Operand left = Operand.of(first);
        Operand right = Operand.of(second);
        return left == null || right == null ? null : new Comparison(ofFloats, isLess, left, right);
    }

    @Override
    public int spareRanges() {
        return Operand.spareRanges(left, right);
    }

    @Override
    public void test(RowRange rows, long[] wanted, long[] isTrue, long[] isFalse, long spare, Scratch scratch) {
        long[] valid = isFalse;
        rows.setAll(valid);
        long a = left.compute(0, rows, valid, spare, scratch);
        long b = right.compute(1, rows, valid, spare, scratch);
        long[] orders = scratch.longs(RowRange.MOST_ROWS);
        if (ofFloats) {
            orderFloats(a, left.stride(), b, right.stride(), orders, rows.count());
        } else {
            orderLongs(a, left.stride(), b, right.stride(), orders, rows.count());
        }
        Loops.ACTIVE.outside(isLess ? NOT_NEGATIVE : ZERO, orders, rows.words(), isTrue);
        for (int word = 0; word < rows.words(); word++) {
            isTrue[word] &= valid[word];
            isFalse[word] = valid[word] & ~isTrue[word];
        }
    }

    /** Writes a negative number, zero or a positive one. NaN equals NaN and is above infinity, and both zeros are equal. */
    private static void orderFloats(long a, long strideA, long b, long strideB, long[] orders, int count) {
        for (int i = 0; i < count; i++, a += strideA, b += strideB) {
            double x = Lane.toDouble(MemoryUtil.getLong(a));
            double y = Lane.toDouble(MemoryUtil.getLong(b));
            double difference = x - y + 0.0;
            orders[i] = Double.isNaN(difference) ? Double.compare(x, y) : Lane.toBits(difference);
        }
    }

    private static void orderLongs(long a, long strideA, long b, long strideB, long[] orders, int count) {
        for (int i = 0; i < count; i++, a += strideA, b += strideB) {
            long x = MemoryUtil.getLong(a);
            long y = MemoryUtil.getLong(b);
            long difference = x - y;
            orders[i] = ((x ^ y) & (x ^ difference)) < 0 ? x | 1 : difference;
        }
    }
}
