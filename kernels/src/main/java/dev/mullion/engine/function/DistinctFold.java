package dev.mullion.engine.function;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.frame.Changes;
import dev.mullion.engine.frame.Pivots;
import dev.mullion.engine.frame.Reach;
import dev.mullion.engine.frame.Tile;
import java.util.Arrays;

/**
 * A {@link Fold} of a frame's distinct values, without subtraction: a tree over the partition's ids has the values that
 * are present as its leaves, and a change is carried to the root. Its shape depends on the partition alone.
 */
record DistinctFold(FoldKernel all, Kind kind) implements Kernel {
    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        Fold fold = all.fold();
        int width = fold.width();
        int rows = tile.rows();
        SortedValues sorted = SortedValues.of(operands[0], kind, tile);
        int[] ids = sorted.ids(tile);
        Changes changes = Changes.of(tile.frames(all.frame(), operands), tile);
        int[] counts = tile.scratch().ints(rows);
        int results = 2 * rows + 2;
        long[] states = tile.scratch().longs((3L * rows + 2) * width);
        int[] left = {0};
        int[] right = {0};
        int[] starts = tile.partitionStarts();
        for (int p = 0; p < tile.partitions(); p++) {
            int firstId = sorted.firstPlaces()[p];
            int lastPlace = sorted.firstPlaces()[p + 1] - 1;
            int leaves = lastPlace < firstId ? 0 : ids[sorted.rows()[lastPlace]] - firstId + 1;
            Arrays.fill(counts, 0, leaves, 0);
            Arrays.fill(states, 0, (2 * leaves + 2) * width, 0);
            for (int i = starts[p], at = i == 0 ? 0 : changes.ends()[i - 1]; i < starts[p + 1]; i++) {
                for (; at < changes.ends()[i]; at++) {
                    boolean enters = changes.rows()[at] >= 0;
                    int row = enters ? changes.rows()[at] : ~changes.rows()[at];
                    int id = ids[row] - firstId;
                    if (id < 0 || (enters ? counts[id]++ : --counts[id]) > 0) {
                        continue;
                    }
                    int leaf = leaves + id;
                    Arrays.fill(states, leaf * width, (leaf + 1) * width, 0);
                    fold.scan(operands, row, enters ? 1 : 0, 1, states, Pivots.EMPTY, leaf - row);
                    for (int node = leaf / 2; node > 0; node /= 2) {
                        left[0] = 2 * node;
                        right[0] = 2 * node + 1;
                        fold.combine(states, left, right, 1, node);
                    }
                }
                System.arraycopy(states, width, states, (results + i) * width, width);
            }
        }
        all.finish(states, FoldKernel.consecutive(results, rows, tile.scratch()), rows, out);
    }

    @Override
    public Reach reach() {
        return all.frame().reach().and(Reach.PARTITION);
    }

    @Override
    public String algorithm() {
        return "tree over the distinct values";
    }
}
