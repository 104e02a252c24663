package dev.mullion.engine.order;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Cuts the range of a key into pieces with about equally many rows. Equal keys stay together. */
final class Splitters {
    /** With this many cells for each cut, most keys fall in a cell without one and need no search. */
    private static final int CELLS_PER_CUT = 32;

    private final long[] cuts;
    private final long lowest;
    private final long highest;
    private final int shift;
    private final int[] cutsBeforeCell;

    /** @param sample keys of the rows, at least one */
    Splitters(long[] sample, int pieces) {
        long[] sorted = sample.clone();
        Arrays.sort(sorted);
        cuts = IntStream.range(1, Math.max(2, pieces))
                .mapToLong(i -> sorted[(int) ((long) i * sorted.length / Math.max(2, pieces))])
                .distinct()
                .toArray();
        lowest = cuts[0];
        highest = cuts[cuts.length - 1];
        int cellBits = 32 - Integer.numberOfLeadingZeros(cuts.length * CELLS_PER_CUT);
        shift = Math.max(0, 64 - Long.numberOfLeadingZeros(highest - lowest) - cellBits);
        cutsBeforeCell = new int[cellOf(highest) + 2];
        for (long cut : cuts) {
            cutsBeforeCell[cellOf(cut) + 1]++;
        }
        for (int cell = 1; cell < cutsBeforeCell.length; cell++) {
            cutsBeforeCell[cell] += cutsBeforeCell[cell - 1];
        }
    }

    int pieces() {
        return cuts.length + 1;
    }

    /** The number of cuts at or below the key. */
    int pieceOf(long key) {
        if (key < lowest) {
            return 0;
        }
        if (key >= highest) {
            return cuts.length;
        }
        int cell = cellOf(key);
        int low = cutsBeforeCell[cell];
        // A cell's first cut is passed without a branch. Halves cannot overflow, and leave a near tie to the search.
        low += (int) (((cuts[low] >> 1) - (key >> 1)) >>> 63);
        int high = cuts[low] > key ? low : cutsBeforeCell[cell + 1];
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (cuts[middle] <= key) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private int cellOf(long key) {
        return (int) ((key - lowest) >>> shift);
    }
}
