package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;

/**
 * A stable sort of signed longs that carries an int along with each. Two counting passes order the keys by the leading
 * bits of their own range, with many more bins than keys, so that an insertion pass has little left to move. A bin that
 * turns out crowded is sorted the same way over its narrower range, so no input is quadratic.
 */
public final class RadixSort {
    /** Up to this many keys, insertion is quicker than counting. */
    static final int FEW = 24;

    /** Beyond this, the counters no longer fit the first-level cache. */
    private static final int MOST_DIGIT_BITS = 11;

    private final long[] spareKeys;
    private final int[] spareRows;
    private final int[] byLowDigit;
    private final int[] byPrefix;
    private final int[] lowStarts;
    private final int[] highStarts;

    /** The bits of a key by which it is counted. */
    private record Prefix(long min, int shift, int lowBits, int highBits) {
        static Prefix of(Extent extent, int indexBits) {
            int rangeBits = Long.SIZE - Long.numberOfLeadingZeros(extent.max() - extent.min());
            int digitBits = Math.min(MOST_DIGIT_BITS, Math.min(indexBits - 1, Integer.SIZE - indexBits));
            int bits = Math.min(rangeBits, 2 * digitBits);
            return new Prefix(extent.min(), rangeBits - bits, bits / 2, bits - bits / 2);
        }

        int of(long key) {
            return (int) ((key - min) >>> shift);
        }
    }

    /** Borrows the space to sort up to {@code capacity} keys at a time. */
    public RadixSort(int capacity, Scratch scratch) {
        spareKeys = scratch.longs(capacity);
        spareRows = scratch.ints(capacity);
        byLowDigit = scratch.ints(capacity);
        byPrefix = scratch.ints(capacity);
        lowStarts = scratch.ints(Math.min(capacity, 1 << MOST_DIGIT_BITS));
        highStarts = scratch.ints(Math.min(capacity, 1 << MOST_DIGIT_BITS));
    }

    public void sort(long[] keys, int[] rows, int from, int to) {
        int count = to - from;
        if (count <= FEW) {
            insert(keys, rows, from, to);
        } else if (!OrderCheck.ascends(keys, from, to)) {
            System.arraycopy(keys, from, spareKeys, 0, count);
            System.arraycopy(rows, from, spareRows, 0, count);
            Prefix prefix = orderByPrefix(spareKeys, count, byPrefix);
            for (int i = 0; i < count; i++) {
                keys[from + i] = spareKeys[byPrefix[i]];
                rows[from + i] = spareRows[byPrefix[i]];
            }
            sortWithinBins(prefix, keys, rows, from, to);
        }
    }

    /** Sorts the first keys of an array into another, with their indices as their rows. It saves {@link #sort} its copies. */
    void sortInto(long[] source, int count, long[] keys, int[] rows) {
        if (count <= FEW || OrderCheck.ascends(source, 0, count)) {
            System.arraycopy(source, 0, keys, 0, count);
            for (int i = 0; i < count; i++) {
                rows[i] = i;
            }
            insert(keys, rows, 0, count <= FEW ? count : 0);
            return;
        }
        Prefix prefix = orderByPrefix(source, count, rows);
        for (int i = 0; i < count; i++) {
            keys[i] = source[rows[i]];
        }
        sortWithinBins(prefix, keys, rows, 0, count);
    }

    /** Lists the keys' indices by their prefixes. Between the passes an entry is a high digit and an index, so no long moves. */
    private Prefix orderByPrefix(long[] keys, int count, int[] order) {
        int indexBits = Integer.SIZE - Integer.numberOfLeadingZeros(count - 1);
        Prefix prefix = Prefix.of(Extent.of(keys, count), indexBits);
        Arrays.fill(lowStarts, 0, 1 << prefix.lowBits, 0);
        Arrays.fill(highStarts, 0, 1 << prefix.highBits, 0);
        countDigits(keys, count, prefix, order, lowStarts, highStarts);
        accumulate(lowStarts, 1 << prefix.lowBits);
        accumulate(highStarts, 1 << prefix.highBits);
        orderByLowDigit(order, count, prefix.lowBits, indexBits, lowStarts, byLowDigit);
        orderByHighDigit(byLowDigit, count, indexBits, highStarts, order);
        return prefix;
    }

    /** Here and below a product stands for a shift by a variable, which Java 17 makes slow on Intel. */
    private static void countDigits(long[] keys, int count, Prefix prefix, int[] prefixes, int[] lows, int[] highs) {
        long min = prefix.min;
        int shift = prefix.shift;
        int lowMask = (1 << prefix.lowBits) - 1;
        int toHigh = 1 << (MOST_DIGIT_BITS - prefix.lowBits);
        for (int i = 0; i < count; i++) {
            int digits = (int) ((keys[i] - min) >>> shift);
            prefixes[i] = digits;
            lows[digits & lowMask]++;
            highs[(digits * toHigh) >>> MOST_DIGIT_BITS]++;
        }
    }

    private static void accumulate(int[] sizes, int bins) {
        for (int bin = 0, start = 0; bin < bins; bin++) {
            int size = sizes[bin];
            sizes[bin] = start;
            start += size;
        }
    }

    private static void orderByLowDigit(
            int[] prefixes, int count, int lowBits, int indexBits, int[] starts, int[] entries) {
        int lowMask = (1 << lowBits) - 1;
        int aboveIndex = 1 << (indexBits - lowBits);
        for (int i = 0; i < count; i++) {
            int digits = prefixes[i];
            entries[starts[digits & lowMask]++] = (digits & ~lowMask) * aboveIndex | i;
        }
    }

    private static void orderByHighDigit(int[] entries, int count, int indexBits, int[] starts, int[] order) {
        for (int i = 0; i < count; i++) {
            int entry = entries[i];
            order[starts[entry >>> indexBits]++] = entry & ((1 << indexBits) - 1);
        }
    }

    private void sortWithinBins(Prefix prefix, long[] keys, int[] rows, int from, int to) {
        if (prefix.shift == 0) {
            return;
        }
        for (int crowded = insert(keys, rows, from, to); crowded < to; ) {
            int bin = prefix.of(keys[crowded]);
            int start = crowded;
            int end = crowded;
            while (start > from && prefix.of(keys[start - 1]) == bin) {
                start--;
            }
            while (end < to && prefix.of(keys[end]) == bin) {
                end++;
            }
            sort(keys, rows, start, end);
            crowded = insert(keys, rows, end, to);
        }
    }

    /** An insertion sort that gives up after a key has moved more than a few places. Returns where, or else the end. */
    private static int insert(long[] keys, int[] rows, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long key = keys[i];
            if (key < keys[i - 1]) {
                int row = rows[i];
                int place = i;
                do {
                    keys[place] = keys[place - 1];
                    rows[place] = rows[place - 1];
                    place--;
                } while (place > from && keys[place - 1] > key);
                keys[place] = key;
                rows[place] = row;
                if (i - place >= FEW) {
                    return i;
                }
            }
        }
        return to;
    }
}
