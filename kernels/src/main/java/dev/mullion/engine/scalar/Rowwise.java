package dev.mullion.engine.scalar;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import org.jspecify.annotations.Nullable;

/**
 * A function that is null where any operand is, defined row by row, and perhaps computed by a faster loop.
 *
 * @param general the definition, which also raises every fault
 * @param fastPath computes all rows as the definition would, but for those that it {@linkplain #defer defers}. It finds
 *     the validity set, and must bear the arbitrary values of null rows
 */
public record Rowwise(Kernels.RowKernel general, @Nullable ScalarKernel fastPath) implements ScalarKernel {
    /** Leaves a row, unless it is null, to the definition. Until then its validity is -1. */
    public static void defer(Lane out, int row) {
        byte[] valid = out.valid();
        valid[row] = (byte) -(valid[row] & 1);
    }

    @Override
    public void apply(Lane[] in, int rows, Lane out) {
        Kernels.intersectValidity(in, rows, out);
        byte[] valid = out.valid();
        if (fastPath != null) {
            fastPath.apply(in, rows, out);
        } else {
            for (int row = 0; row < rows; row++) {
                defer(out, row);
            }
        }
        for (int row = Bytes.firstNegative(valid, 0, rows);
                row < rows;
                row = Bytes.firstNegative(valid, row + 1, rows)) {
            valid[row] = 1;
            general.apply(in, row, out);
        }
    }
}
