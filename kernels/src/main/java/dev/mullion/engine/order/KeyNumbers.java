package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Workers;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Numbers different words from 0, by a hash table whose used part stays in the cache. Partitions need only be told
 * apart, and a small number can index a state, or be sorted in one pass.
 */
final class KeyNumbers {
    /** The table for more words would be too long for an array. */
    static final int MOST_WORDS = 1 << 28;

    /** Not the multiplier of {@link Grouping}, on whose products the keys of a bucket partly agree. */
    private static final long MULTIPLIER = 0xD6E8FEB86659FD93L;

    /** One more than a word's number, or 0. */
    private final int[] table;

    private final int mask;
    private final long[] known;
    private int count;

    /** Borrows room for so many different words. */
    KeyNumbers(int most, Scratch scratch) {
        mask = 4 * Integer.highestOneBit(Math.max(1, most)) - 1;
        table = scratch.ints(mask + 1L);
        known = scratch.longs(most);
        Arrays.fill(table, 0, mask + 1, 0);
    }

    /** The numbers of all a key's words, unless they are more than so many. Workers may then share it. */
    static Optional<KeyNumbers> of(NormalizedKey key, int most, int rows, Context context) {
        int step = context.sizes().tile();
        int share = Math.max(step, Workers.rangeCount(rows, context.workers().threads()));
        long[][] found = new long[Workers.rangeCount(rows, share)][];
        context.workers().forRanges(rows, share, (from, to, scratch) -> {
            KeyNumbers own = new KeyNumbers(most + step, scratch);
            long[] words = scratch.longs(step);
            Scratch.Mark mark = scratch.mark();
            for (int at = from, size; at < to && own.count <= most; at += size) {
                Workers.checkInterrupt();
                size = Math.min(step, to - at);
                key.read(at, size, words, scratch);
                own.renumber(words, size);
                scratch.release(mark);
            }
            found[from / share] = Arrays.copyOf(own.known, own.count);
        });
        int total = Stream.of(found).mapToInt(words -> words.length).sum();
        KeyNumbers all = new KeyNumbers(Math.max(most, total), new Scratch());
        Stream.of(found).forEach(words -> all.renumber(words, words.length));
        return Optional.of(all).filter(numbers -> numbers.count <= most);
    }

    int count() {
        return count;
    }

    /** Replaces each word by its number. Only a new word changes this table. */
    void renumber(long[] words, int size) {
        int[] entries = table;
        long[] keys = known;
        int shift = Long.numberOfLeadingZeros(mask);
        for (int i = 0; i < size; i++) {
            long word = words[i];
            int at = (int) (((word ^ (word >>> 32)) * MULTIPLIER) >>> shift);
            int entry = entries[at];
            while (entry != 0 && keys[entry - 1] != word) {
                at = (at + 1) & mask;
                entry = entries[at];
            }
            if (entry == 0) {
                keys[count] = word;
                entry = ++count;
                entries[at] = entry;
            }
            words[i] = entry - 1L;
        }
    }
}
