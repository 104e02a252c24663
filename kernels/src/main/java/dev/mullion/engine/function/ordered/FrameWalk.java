package dev.mullion.engine.function.ordered;

import dev.mullion.engine.frame.FrameRanges;
import dev.mullion.engine.frame.Frames;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.order.RadixSort;
import dev.mullion.engine.runtime.Scratch;

/**
 * Goes from frame to frame by adding and removing rows. Frames that slide take O(1) changes each. Those that jump by
 * about w rows are visited with like starts together and by their ends (Mo's algorithm), at O(sqrt w) changes each.
 */
public final class FrameWalk {
    /** Up to so many changes a row, sorting the frames does not pay. */
    private static final int FEW_CHANGES = 16;

    /** Keeps a set of rows, which is empty at first. */
    public interface Visitor {
        void change(int row, boolean enters);

        /** The set is now this row's frame. Rows come in any order. */
        void arrive(int row);
    }

    private FrameWalk() {}

    static void run(Frames frames, Tile tile, Visitor visitor) {
        FrameRanges[] pieces = frames.pieces().toArray(FrameRanges[]::new);
        int[] route = route(pieces[0].starts(), pieces[pieces.length - 1].ends(), tile);
        for (FrameRanges piece : pieces) {
            change(piece.starts()[route[0]], piece.ends()[route[0]], true, visitor);
        }
        visitor.arrive(route[0]);
        for (int k = 1, count = tile.to() - tile.from(); k < count; k++) {
            difference(pieces, route[k - 1], route[k], false, visitor);
            difference(pieces, route[k], route[k - 1], true, visitor);
            visitor.arrive(route[k]);
        }
    }

    private static int[] route(int[] starts, int[] ends, Tile tile) {
        int count = tile.to() - tile.from();
        int[] route = tile.scratch().ints(count);
        long travel = 0;
        route[0] = tile.from();
        for (int k = 1, row = tile.from() + 1; k < count; k++, row++) {
            route[k] = row;
            travel += (long) Math.abs(starts[row] - starts[row - 1]) + Math.abs(ends[row] - ends[row - 1]);
        }
        if (travel > (long) FEW_CHANGES * count + 2L * tile.rows()) {
            int block = (int) Math.sqrt((double) travel / count);
            Scratch.Mark mark = tile.scratch().mark();
            long[] keys = tile.scratch().longs(count);
            for (int k = 0; k < count; k++) {
                long band = starts[route[k]] / block;
                keys[k] = (band << 32) + (band % 2 == 0 ? ends[route[k]] : -ends[route[k]]);
            }
            new RadixSort(count, tile.scratch()).sort(keys, route, 0, count);
            tile.scratch().release(mark);
        }
        return route;
    }

    /** Changes the rows that one row's frame has and another's lacks. */
    private static void difference(FrameRanges[] pieces, int has, int lacks, boolean enter, Visitor visitor) {
        for (FrameRanges piece : pieces) {
            int from = piece.starts()[has];
            int to = piece.ends()[has];
            for (FrameRanges other : pieces) {
                change(from, Math.min(to, other.starts()[lacks]), enter, visitor);
                from = Math.max(from, other.ends()[lacks]);
            }
            change(from, to, enter, visitor);
        }
    }

    private static void change(int from, int to, boolean enter, Visitor visitor) {
        for (int row = from; row < to; row++) {
            visitor.change(row, enter);
        }
    }
}
