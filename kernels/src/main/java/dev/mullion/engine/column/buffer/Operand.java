package dev.mullion.engine.column.buffer;

import dev.mullion.engine.runtime.Scratch;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * An operand of a {@link ValueKernel} or a {@link Comparison}.
 *
 * @param stride the bytes from one row's value to the next: none for a constant
 */
record Operand(ValueKernel values, long stride) {
    /** Null unless it is a constant or a {@link ValueKernel}. */
    static @Nullable Operand of(BufferKernel kernel) {
        if (kernel instanceof BufferKernel.Constant constant) {
            return new Operand(
                    (rows, valid, room, spare, scratch) -> {
                        MemoryUtil.putLong(room, constant.value());
                        return room;
                    },
                    0);
        }
        ValueKernel values = ValueKernel.of(kernel);
        return values == null ? null : new Operand(values, Long.BYTES);
    }

    /** The spare ranges of a kernel with these two operands. */
    static int spareRanges(Operand first, Operand second) {
        return 2 + Math.max(first.values.spareRanges(), second.values.spareRanges());
    }

    /** As {@link ValueKernel#compute}, for the operand 0 or 1 of such a kernel. */
    long compute(int place, RowRange rows, long[] valid, long spare, Scratch scratch) {
        long size = ValueKernel.RANGE_BYTES;
        return values.compute(rows, valid, spare + place * size, spare + 2 * size, scratch);
    }
}
