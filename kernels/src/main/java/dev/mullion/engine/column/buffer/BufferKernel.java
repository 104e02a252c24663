package dev.mullion.engine.column.buffer;

import dev.mullion.engine.column.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression on particular columns that reads them where they lie, and needs no lanes. It gives the bits that its
 * twin on lanes gives, and throws {@link ArithmeticException} for a row that may fail, even a null one, so that the caller
 * starts again in lanes. Workers share it, so it keeps no state.
 */
public sealed interface BufferKernel permits BufferKernel.Stored, BufferKernel.Constant, Condition, ValueKernel {
    /** How many ranges of values it needs room for, besides that of its result. */
    default int spareRanges() {
        return 0;
    }

    /** How an element-wise function runs on buffers. */
    @FunctionalInterface
    interface Binder {
        /** Null if the function has no loop for these operands or their layouts. */
        @Nullable
        BufferKernel bind(List<BufferKernel> operands);
    }

    /** For each row, a column's value so many rows on, or null past either end. */
    record Stored(Column column, int offset) implements BufferKernel {}

    /** A value that is not null, as a lane holds it. */
    record Constant(long value, long high) implements BufferKernel {}
}
