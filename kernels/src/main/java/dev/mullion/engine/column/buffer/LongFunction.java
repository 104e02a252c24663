package dev.mullion.engine.column.buffer;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.runtime.Scratch;
import java.util.List;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/** The functions of int64 values and ticks. */
public enum LongFunction implements BufferKernel.Binder {
    ADD,
    SUBTRACT,
    MULTIPLY,
    ABS,
    /** Its second operand must be a constant. */
    NULL_IF,
    TO_INT32,
    TO_FLOAT64;

    @Override
    public @Nullable BufferKernel bind(List<BufferKernel> operands) {
        Operand left = Operand.of(operands.get(0));
        Operand right = Operand.of(operands.size() > 1 ? operands.get(1) : new BufferKernel.Constant(0, 0));
        return left == null || right == null ? null : new Applied(this, left, right);
    }

    private record Applied(LongFunction function, Operand left, Operand right) implements ValueKernel {
        @Override
        public int spareRanges() {
            return Operand.spareRanges(left, right);
        }

        @Override
        public long compute(RowRange rows, long[] valid, long room, long spare, Scratch scratch) {
            long a = left.compute(0, rows, valid, spare, scratch);
            long b = right.compute(1, rows, valid, spare, scratch);
            switch (function) {
                case ADD -> add(a, left.stride(), b, right.stride(), room, rows.count());
                case SUBTRACT -> subtract(a, left.stride(), b, right.stride(), room, rows.count());
                case MULTIPLY -> multiply(a, left.stride(), b, right.stride(), room, rows.count());
                case ABS -> magnitudes(a, left.stride(), room, rows.count());
                case NULL_IF -> nullIf(a, left.stride(), MemoryUtil.getLong(b), room, rows.count(), valid);
                case TO_INT32 -> toInts(a, left.stride(), room, rows.count());
                case TO_FLOAT64 -> toDoubles(a, left.stride(), room, rows.count());
            }
            return room;
        }
    }

    private static void add(long a, long strideA, long b, long strideB, long out, int count) {
        for (int i = 0; i < count; i++, a += strideA, b += strideB) {
            MemoryUtil.putLong(out + 8L * i, Math.addExact(MemoryUtil.getLong(a), MemoryUtil.getLong(b)));
        }
    }

    private static void subtract(long a, long strideA, long b, long strideB, long out, int count) {
        for (int i = 0; i < count; i++, a += strideA, b += strideB) {
            MemoryUtil.putLong(out + 8L * i, Math.subtractExact(MemoryUtil.getLong(a), MemoryUtil.getLong(b)));
        }
    }

    private static void multiply(long a, long strideA, long b, long strideB, long out, int count) {
        for (int i = 0; i < count; i++, a += strideA, b += strideB) {
            MemoryUtil.putLong(out + 8L * i, Math.multiplyExact(MemoryUtil.getLong(a), MemoryUtil.getLong(b)));
        }
    }

    private static void magnitudes(long a, long stride, long out, int count) {
        for (int i = 0; i < count; i++, a += stride) {
            long value = MemoryUtil.getLong(a);
            MemoryUtil.putLong(out + 8L * i, Math.subtractExact(value ^ (value >> 63), value >> 63));
        }
    }

    private static void toInts(long a, long stride, long out, int count) {
        for (int i = 0; i < count; i++, a += stride) {
            MemoryUtil.putLong(out + 8L * i, (long) Math.toIntExact(MemoryUtil.getLong(a)));
        }
    }

    private static void nullIf(long a, long stride, long dropped, long out, int count, long[] valid) {
        for (int i = 0; i < count; i++, a += stride) {
            long value = MemoryUtil.getLong(a);
            MemoryUtil.putLong(out + 8L * i, value);
            if (value == dropped) {
                valid[i / Long.SIZE] &= ~(1L << i);
            }
        }
    }

    private static void toDoubles(long a, long stride, long out, int count) {
        for (int i = 0; i < count; i++, a += stride) {
            long value = MemoryUtil.getLong(a);
            boolean isSmall = (value + (1L << 51)) >>> 52 == 0;
            MemoryUtil.putLong(out + 8L * i, Lane.toBits(isSmall ? Lane.countAsDouble(value) : (double) value));
        }
    }
}
