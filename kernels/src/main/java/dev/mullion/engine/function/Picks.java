package dev.mullion.engine.function;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Tile;

/** The last step of a kernel that chooses a row of the tile for each row. */
public final class Picks {
    /** No row was chosen, and the result is null. */
    public static final int NONE = -1;

    private Picks() {}

    public static void copy(int[] picks, Tile tile, Lane source, boolean wide, Lane out) {
        byte[] sourceValid = source.valid();
        byte[] valid = out.valid();
        for (int i = tile.from(), to = tile.to(); i < to; i++) {
            valid[i] = (byte) (sourceValid[Math.max(0, picks[i])] & (~picks[i] >>> 31));
        }
        copy(picks, tile, source.values(), out.values());
        if (wide) {
            copy(picks, tile, source.high(), out.high());
        }
    }

    private static void copy(int[] picks, Tile tile, long[] source, long[] target) {
        for (int i = tile.from(), to = tile.to(); i < to; i++) {
            target[i] = source[Math.max(0, picks[i])];
        }
    }
}
