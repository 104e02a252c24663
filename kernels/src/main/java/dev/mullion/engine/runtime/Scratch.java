package dev.mullion.engine.runtime;

import dev.mullion.model.DataException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * One worker's reusable heap arrays, lent like stack space: {@link #release} takes back all that was lent since the
 * matching {@link #mark}. Arrays may be longer than asked for, and hold arbitrary values.
 */
public final class Scratch {
    /** The mark of a scratch with nothing on loan. */
    public static final Mark EMPTY = new Mark(0, 0, 0, 0);

    private final Shelf<long[]> longs = new Shelf<>(long[]::new);
    private final Shelf<double[]> doubles = new Shelf<>(double[]::new);
    private final Shelf<int[]> ints = new Shelf<>(int[]::new);
    private final Shelf<byte[]> bytes = new Shelf<>(byte[]::new);

    /** How many arrays of each kind were on loan. */
    public record Mark(int longs, int doubles, int ints, int bytes) {}

    public long[] longs(long length) {
        return longs.lend(length);
    }

    public double[] doubles(long length) {
        return doubles.lend(length);
    }

    public int[] ints(long length) {
        return ints.lend(length);
    }

    public byte[] bytes(long length) {
        return bytes.lend(length);
    }

    public Mark mark() {
        return new Mark(longs.lent, doubles.lent, ints.lent, bytes.lent);
    }

    public void release(Mark mark) {
        longs.lent = mark.longs;
        doubles.lent = mark.doubles;
        ints.lent = mark.ints;
        bytes.lent = mark.bytes;
    }

    /** A length with room to grow, so that slightly longer tiles do not each need new arrays. */
    public static int roomFor(long length) {
        int longest = Integer.MAX_VALUE - 8;
        if (length > longest) {
            throw new DataException(
                    "a partition is too large for this function: it needs an array of " + length + " values");
        }
        return (int) Math.min(longest, length + Math.min(length / 8, 1 << 16));
    }

    /** The length of one text or binary value, if an array can hold it. */
    public static int checkLength(long bytes) {
        if (bytes > Integer.MAX_VALUE) {
            throw new DataException("a value of " + bytes + " bytes is longer than the limit of 2 GB");
        }
        return (int) bytes;
    }

    private static final class Shelf<A> {
        private final IntFunction<A> allocate;
        private final List<A> arrays = new ArrayList<>();
        private int lent;

        Shelf(IntFunction<A> allocate) {
            this.allocate = allocate;
        }

        A lend(long length) {
            if (lent == arrays.size()) {
                arrays.add(allocate.apply(roomFor(length)));
            } else if (Array.getLength(arrays.get(lent)) < length) {
                arrays.set(lent, allocate.apply(roomFor(length)));
            }
            return arrays.get(lent++);
        }
    }
}
