package dev.mullion.engine.function;

import static dev.mullion.engine.frame.Pivots.EMPTY;
import static dev.mullion.engine.frame.Pivots.HEADS;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.frame.Edge;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Frames;
import dev.mullion.engine.frame.Pivots;
import dev.mullion.engine.frame.Reach;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;

/** Gives a {@link Fold} every frame, by the cheapest of four algorithms that applies. None ever subtracts. */
public record FoldKernel(Fold fold, FrameRule frame, long minCount) implements Kernel {
    @Override
    public Reach reach() {
        if (frame.isRunning()) {
            return frame.end().equals(Edge.PEERS) ? Reach.PEERS : Reach.ROW;
        }
        return frame.reach();
    }

    @Override
    public String algorithm() {
        if (frame.isRunning() || frame.equals(FrameRule.PARTITION)) {
            return "running aggregate";
        }
        return frame.neverMovesBack() ? "two stacks" : "segment tree";
    }

    @Override
    public boolean mayGiveNull() {
        return minCount > 0 || fold.mayGiveNull();
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        if (!tile.simplest(frame).equals(frame)) {
            new FoldKernel(fold, tile.simplest(frame), minCount).evaluate(tile, operands, out);
            return;
        }
        if (frame.isRunning()) {
            running(tile, operands, out);
        } else if (frame.isTrailing() && fold instanceof SlidingFold sliding) {
            slide(sliding, tile, operands, out);
        } else if (frame.neverMovesBack()) {
            twoStacks(tile, operands, out);
        } else {
            SegmentTree tree = new SegmentTree(fold, operands, tile);
            finish(tree.states(), tree.query(tile.frames(frame, operands).pieces()), tile.rows(), out);
        }
    }

    private void running(Tile tile, Lane[] operands, Lane out) {
        int rows = tile.rows();
        int width = fold.width();
        int seed = HEADS + rows;
        long[] states = emptyStates(seed + 1L, tile);
        long[] carried = tile.carried();
        System.arraycopy(carried == null ? states : carried, 0, states, seed * width, width);
        int[] starts = tile.partitionStarts();
        for (int p = 0; p < tile.partitions(); p++) {
            int first = Math.max(starts[p], tile.from());
            fold.scan(operands, first, Math.min(starts[p + 1], tile.to()) - first, 1, states, seed, HEADS);
        }
        int last = HEADS + tile.to() - 1;
        tile.carry(Arrays.copyOfRange(states, last * width, (last + 1) * width));

        int[] at = consecutive(HEADS, rows, tile.scratch());
        if (frame.end().equals(Edge.PEERS)) {
            int[] peerEnds = tile.peerEnds();
            for (int i = 0; i < rows; i++) {
                at[i] = HEADS + peerEnds[i] - 1;
            }
        }
        Arrays.fill(at, 0, tile.from(), EMPTY);
        Arrays.fill(at, tile.to(), rows, EMPTY);
        finish(states, at, rows, out);
    }

    /** Two stacks on the blocks that {@link Pivots} would cut, without the lists of frames and with one block's states. */
    private void slide(SlidingFold sliding, Tile tile, Lane[] operands, Lane out) {
        long width = frame.fixedWidth();
        int longest = (int) Math.min(width, tile.rows());
        int least = (int) Math.max(1, Math.min(Integer.MAX_VALUE, minCount));
        long[] tails = tile.scratch().longs((longest + 1L) * fold.width());
        int[] starts = tile.partitionStarts();
        for (int p = 0; p < tile.partitions(); p++) {
            int end = starts[p + 1];
            int first = starts[p];
            int count = (int) Math.min(end - first, width - tile.rowsBefore() % width);
            Arrays.fill(tails, 0, Math.min(longest + 1, end - first + 1) * fold.width(), 0);
            sliding.slide(operands[0], first, count, tails, least, out);
            while (first + count < end) {
                int earlier = (int) Math.min(count, width - 1);
                first += count;
                count = (int) Math.min(end - first, width);
                // The state k is that of the rows from first + k - (width - 1) up to first, and the last stays empty.
                fold.scan(operands, first - 1, earlier, -1, tails, longest, longest - 1 - first);
                sliding.slide(operands[0], first, count, tails, least, out);
            }
        }
    }

    private void twoStacks(Tile tile, Lane[] operands, Lane out) {
        int rows = tile.rows();
        Frames frames = tile.frames(frame, operands);
        int pieces = frames.pieces().size();
        if (pieces == 1 && !frames.pivots(0).hasTails()) {
            long[] states = emptyStates((long) HEADS + rows, tile);
            scanBlocks(frames.pivots(0), operands, rows, states);
            finish(states, frames.pivots(0).heads(), rows, out);
            return;
        }
        long[] states = emptyStates(HEADS + 3L * rows, tile);
        int results = HEADS + 2 * rows;
        int[] sofar = consecutive(results, rows, tile.scratch());
        for (int piece = 0; piece < pieces; piece++) {
            Pivots pivots = frames.pivots(piece);
            scanBlocks(pivots, operands, rows, states);
            if (piece > 0) {
                fold.combine(states, sofar, pivots.tails(), rows, results);
            }
            fold.combine(states, piece > 0 ? sofar : pivots.tails(), pivots.heads(), rows, results);
        }
        finish(states, sofar, rows, out);
    }

    private void scanBlocks(Pivots pivots, Lane[] operands, int rows, long[] states) {
        int[] starts = pivots.blockStarts();
        for (int block = 0; block < pivots.blocks(); block++) {
            int count = starts[block + 1] - starts[block];
            fold.scan(operands, starts[block], count, 1, states, EMPTY, HEADS);
            if (pivots.hasTails()) {
                fold.scan(operands, starts[block + 1] - 1, count, -1, states, EMPTY, HEADS + rows);
            }
        }
    }

    /** Gives each row {@code i} the result of the state {@code i}. */
    public void finishEach(long[] states, int rows, Lane out) {
        long[] afterEmpty = new long[(rows + 1) * fold.width()];
        System.arraycopy(states, 0, afterEmpty, fold.width(), rows * fold.width());
        finish(afterEmpty, consecutive(HEADS, rows, new Scratch()), rows, out);
    }

    /** Gives each row the result of its state, or null if that has too few values. */
    public void finish(long[] states, int[] at, int rows, Lane out) {
        int[] enough = at;
        if (minCount > 0) {
            enough = new int[rows];
            for (int i = 0, width = fold.width(); i < rows; i++) {
                enough[i] = states[at[i] * width] < minCount ? EMPTY : at[i];
            }
        }
        fold.finish(states, enough, rows, out);
        if (minCount > 0) {
            byte[] valid = out.valid();
            for (int i = 0; i < rows; i++) {
                valid[i] &= (byte) (-enough[i] >>> 31);
            }
        }
    }

    private long[] emptyStates(long count, Tile tile) {
        long[] states = tile.scratch().longs(count * fold.width());
        Arrays.fill(states, 0, fold.width(), 0);
        return states;
    }

    static int[] consecutive(int first, int count, Scratch scratch) {
        int[] indices = scratch.ints(count);
        for (int i = 0; i < count; i++) {
            indices[i] = first + i;
        }
        return indices;
    }
}
