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
    SIGN,
    TO_FLOAT32;

    private static final long INFINITY = Double.doubleToLongBits(Double.POSITIVE_INFINITY);
    private static final long LEAST_FLOAT = Double.doubleToLongBits(Float.MIN_NORMAL);
    private static final long GREATEST_FLOAT = Double.doubleToLongBits(Float.MAX_VALUE);

    /** The bits of a double that a float32 lacks. */
    private static final long DROPPED = (1L << 29) - 1;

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
        if (this == TO_FLOAT32) {
            toFloats(values, results, count);
            return;
        }
        // A test of the function does not change within the loop, so the JIT compiler takes it out.
        for (int i = 0; i < count; i++) {
            long bits = MemoryUtil.getLong(values + 8L * i);
            double x = Double.longBitsToDouble(bits);
            double y = this == ABS ? Math.abs(x) : this == FLOOR ? Math.floor(x) : Math.ceil(x);
            MemoryUtil.putLong(results + 8L * i, this == SIGN ? signOf(bits) : Double.doubleToLongBits(y));
        }
    }

    /** A normal float32 is rounded to even in integer arithmetic, since conversions wait for each other before Java 22. */
    private static void toFloats(long values, long results, int count) {
        for (int i = 0; i < count; i++) {
            long bits = MemoryUtil.getLong(values + 8L * i);
            long rounded = (bits + (DROPPED >>> 1) + (bits >>> Long.bitCount(DROPPED) & 1)) & ~DROPPED;
            long size = bits & Long.MAX_VALUE;
            boolean isNormal = ((size - LEAST_FLOAT) | (GREATEST_FLOAT - size)) >= 0;
            MemoryUtil.putLong(results + 8L * i, isNormal ? rounded : toFloat(Double.longBitsToDouble(bits)));
        }
    }

    private static long toFloat(double value) {
        if (Float.isInfinite((float) value) && Double.isFinite(value)) {
            throw new ArithmeticException("float overflow");
        }
        return Double.doubleToRawLongBits((float) value);
    }
}
