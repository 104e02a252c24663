package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;

/** The last step of a kernel that chooses a row of the tile for each row. */
final class Picks {
    /** No row was chosen, and the result is null. */
    static final int NONE = -1;

    private Picks() {}

    static void copy(int[] picks, int rows, Lane source, boolean wide, Lane out) {
        byte[] sourceValid = source.valid();
        byte[] valid = out.valid();
        for (int i = 0; i < rows; i++) {
            valid[i] = (byte) (sourceValid[Math.max(0, picks[i])] & (~picks[i] >>> 31));
        }
        copy(picks, rows, source.values(), out.values());
        if (wide) {
            copy(picks, rows, source.high(), out.high());
        }
    }

    private static void copy(int[] picks, int rows, long[] source, long[] target) {
        for (int i = 0; i < rows; i++) {
            target[i] = source[Math.max(0, picks[i])];
        }
    }
}
