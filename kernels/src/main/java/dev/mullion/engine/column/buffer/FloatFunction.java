package dev.mullion.engine.column.buffer;

import dev.mullion.engine.runtime.Scratch;
import java.util.List;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/** The functions of a float64 value that take less time than its way through a lane. */
public enum FloatFunction implements BufferKernel.Binder {
    ABS,
    FLOOR,
    CEILING,
    /** Its result is an int64. */
    SIGN;

    private static final long INFINITY = Double.doubleToLongBits(Double.POSITIVE_INFINITY);

    /** -1, 0 or 1 for the bits of a double, and 0 for NaN. */
    public static long signOf(long bits) {
        long size = bits & Long.MAX_VALUE;
        long isNeitherZeroNorNan = (-size & ~(INFINITY - size)) >> 63;
        return (bits >> 63 | 1) & isNeitherZeroNorNan;
    }

    @Override
    public @Nullable BufferKernel bind(List<BufferKernel> operands) {
        ValueKernel operand = ValueKernel.of(operands.get(0));
        return operand == null ? null : new Applied(this, operand);
    }

    private record Applied(FloatFunction function, ValueKernel operand) implements ValueKernel {
        @Override
        public int spareRanges() {
            return operand.spareRanges();
        }

        @Override
        public long compute(RowRange rows, long[] valid, long room, long spare, Scratch scratch) {
            function.apply(operand.compute(rows, valid, room, spare, scratch), room, rows.count());
            return room;
        }
    }

    private void apply(long values, long results, int count) {
        // A test of the function does not change within the loop, so the JIT compiler takes it out.
        for (int i = 0; i < count; i++) {
            long bits = MemoryUtil.getLong(values + 8L * i);
            double x = Double.longBitsToDouble(bits);
            double y = this == ABS ? Math.abs(x) : this == FLOOR ? Math.floor(x) : Math.ceil(x);
            MemoryUtil.putLong(results + 8L * i, this == SIGN ? signOf(bits) : Double.doubleToLongBits(y));
        }
    }
}
