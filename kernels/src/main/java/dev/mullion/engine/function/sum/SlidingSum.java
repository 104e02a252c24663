package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.FrameRanges;
import java.util.Arrays;
import java.util.List;

/** The exact total of one frame after another, found by adding and taking away the rows by which they differ. */
final class SlidingSum {
    private final Lane lane;
    private final List<FrameRanges> pieces;
    private final int first;
    private final ExactSum total;

    /** Where each piece starts and ends now. */
    private final int[] edges;

    /** @param seed the total of the rows before {@code first}, which belong to every frame */
    SlidingSum(Lane lane, List<FrameRanges> pieces, int first, ExactSum seed) {
        this.lane = lane;
        this.pieces = pieces;
        this.first = first;
        total = seed.copy();
        edges = new int[2 * pieces.size()];
        Arrays.fill(edges, first);
    }

    ExactSum of(int row) {
        for (int piece = 0; piece < pieces.size(); piece++) {
            move(2 * piece + 1, pieces.get(piece).ends()[row], 1);
            move(2 * piece, Math.max(first, pieces.get(piece).starts()[row]), -1);
        }
        return total;
    }

    private void move(int edge, int to, int sign) {
        int from = edges[edge];
        for (int row = Math.min(from, to), end = Math.max(from, to); row < end; row++) {
            total.add(Lane.toDouble(lane.values()[row] & -lane.valid()[row]), to > from ? sign : -sign);
        }
        edges[edge] = to;
    }
}
