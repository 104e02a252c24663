package dev.mullion.engine.function.aggregate;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.AlignedBlocks;
import dev.mullion.engine.frame.FrameRanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.frame.TwoStackBlocks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The work of an {@link AggregateKernel} on one tile. It never subtracts. What it carries to the next part of a
 * partition is the pivot and the last end of each piece of the frame, counted from the first row still to be computed, and then the
 * state of all rows that are not kept.
 */
final class FrameAggregation {
    private static final int MOST_PIECES = 3;

    /** Where the carried state starts, after the pivots and the ends. */
    private static final int STATE = 2 * MOST_PIECES;

    /** The index of the state of the rows before the tile. Those of a row each follow. */
    private static final int SEED = 1;

    private final AggregateKernel kernel;
    private final Accumulator accumulator;
    private final FrameRule rule;
    private final Tile tile;
    private final Lane[] operands;
    private final int width;
    private final Summary next;

    FrameAggregation(AggregateKernel kernel, Tile tile, Lane[] operands) {
        this.kernel = kernel;
        this.tile = tile;
        this.operands = operands;
        accumulator = kernel.accumulator();
        rule = kernel.frame();
        width = accumulator.width();
        next = Summary.of(new long[STATE + width]);
    }

    void evaluate(Lane out) {
        if (rule.isTrailing() && accumulator instanceof SlidingAccumulator sliding) {
            slide(sliding, out);
        } else if (kernel.isRunning()) {
            long[] states = newStates(SEED + 1L + tile.rows());
            scanPrefixes(states, tile.carried());
            tile.carry(next);
            if (tile.from() < tile.to()) {
                kernel.finish(states, prefixesOfFrames(), tile.from(), tile.to(), out);
            }
        } else if (rule.jumps()) {
            sparseTable(out);
        } else {
            twoStacks(out);
        }
    }

    private long[] newStates(long count) {
        long[] states = tile.scratch().longs(count * width);
        Arrays.fill(states, 0, (SEED + 1) * width, 0);
        return states;
    }

    /**
     * Stores after the seed the state of each row and all before it. Sampled rows count only where no seed covers them.
     */
    private void scanPrefixes(long[] states, @Nullable Summary carried) {
        int first = firstSummed();
        if (carried != null) {
            System.arraycopy(carried.words(), STATE, states, SEED * width, width);
            Optional.ofNullable(carried.object(0)).ifPresent(object -> accumulator.setObject(SEED, object));
        }
        int[] starts = tile.partitionStarts();
        for (int p = 0; p < tile.partitions(); p++) {
            int from = Math.max(first, starts[p]);
            accumulator.scan(operands, from, starts[p + 1] - from, 1, states, SEED, SEED + 1);
        }
        if (tile.goesOn() && isSummarized()) {
            int dropped = prefix(tile.keepFrom(), first);
            System.arraycopy(states, dropped * width, next.words(), STATE, width);
            next.setObject(0, accumulator.object(states, dropped));
        }
    }

    private boolean isSummarized() {
        return accumulator.history(kernel.minCount()).equals(Requirement.History.SUMMARY);
    }

    private int firstSummed() {
        return isSummarized() ? tile.first() : 0;
    }

    private static int prefix(int end, int first) {
        return end > first ? SEED + end : SEED;
    }

    /** For each row, the index of the state of its frame's first piece. */
    private int[] prefixesOfFrames() {
        if (rule.isRunning()) {
            return AggregateKernel.consecutive(SEED + 1, tile.from(), tile.to(), tile.scratch());
        }
        int[] at = tile.scratch().ints(tile.rows());
        int[] starts = tile.partitionStarts();
        int[] ends = rule.isWholePartition()
                ? null
                : tile.frames(rule, operands).pieces().get(0).ends();
        for (int p = 0, summed = firstSummed(); p < tile.partitions(); p++) {
            for (int i = tile.from(p), to = tile.to(p), first = Math.max(summed, starts[p]); i < to; i++) {
                at[i] = prefix(ends == null ? starts[p + 1] : ends[i], first);
            }
        }
        return at;
    }

    private void twoStacks(Lane out) {
        int rows = tile.rows();
        List<FrameRanges> pieces = tile.frames(rule, operands).pieces();
        int firstPiece = rule.startsUnbounded() ? 1 : 0;
        long[] states = newStates(SEED + 1 + (firstPiece + 3L) * rows);
        int results = SEED + 1 + firstPiece * rows;
        int origin = results + 2 * rows;

        Summary carried = tile.carried();
        List<TwoStackBlocks> blocks = new ArrayList<>();
        for (int piece = firstPiece; piece < pieces.size(); piece++) {
            TwoStackBlocks cut = new TwoStackBlocks(
                    pieces.get(piece), tile, pivot(carried, piece), pivot(carried, MOST_PIECES + piece), origin);
            next.words()[MOST_PIECES + piece] = (long) cut.lastEnd() - tile.to();
            next.words()[piece] = (long) cut.lastPivot() - tile.to();
            blocks.add(cut);
        }
        if (rule.startsUnbounded()) {
            scanPrefixes(states, carried);
        }
        tile.carry(next);

        int[] combined = AggregateKernel.consecutive(results, tile.from(), tile.to(), tile.scratch());
        int[] sofar = rule.startsUnbounded() ? prefixesOfFrames() : null;
        for (TwoStackBlocks piece : blocks) {
            for (int block = 0; block < piece.count(); block++) {
                int pivot = piece.pivot(block);
                int from = piece.firstRow(block);
                int to = piece.firstRow(block + 1);
                accumulator.scan(
                        operands,
                        pivot - 1,
                        piece.longestTail(block),
                        -1,
                        states,
                        AggregateKernel.EMPTY,
                        origin - pivot);
                accumulator.scan(
                        operands, pivot, piece.longestHead(block), 1, states, AggregateKernel.EMPTY, origin - pivot);
                if (sofar != null) {
                    accumulator.combine(states, sofar, piece.tails(), from, to, results);
                }
                accumulator.combine(states, sofar == null ? piece.tails() : combined, piece.heads(), from, to, results);
            }
            sofar = combined;
        }
        kernel.finish(states, combined, tile.from(), tile.to(), out);
    }

    private void sparseTable(Lane out) {
        int rows = tile.rows();
        List<FrameRanges> pieces = tile.frames(rule, operands).pieces();
        // The states of each piece take a row's worth, and then come those of the tails and heads of one pivot.
        long[] states = newStates(SEED + 1 + (pieces.size() + 2L) * rows);
        int scans = SEED + 1 + pieces.size() * rows;
        List<int[]> ofPieces = new ArrayList<>();
        if (rule.startsUnbounded()) {
            scanPrefixes(states, tile.carried());
            tile.carry(next);
            ofPieces.add(prefixesOfFrames());
        }
        for (int piece = ofPieces.size(); piece < pieces.size(); piece++) {
            ofPieces.add(aggregate(
                    new AlignedBlocks(pieces.get(piece), tile), states, SEED + 1 + piece * rows, scans + rows));
        }
        int[] sofar = ofPieces.get(0);
        for (int[] later : ofPieces.subList(1, ofPieces.size())) {
            accumulator.combine(states, sofar, later, tile.from(), tile.to(), scans);
            sofar = AggregateKernel.consecutive(scans, tile.from(), tile.to(), tile.scratch());
        }
        kernel.finish(states, sofar, tile.from(), tile.to(), out);
    }

    /** Stores the state of each frame from {@code results} on, and returns each row's index. It uses the blocks up. */
    private int[] aggregate(AlignedBlocks blocks, long[] states, int results, int origin) {
        int[] tails = blocks.starts();
        int[] heads = blocks.ends();
        for (int pivot = 0, from = 0, rows = tile.rows(); pivot <= rows; pivot++) {
            int to = blocks.turnsEnd(pivot);
            if (from == to) {
                continue;
            }
            int longestTail = 0;
            int longestHead = 0;
            for (int turn = from; turn < to; turn++) {
                int tail = pivot - tails[turn];
                int head = heads[turn] - pivot;
                longestTail = Math.max(longestTail, tail);
                longestHead = Math.max(longestHead, head);
                tails[turn] = (origin - tail) & (-tail >> 31);
                heads[turn] = (origin + head - 1) & (-head >> 31);
            }
            accumulator.scan(operands, pivot - 1, longestTail, -1, states, AggregateKernel.EMPTY, origin - pivot);
            accumulator.scan(operands, pivot, longestHead, 1, states, AggregateKernel.EMPTY, origin - pivot);
            accumulator.combine(states, tails, heads, from, to, results);
            from = to;
        }
        int[] at = blocks.turns();
        for (int i = tile.from(), to = tile.to(); i < to; i++) {
            at[i] += results;
        }
        return at;
    }

    private int pivot(@Nullable Summary carried, int piece) {
        return carried == null ? 0 : tile.from() + (int) carried.words()[piece];
    }

    /**
     * Two stacks on the blocks that {@link TwoStackBlocks} would cut, without the lists of frames. For frames of a
     * fixed number of rows the pivot moves by one more than that, on the row just before its new place.
     */
    private void slide(SlidingAccumulator sliding, Lane out) {
        long frameRows = 1 - rule.firstOffset();
        long step = frameRows + 1;
        long earlier = pivot(tile.carried(), 0);
        long carried = tile.from() + rule.firstOffset() > earlier ? tile.from() + 1 : earlier;
        next.words()[0] = carried + (tile.to() - carried) / step * step - tile.to();
        tile.carry(next);

        int least = (int) Math.max(1, Math.min(Integer.MAX_VALUE, kernel.minCount()));
        int longest = (int) Math.min(frameRows, tile.rows() + 1L);
        long[] tails = tile.scratch().longs((longest + 1L) * width);
        for (int p = 0; p < tile.partitions(); p++) {
            int first = Math.max(tile.first(), tile.partitionStarts()[p]);
            int to = tile.to(p);
            long start = p == 0 ? carried : first;
            for (long at = start; at <= to; at += step) {
                int pivot = (int) at;
                int end = (int) Math.min(to, at + frameRows);
                // The state k is that of the rows from pivot - frameRows + k up to the pivot.
                int known = Math.min(longest, pivot - first);
                if (known < longest || at == start) {
                    Arrays.fill(tails, 0, (known == 0 ? end - pivot + 1 : longest + 1) * width, 0);
                }
                accumulator.scan(operands, pivot - 1, known, -1, tails, longest, longest - pivot);
                Arrays.fill(tails, longest * width, (longest + 1) * width, 0);
                sliding.slide(operands[0], pivot, end, known > 0, tails, least, out);
            }
        }
    }
}
