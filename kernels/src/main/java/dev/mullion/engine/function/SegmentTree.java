package dev.mullion.engine.function;

import static dev.mullion.engine.frame.Pivots.EMPTY;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.frame.Spans;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import java.util.List;

/**
 * Aggregates of any ranges of a partition in O(log n) each, for frames that can move backwards. All rows climb the tree
 * together, a level at a time. Each partition has its own tree, so that its floats combine alike in every tile.
 */
final class SegmentTree {
    private static final int LEAVES = 1;

    private final Fold fold;
    private final Tile tile;
    private final long[] states;
    private final int upperLevels;
    private final int lefts;
    private final int rights;

    SegmentTree(Fold fold, Lane[] operands, Tile tile) {
        this.fold = fold;
        this.tile = tile;
        int rows = tile.rows();
        states = tile.scratch().longs((LEAVES + 4L * rows) * fold.width());
        upperLevels = LEAVES + rows;
        lefts = upperLevels + rows;
        rights = lefts + rows;
        Arrays.fill(states, 0, fold.width(), 0);
        for (int row = 0; row < rows; row++) {
            fold.scan(operands, row, 1, 1, states, EMPTY, LEAVES);
        }
    }

    long[] states() {
        return states;
    }

    /** For each row, the index of the state of its frame. */
    int[] query(List<Spans> pieces) {
        Arrays.fill(states, lefts * fold.width(), rights * fold.width(), 0);
        int[] starts = tile.partitionStarts();
        for (int p = 0; p < tile.partitions(); p++) {
            for (Spans piece : pieces) {
                Scratch.Mark mark = tile.scratch().mark();
                append(piece, starts[p], starts[p + 1] - starts[p]);
                tile.scratch().release(mark);
            }
        }
        return FoldKernel.consecutive(lefts, tile.rows(), tile.scratch());
    }

    /** Adds one range to the state of each row of a partition. */
    private void append(Spans piece, int from, int count) {
        Scratch scratch = tile.scratch();
        int[] lows = scratch.ints(count);
        int[] highs = scratch.ints(count);
        int[] fromLeft = scratch.ints(count);
        int[] fromRight = scratch.ints(count);
        int[] left = FoldKernel.consecutive(lefts + from, count, scratch);
        int[] right = FoldKernel.consecutive(rights, count, scratch);
        Arrays.fill(states, rights * fold.width(), (rights + count) * fold.width(), 0);
        for (int i = 0; i < count; i++) {
            lows[i] = piece.starts()[from + i] - from;
            highs[i] = piece.ends()[from + i] - from;
        }
        boolean unfinished = true;
        for (int level = LEAVES + from, above = upperLevels, nodes = count; unfinished; nodes /= 2) {
            unfinished = false;
            for (int i = 0; i < count; i++) {
                int low = lows[i];
                int high = highs[i];
                fromLeft[i] = low < high && (low & 1) == 1 ? level + low++ : EMPTY;
                fromRight[i] = low < high && (high & 1) == 1 ? level + --high : EMPTY;
                lows[i] = low / 2;
                highs[i] = high / 2;
                unfinished |= low < high;
            }
            fold.combine(states, left, fromLeft, count, lefts + from);
            fold.combine(states, fromRight, right, count, rights);
            for (int parent = 0; parent < nodes / 2; parent++) {
                fromLeft[parent] = level + 2 * parent;
                fromRight[parent] = level + 2 * parent + 1;
            }
            fold.combine(states, fromLeft, fromRight, nodes / 2, above);
            level = above;
            above += nodes / 2;
        }
        fold.combine(states, left, right, count, lefts + from);
    }
}
