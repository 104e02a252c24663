package dev.mullion.engine.column.buffer;

import java.util.List;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/** The four operators on float64 values. A quotient is null where the divisor is zero. */
public record FloatArithmetic(char operator, Operand left, Operand right) implements ValueKernel {
    /** @param stride the bytes from one row's value to the next: none for a constant */
    record Operand(ValueKernel values, long stride) {
        static @Nullable Operand of(BufferKernel kernel) {
            if (kernel instanceof Constant constant) {
                return new Operand(
                        (rows, valid, room, spare) -> {
                            MemoryUtil.putLong(room, constant.value());
                            return room;
                        },
                        0);
            }
            ValueKernel values = ValueKernel.of(kernel);
            return values == null ? null : new Operand(values, Double.BYTES);
        }
    }

    /** For two operands whose lanes would hold doubles. */
    public static @Nullable ValueKernel of(char operator, List<BufferKernel> operands) {
        Operand left = Operand.of(operands.get(0));
        Operand right = Operand.of(operands.get(1));
        return left == null || right == null || operator == '%' ? null : new FloatArithmetic(operator, left, right);
    }

    @Override
    public int spareRanges() {
        return 2 + Math.max(left.values.spareRanges(), right.values.spareRanges());
    }

    @Override
    public long compute(RowRange rows, long[] valid, long room, long spare) {
        long a = left.values.compute(rows, valid, spare, spare + 2L * RANGE_BYTES);
        long b = right.values.compute(rows, valid, spare + RANGE_BYTES, spare + 2L * RANGE_BYTES);
        switch (operator) {
            case '+' -> add(a, left.stride, b, right.stride, room, rows.count());
            case '-' -> subtract(a, left.stride, b, right.stride, room, rows.count());
            case '*' -> multiply(a, left.stride, b, right.stride, room, rows.count());
            default -> divide(a, left.stride, b, right.stride, room, rows.count(), valid);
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
