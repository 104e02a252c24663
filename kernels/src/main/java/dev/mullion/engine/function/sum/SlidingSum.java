package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.FrameRanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The exact total of one frame after another, found by adding and taking away the rows by which they differ. */
final class SlidingSum {
    /** An edge that jumps goes by way of the totals up to every so many rows. */
    private static final int STRIDE = 64;

    private final List<ExactSum> prefixes = new ArrayList<>();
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
        if (Math.abs(to - from) > 4 * STRIDE) {
            addPrefix(to, sign);
            addPrefix(from, -sign);
        } else {
            add(total, Math.min(from, to), Math.max(from, to), to > from ? sign : -sign);
        }
        edges[edge] = to;
    }

    private void addPrefix(int end, int sign) {
        int strides = (end - first) / STRIDE;
        for (int known = prefixes.size(); known <= strides; known++) {
            ExactSum next =
                    known == 0 ? ExactSum.zero() : prefixes.get(known - 1).copy();
            add(next, first + Math.max(0, known - 1) * STRIDE, first + known * STRIDE, 1);
            prefixes.add(next);
        }
        total.add(prefixes.get(strides), sign);
        add(total, first + strides * STRIDE, end, sign);
    }

    private void add(ExactSum sum, int from, int to, int sign) {
        for (int row = from; row < to; row++) {
            sum.add(Lane.toDouble(lane.values()[row] & -lane.valid()[row]), sign);
        }
    }
}
