package dev.mullion.engine.frame;

import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;

/**
 * Splits frames that come in any order into a tail and a head, as {@link TwoStackBlocks} does for those that slide. A
 * frame's pivot is the place in it that the highest power of two divides, counted from the partition's start: a disjoint
 * sparse table, of which only the entries in use are made. A row is scanned at most once for each power of two up to the
 * longest frame, and a pivot depends on its frame alone, so floats combine in the same order in any tile.
 *
 * <p>The rows are put in the order of their pivots. A <em>turn</em> is an index into that order.
 */
public final class AlignedBlocks {
    private final int[] turns;
    private final int[] turnEnds;
    private final int[] starts;
    private final int[] ends;

    public AlignedBlocks(FrameRanges frames, Tile tile) {
        Scratch scratch = tile.scratch();
        int rows = tile.rows();
        turns = scratch.ints(rows);
        turnEnds = scratch.ints(rows + 2L);
        starts = scratch.ints(rows);
        ends = scratch.ints(rows);
        Arrays.fill(turnEnds, 0, rows + 2, 0);
        for (int p = 0; p < tile.partitions(); p++) {
            long offset = tile.offset(p);
            for (int i = tile.from(p), to = tile.to(p); i < to; i++) {
                long start = frames.starts()[i] + offset;
                long end = frames.ends()[i] + offset;
                int pivot = (int) ((end & -Long.highestOneBit((start - 1) ^ end)) - offset);
                turns[i] = pivot;
                turnEnds[pivot + 1]++;
            }
        }
        for (int pivot = 0; pivot < rows; pivot++) {
            turnEnds[pivot + 1] += turnEnds[pivot];
        }
        for (int i = tile.from(), to = tile.to(); i < to; i++) {
            int turn = turnEnds[turns[i]]++;
            turns[i] = turn;
            starts[turn] = frames.starts()[i];
            ends[turn] = frames.ends()[i];
        }
    }

    /** For each row to be computed, its turn. */
    public int[] turns() {
        return turns;
    }

    /** Where the turns of a pivot end, and those of the next begin. Pivots go up to the tile's number of rows. */
    public int turnsEnd(int pivot) {
        return turnEnds[pivot];
    }

    /** For each turn, where its frame starts. */
    public int[] starts() {
        return starts;
    }

    public int[] ends() {
        return ends;
    }
}
