package dev.mullion.engine.function;

import dev.mullion.engine.scalar.Operation;

/** The operations that window functions add to the element-wise ones. Kernels see only values of a fixed kind. */
public sealed interface WindowOperation extends Operation {
    /** Runs a kernel on the operands, in the order of a window. */
    record Evaluate(String function, Kernel kernel, WindowKeys window) implements WindowOperation {
        public Evaluate with(Kernel twin) {
            return new Evaluate(function, twin, window);
        }
    }

    /** Stands for each value of its operand by an int64, null where the value is. */
    enum View implements WindowOperation {
        /** The value's row, for a kernel that only moves values. */
        ROW_NUMBERS,
        /** The value's place in the order of all, for a kernel that compares them. */
        RANKS
    }

    /** Turns the row numbers that the second operand gives back into values of the first. */
    enum Lookup implements WindowOperation {
        /** One row number for each row. */
        VALUES,
        /** For each row a binary value of little-endian int32 row numbers, which becomes a list. */
        LISTS
    }
}
