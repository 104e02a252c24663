package dev.mullion.engine.column.buffer;

import java.util.List;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/** The functions of a float64 value that take less time than its way through a lane. */
public enum FloatFunction implements BufferKernel.Binder {
    ABS,
    FLOOR,
    CEILING;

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
        public long compute(RowRange rows, long[] valid, long room, long spare) {
            function.apply(operand.compute(rows, valid, room, spare), room, rows.count());
            return room;
        }
    }

    private void apply(long values, long results, int count) {
        // A test of the function does not change within the loop, so the JIT compiler takes it out.
        for (int i = 0; i < count; i++) {
            double x = Double.longBitsToDouble(MemoryUtil.getLong(values + 8L * i));
            double y = this == ABS ? Math.abs(x) : this == FLOOR ? Math.floor(x) : Math.ceil(x);
            MemoryUtil.putLong(results + 8L * i, Double.doubleToLongBits(y));
        }
    }
}
