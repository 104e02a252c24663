package dev.mullion.engine.function.holistic;

import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A set of small integers in which a member's neighbours are found in O(log n): each word has a bit in the level above.
 */
public final class BitTree {
    private final long[] words;
    private final @Nullable BitTree above;

    public BitTree(int size, Scratch scratch) {
        int count = (size >>> 6) + 1;
        words = scratch.longs(count);
        Arrays.fill(words, 0, count, 0);
        above = count == 1 ? null : new BitTree(count, scratch);
    }

    public void set(int number, boolean isMember) {
        if (isMember) {
            add(number);
        } else {
            remove(number);
        }
    }

    void add(int member) {
        long before = words[member >>> 6];
        words[member >>> 6] = before | 1L << member;
        if (before == 0 && above != null) {
            above.add(member >>> 6);
        }
    }

    /** Leaves the levels above as they are; a search clears the bits that it finds to be stale. */
    void remove(int member) {
        words[member >>> 6] &= ~(1L << member);
    }

    /**
     * The nth member from this number on, counted from 0, or for -n the nth before it. It must exist. One step within a word takes
     * no branch on its direction, which no processor could predict.
     */
    int advance(int from, int steps) {
        long word = words[from >>> 6];
        long onward = word & (-1L << from);
        long backward = steps >> 31;
        long later = onward & (onward - (steps & 1));
        long candidates = ((word ^ onward) & backward) | (later & ~backward);
        if (candidates != 0 && Math.abs(steps) <= 1) {
            long bit = (Long.highestOneBit(candidates) & backward) | (candidates & ~backward);
            return (from & -Long.SIZE) + Long.numberOfTrailingZeros(bit);
        }
        int member = steps < 0 ? from : ceiling(from);
        for (int left = steps; left != 0; left -= Integer.signum(steps)) {
            member = steps < 0 ? floor(member - 1) : ceiling(member + 1);
        }
        return member;
    }

    /** The least member from this number on, or -1. */
    public int ceiling(int from) {
        int word = from >>> 6;
        long found = words[word] & (-1L << from);
        while (found == 0) {
            word = above == null ? -1 : above.ceiling(prune(word) + 1);
            if (word < 0) {
                return -1;
            }
            found = words[word];
        }
        return (word << 6) + Long.numberOfTrailingZeros(found);
    }

    /** The greatest member up to this number, or -1. */
    int floor(int from) {
        int word = from >>> 6;
        long found = words[word] & (-1L >>> ~from);
        while (found == 0) {
            word = above == null || word == 0 ? -1 : above.floor(prune(word) - 1);
            if (word < 0) {
                return -1;
            }
            found = words[word];
        }
        return (word << 6) + 63 - Long.numberOfLeadingZeros(found);
    }

    private int prune(int word) {
        if (words[word] == 0 && above != null) {
            above.remove(word);
        }
        return word;
    }
}
