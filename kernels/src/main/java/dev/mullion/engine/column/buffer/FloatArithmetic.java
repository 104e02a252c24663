package dev.mullion.engine.column.buffer;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.runtime.Scratch;
import java.util.List;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/** The four operators on float64 values. A quotient is null where the divisor is zero. */
public record FloatArithmetic(char operator, Operand left, Operand right) implements ValueKernel {
    /** For two operands whose lanes would hold doubles. */
    public static @Nullable BufferKernel of(char operator, List<BufferKernel> operands) {
        // The range between two totals, as in scaling by the least and the greatest.
        if (operator == '-' && operands.get(0) instanceof Constant a && operands.get(1) instanceof Constant b) {
            return new Constant(Lane.toBits(Lane.toDouble(a.value()) - Lane.toDouble(b.value())), 0);
        }
        Operand left = Operand.of(operands.get(0));
        Operand right = Operand.of(operands.get(1));
        return left == null || right == null || operator == '%' ? null : new FloatArithmetic(operator, left, right);
    }

    @Override
    public int spareRanges() {
        return Operand.spareRanges(left, right);
    }

    @Override
    public long compute(RowRange rows, long[] valid, long room, long spare, Scratch scratch) {
        long a = left.compute(0, rows, valid, spare, scratch);
        long b = right.compute(1, rows, valid, spare, scratch);
        switch (operator) {
            case '+' -> add(a, left.stride(), b, right.stride(), room, rows.count());
            case '-' -> subtract(a, left.stride(), b, right.stride(), room, rows.count());
            case '*' -> multiply(a, left.stride(), b, right.stride(), room, rows.count());
            default -> divide(a, left.stride(), b, right.stride(), room, rows.count(), valid);
        }
        return room;
    }

    private static void add(long a, long strideA, long b, long strideB, long out, int count) {
        for (int i = 0; i < count; i++, a += strideA, b += strideB) {
            put(out + 8L * i, get(a) + get(b));
        }
    }

    private static void subtract(long a, long strideA, long b, long strideB, long out, int count) {
        for (int i = 0; i < count; i++, a += strideA, b += strideB) {
            put(out + 8L * i, get(a) - get(b));
        }
    }

    private static void multiply(long a, long strideA, long b, long strideB, long out, int count) {
        for (int i = 0; i < count; i++, a += strideA, b += strideB) {
            put(out + 8L * i, get(a) * get(b));
        }
    }

    private static void divide(long a, long strideA, long b, long strideB, long out, int count, long[] valid) {
        for (int i = 0; i < count; i++, a += strideA, b += strideB) {
            double divisor = get(b);
            put(out + 8L * i, get(a) / divisor);
            if (divisor == 0) {
                valid[i / Long.SIZE] &= ~(1L << i);
            }
        }
    }

    private static double get(long address) {
        return Double.longBitsToDouble(MemoryUtil.getLong(address));
    }

    private static void put(long address, double value) {
        MemoryUtil.putLong(address, Double.doubleToRawLongBits(value));
    }
}
