package dev.mullion.engine.scalar;

import dev.mullion.engine.column.ColumnKernel;
import dev.mullion.engine.column.buffer.BufferKernel;
import dev.mullion.engine.column.lane.Lane;
import org.jspecify.annotations.Nullable;

/** What a {@link BoundExpr} does with its operands. Equal operations on equal operands are computed once. */
public interface Operation {
    /** Reads a column of the running plan. */
    record Input(int slot) implements Operation {}

    /** One value for all rows, of a class that {@link dev.mullion.model.tree.Node.Literal} lists. */
    record Constant(@Nullable Object value) implements Operation {}

    /**
     * Computes each row from the same row of its operands, which it is given as whole columns.
     *
     * @param name tells this operation from every other on the same operands and result type
     */
    record Columnwise(String name, ColumnKernel kernel) implements Operation {
        @Override
        public boolean equals(Object other) {
            return other instanceof Columnwise that && name.equals(that.name);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }
    }

    /**
     * Computes each row from the same row of its operands.
     *
     * @param name tells this operation from every other on the same operands and result type
     * @param conditional false lets a fault in any operand fail the row; true leaves faults to the kernel
     * @param onBuffers the same function for operands that need not be loaded into lanes, if it has one
     */
    record Elementwise(String name, ScalarKernel kernel, boolean conditional, BufferKernel.@Nullable Binder onBuffers)
            implements Operation {
        public Elementwise(String name, ScalarKernel kernel, boolean conditional) {
            this(name, kernel, conditional, null);
        }

        /** Applies the kernel, and passes on the operands' faults unless it does so itself. */
        public void run(Lane[] operands, int rows, Lane out) {
            kernel.apply(operands, rows, out);
            for (Lane operand : operands) {
                for (int row = 0; !conditional && operand.hasFaults() && row < rows; row++) {
                    out.inheritFault(row, operand);
                }
            }
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Elementwise that && name.equals(that.name);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }
    }
}
