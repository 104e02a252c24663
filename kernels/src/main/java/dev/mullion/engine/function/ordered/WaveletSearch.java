package dev.mullion.engine.function.ordered;

import dev.mullion.engine.frame.Frames;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.ValidRows;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Counts or selects by value in every frame of a tile, at O(log n) a row however the frames move. It is a wavelet matrix
 * (Claude, Navarro and Ordóñez, 2015) of which one level exists at a time: each splits the values stably by one bit, from
 * the highest, and takes all frames along. An instance answers one search.
 */
public final class WaveletSearch {
    private final int from;
    private final int to;
    private final int count;
    private final int levels;
    private final int[][] starts;
    private final int[][] ends;
    private final Scratch scratch;

    /** For each index of the level, how many values before it have the level's bit clear. */
    private final int[] zeros;

    private int[] values;
    private int[] next;

    /**
     * @param valueOfRow numbers from 0
     * @param kept the rows to search among, if not all
     */
    public WaveletSearch(int[] valueOfRow, @Nullable ValidRows kept, Frames frames, Tile tile) {
        scratch = tile.scratch();
        from = tile.from();
        to = tile.to();
        count = kept == null ? tile.rows() : kept.before()[tile.rows()];
        values = scratch.ints(count);
        next = scratch.ints(count);
        zeros = scratch.ints(count + 1L);
        int most = 0;
        for (int row = 0, rows = tile.rows(); row < rows; row++) {
            most = Math.max(most, valueOfRow[row]);
        }
        levels = Integer.SIZE - Integer.numberOfLeadingZeros(most + 1);
        for (int k = 0; k < count; k++) {
            values[k] = valueOfRow[kept == null ? k : kept.rows()[k]];
        }
        starts = frames.pieces().stream()
                .map(piece -> indices(piece.starts(), kept))
                .toArray(int[][]::new);
        ends = frames.pieces().stream()
                .map(piece -> indices(piece.ends(), kept))
                .toArray(int[][]::new);
    }

    private int[] indices(int[] edges, @Nullable ValidRows kept) {
        int[] indices = scratch.ints(to);
        for (int i = from; i < to; i++) {
            indices[i] = kept == null ? edges[i] : kept.before()[edges[i]];
        }
        return indices;
    }

    /** The number of values in each frame. It must be asked for before the search. */
    public int[] sizes() {
        int[] sizes = cleared();
        for (int piece = 0; piece < starts.length; piece++) {
            for (int i = from; i < to; i++) {
                sizes[i] += ends[piece][i] - starts[piece][i];
            }
        }
        return sizes;
    }

    /** How many values of each frame are below the row's bound, which is at most one more than some row's value. */
    int[] countBelow(int[] bounds) {
        int[] counts = cleared();
        for (int level = levels - 1; level >= 0; level--) {
            split(level);
            for (int piece = 0; piece < starts.length; piece++) {
                follow(bounds, level, starts[piece], ends[piece], counts);
            }
        }
        return counts;
    }

    /** Each frame's value at the row's index from 0 in sorted order; arbitrary if it has none. */
    public int[] select(int[] indices) {
        int[] found = cleared();
        int[] passed = cleared();
        int[] lower = scratch.ints(to);
        for (int level = levels - 1; level >= 0; level--) {
            split(level);
            System.arraycopy(passed, from, lower, from, to - from);
            for (int piece = 0; piece < starts.length; piece++) {
                addZeros(starts[piece], ends[piece], lower);
            }
            for (int i = from, bit = 1 << level; i < to; i++) {
                found[i] |= bit & ~((indices[i] - lower[i]) >> 31);
            }
            for (int piece = 0; piece < starts.length; piece++) {
                follow(found, level, starts[piece], ends[piece], passed);
            }
        }
        return found;
    }

    private int[] cleared() {
        int[] numbers = scratch.ints(to);
        Arrays.fill(numbers, from, to, 0);
        return numbers;
    }

    private void split(int level) {
        int[] source = values;
        int[] target = next;
        int[] before = zeros;
        int bit = 1 << level;
        int clear = 0;
        for (int k = 0; k < count; k++) {
            before[k] = clear;
            clear += ((source[k] & bit) - 1) >>> 31;
        }
        before[count] = clear;
        for (int k = 0; k < count; k++) {
            int isSet = -(source[k] & bit) >> 31;
            target[before[k] + ((clear + k - 2 * before[k]) & isSet)] = source[k];
        }
        values = target;
        next = source;
    }

    private void addZeros(int[] first, int[] last, int[] counts) {
        for (int i = from; i < to; i++) {
            counts[i] += zeros[last[i]] - zeros[first[i]];
        }
    }

    /** Narrows each range to the values that share the guide's bit, and counts the lesser ones that this leaves out. */
    private void follow(int[] guides, int level, int[] first, int[] last, int[] counts) {
        int[] before = zeros;
        int clear = before[count];
        for (int i = from, bit = 1 << level; i < to; i++) {
            int isSet = -(guides[i] & bit) >> 31;
            int start = before[first[i]];
            int end = before[last[i]];
            counts[i] += (end - start) & isSet;
            first[i] = start + ((clear + first[i] - 2 * start) & isSet);
            last[i] = end + ((clear + last[i] - 2 * end) & isSet);
        }
    }

    /** Makes places count from the first of their partition, which saves levels. */
    static int[] withinPartitions(int[] places, Tile tile) {
        int[] within = tile.scratch().ints(tile.rows());
        int[] starts = tile.partitionStarts();
        for (int p = 0; p < tile.partitions(); p++) {
            for (int row = starts[p], start = row, end = starts[p + 1]; row < end; row++) {
                within[row] = places[row] - start;
            }
        }
        return within;
    }
}
