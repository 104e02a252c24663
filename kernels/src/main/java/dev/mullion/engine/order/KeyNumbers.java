package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;

/**
 * Numbers the different keys of one bucket by a hash table that stays in the cache. Partitions need only be told apart,
 * and small numbers take one pass to sort where wide words take several.
 */
final class KeyNumbers {
    /** Not the multiplier of {@link Grouping}, on whose products the keys of a bucket partly agree. */
    private static final long MULTIPLIER = 0xD6E8FEB86659FD93L;

    /** The table of a larger bucket would be too long for an array. */
    static final int MOST_ROWS = 1 << 28;

    private KeyNumbers() {}

    /** Replaces each word by a number from 0, in the order of first appearance. */
    static void renumber(long[] words, int count, Scratch scratch) {
        Scratch.Mark mark = scratch.mark();
        int size = 4 * Integer.highestOneBit(Math.max(1, count));
        int shift = Long.numberOfLeadingZeros(size - 1L);
        int[] table = scratch.ints(size);
        long[] keys = scratch.longs(count + 1L);
        Arrays.fill(table, 0, size, 0);
        for (int i = 0, found = 0; i < count; i++) {
            long word = words[i];
            int at = (int) (((word ^ (word >>> 32)) * MULTIPLIER) >>> shift);
            int entry = table[at];
            while (entry != 0 && keys[entry] != word) {
                at = (at + 1) & (size - 1);
                entry = table[at];
            }
            if (entry == 0) {
                entry = ++found;
                table[at] = entry;
                keys[entry] = word;
            }
            words[i] = entry - 1L;
        }
        scratch.release(mark);
    }
}
