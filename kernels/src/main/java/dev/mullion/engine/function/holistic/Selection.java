package dev.mullion.engine.function.holistic;

import dev.mullion.engine.order.Extent;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;

/** Finds the nth least of some longs without sorting them, by narrowing their range a few bits at a time. */
final class Selection {
    private static final int MOST_BITS = 11;
    private static final int FEW = 32;

    private Selection() {}

    /** The place of the value that a stable sort would put at an index from 0. It overwrites {@code spare}. */
    static int nth(long[] values, int count, int index, long[] spare, Scratch scratch) {
        Scratch.Mark mark = scratch.mark();
        int[] sizes = scratch.ints(1 << MOST_BITS);
        scratch.release(mark);
        long[] source = values;
        int left = count;
        int wanted = index;
        while (left > FEW) {
            Extent extent = Extent.of(source, left);
            long min = extent.min();
            if (min == extent.max()) {
                return placeOf(min, wanted, values);
            }
            int bits = Math.min(MOST_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(left) - 1);
            int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(extent.max() - min) - bits);
            Arrays.fill(sizes, 0, 1 << bits, 0);
            for (int i = 0; i < left; i++) {
                sizes[(int) ((source[i] - min) >>> shift)]++;
            }
            int bin = 0;
            for (; wanted >= sizes[bin]; bin++) {
                wanted -= sizes[bin];
            }
            left = keepBin(source, left, min, shift, bin, spare);
            source = spare;
        }
        System.arraycopy(source, 0, spare, 0, left);
        Arrays.sort(spare, 0, left);
        int equalBefore = 0;
        while (equalBefore < wanted && spare[wanted - equalBefore - 1] == spare[wanted]) {
            equalBefore++;
        }
        return placeOf(spare[wanted], equalBefore, values);
    }

    private static int placeOf(long value, int equalBefore, long[] values) {
        int left = equalBefore;
        int place = 0;
        while (values[place] != value || left-- > 0) {
            place++;
        }
        return place;
    }

    /** The place of the value that a stable sort would put after this one, which is not the last. */
    static int next(long[] values, int count, int place) {
        long value = values[place];
        long least = Long.MAX_VALUE;
        int found = -1;
        for (int i = 0; i < count; i++) {
            // Unsigned, the distance of a lesser value is large, and so one comparison rejects nearly all.
            long distance = values[i] - value + Long.MIN_VALUE;
            if ((distance < least || found < 0) && (values[i] > value || (values[i] == value && i > place))) {
                least = distance;
                found = i;
            }
        }
        return found;
    }

    private static int keepBin(long[] source, int count, long min, int shift, int bin, long[] into) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if ((source[i] - min) >>> shift == bin) {
                into[kept++] = source[i];
            }
        }
        return kept;
    }
}
