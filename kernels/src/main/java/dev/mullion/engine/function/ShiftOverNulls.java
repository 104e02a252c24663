package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.frame.Reach;
import dev.mullion.engine.frame.Tile;

/** {@code lag} and {@code lead} with {@code IGNORE NULLS}, whose offset, never 0, counts only rows with a value. */
record ShiftOverNulls(int offset, boolean wide) implements Kernel {
    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        ValidRows valid = ValidRows.of(operands[0], tile);
        int[] before = valid.before();
        int[] starts = tile.partitionStarts();
        int[] picks = tile.scratch().ints(tile.rows());
        for (int p = 0; p < tile.partitions(); p++) {
            int first = before[starts[p]];
            int end = before[starts[p + 1]];
            for (int i = starts[p]; i < starts[p + 1]; i++) {
                long index = offset < 0 ? (long) before[i] + offset : before[i + 1] + (offset - 1L);
                picks[i] = index >= first && index < end ? valid.rows()[(int) index] : Picks.NONE;
            }
        }
        Picks.copy(picks, tile.rows(), operands[0], wide, out);
    }

    @Override
    public Reach reach() {
        return Reach.PARTITION;
    }

    @Override
    public String algorithm() {
        return "index of the rows with a value";
    }
}
