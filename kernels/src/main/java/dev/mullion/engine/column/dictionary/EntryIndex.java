package dev.mullion.engine.column.dictionary;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;

/** A hash table from a dictionary's values to their indices. It holds no values: the caller compares the candidates. */
public final class EntryIndex {
    private static final long SEED = new SplittableRandom().nextLong();
    private static final long MIX = 0x9E3779B97F4A7C15L;

    /** A hash in the upper half and an index plus one in the lower, or 0 where the slot is free. */
    private long[] slots = new long[16];

    private int count;

    /** The index of a value with this hash that passes the test. If there is none, {@code index} becomes it. */
    public int putIfAbsent(int hash, IntPredicate isEqual, int index) {
        if (count >= slots.length / 4 * 3) {
            grow();
        }
        int slot = hash & (slots.length - 1);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            if ((int) (slots[slot] >>> 32) == hash && isEqual.test((int) slots[slot] - 1)) {
                return (int) slots[slot] - 1;
            }
        }
        slots[slot] = (long) hash << 32 | (index + 1L);
        count++;
        return index;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[Math.multiplyExact(2, old.length)];
        for (long entry : old) {
            if (entry != 0) {
                int slot = (int) (entry >>> 32) & (slots.length - 1);
                while (slots[slot] != 0) {
                    slot = (slot + 1) & (slots.length - 1);
                }
                slots[slot] = entry;
            }
        }
    }

    /** The hash of the value in a lane's first row. */
    public static int hash(Kind kind, Lane entry) {
        if (entry.valid()[0] == 0) {
            return 0;
        }
        long value = entry.values()[0];
        long hash = SEED;
        if (kind.isBytes()) {
            byte[] bytes = entry.bytes();
            for (int at = Lane.spanStart(value), end = at + Lane.spanLength(value); at < end; at++) {
                hash = mix(hash + bytes[at]);
            }
        } else {
            hash = mix(mix(hash + value) + (kind == Kind.DECIMAL ? entry.high()[0] : 0));
        }
        return (int) hash;
    }

    private static long mix(long word) {
        return Math.multiplyHigh(word, MIX) ^ (word * MIX);
    }

    /**
     * Whether the first rows of two lanes have the same bits, or are both null. Lanes cannot tell for opaque values.
     */
    public static boolean areEqual(Kind kind, Lane a, Lane b) {
        if (a.valid()[0] == 0 || b.valid()[0] == 0) {
            return a.valid()[0] == b.valid()[0];
        }
        long x = a.values()[0];
        long y = b.values()[0];
        if (kind.isBytes()) {
            int i = Lane.spanStart(x);
            int j = Lane.spanStart(y);
            return Arrays.equals(a.bytes(), i, i + Lane.spanLength(x), b.bytes(), j, j + Lane.spanLength(y));
        }
        return kind != Kind.OPAQUE && x == y && (kind != Kind.DECIMAL || a.high()[0] == b.high()[0]);
    }
}
