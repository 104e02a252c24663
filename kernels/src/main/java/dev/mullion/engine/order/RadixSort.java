package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;

/**
 * A stable sort of signed longs that carries an int along with each. One counting pass over the keys' own range, with
 * about one bin per key, leaves most keys in place or next to it, and an insertion pass ends the job. A crowded bin is
 * sorted the same way over its narrower range, so no input costs more than 64 / 5 passes.
 */
public final class RadixSort {
    /** Up to this many keys, insertion is quicker than setting up bins. */
    private static final int FEW = 24;

    /** Beyond this, the counters no longer fit the cache. */
    private static final int MOST_BIN_BITS = 17;

    private final long[] spareKeys;
    private final int[] spareRows;
    private final Scratch scratch;

    /** Borrows the space to sort positions below {@code capacity}. */
    public RadixSort(int capacity, Scratch scratch) {
        this.spareKeys = scratch.longs(capacity);
        this.spareRows = scratch.ints(capacity);
        this.scratch = scratch;
    }

    public void sort(long[] keys, int[] rows, int from, int to) {
        if (to - from <= FEW) {
            insert(keys, rows, from, to, keys, rows);
        } else if (!isSorted(keys, from, to)) {
            sort(keys, rows, from, to, spareKeys, spareRows);
        }
    }

    private void sort(long[] keys, int[] rows, int from, int to, long[] binnedKeys, int[] binnedRows) {
        long min = keys[from];
        long max = min;
        for (int i = from + 1; i < to; i++) {
            long key = keys[i];
            if (key < min) {
                min = key;
            }
            if (key > max) {
                max = key;
            }
        }
        int binBits = Math.min(MOST_BIN_BITS, 33 - Integer.numberOfLeadingZeros(to - from));
        int shift = Math.max(0, 64 - Long.numberOfLeadingZeros(max - min) - binBits);
        int bins = (int) ((max - min) >>> shift) + 1;

        Scratch.Mark mark = scratch.mark();
        int[] ends = scratch.ints(bins);
        boolean crowded = findBinStarts(keys, from, to, min, shift, ends, bins);
        for (int i = from; i < to; i++) {
            long key = keys[i];
            int place = ends[(int) ((key - min) >>> shift)]++;
            binnedKeys[place] = key;
            binnedRows[place] = rows[i];
        }
        if (crowded && shift > 0) {
            for (int bin = 0, start = from; bin < bins; start = ends[bin++]) {
                if (ends[bin] - start > FEW && !isSorted(binnedKeys, start, ends[bin])) {
                    sort(binnedKeys, binnedRows, start, ends[bin], keys, rows);
                }
            }
        }
        scratch.release(mark);
        insert(binnedKeys, binnedRows, from, to, keys, rows);
    }

    /** Returns whether some bin holds more than a few keys. */
    private static boolean findBinStarts(long[] keys, int from, int to, long min, int shift, int[] starts, int bins) {
        Arrays.fill(starts, 0, bins, 0);
        for (int i = from; i < to; i++) {
            starts[(int) ((keys[i] - min) >>> shift)]++;
        }
        int excess = 0;
        for (int bin = 0, start = from; bin < bins; bin++) {
            int size = starts[bin];
            starts[bin] = start;
            start += size;
            excess |= FEW - size;
        }
        return excess < 0;
    }

    /** An insertion sort from one pair of arrays into another, which may be the same. */
    private static void insert(long[] sourceKeys, int[] sourceRows, int from, int to, long[] keys, int[] rows) {
        long greatest = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            long key = sourceKeys[i];
            int row = sourceRows[i];
            int place = i;
            if (key >= greatest) {
                greatest = key;
            } else {
                do {
                    keys[place] = keys[place - 1];
                    rows[place] = rows[place - 1];
                    place--;
                } while (place > from && keys[place - 1] > key);
            }
            keys[place] = key;
            rows[place] = row;
        }
    }

    private static boolean isSorted(long[] keys, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            if (keys[i - 1] > keys[i]) {
                return false;
            }
        }
        return true;
    }
}
