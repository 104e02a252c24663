package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Workers;
import dev.mullion.engine.simd.Loops;
import java.util.stream.Stream;

/** The least and greatest of some words; {@code min > max} if there were none. */
public record Extent(long min, long max) {
    static final Extent NONE = new Extent(Long.MAX_VALUE, Long.MIN_VALUE);

    /** Finds the extent of some rows. */
    @FunctionalInterface
    interface Finder {
        Extent find(int from, int count, Scratch scratch);
    }

    public static Extent of(long[] words, int count) {
        long min = NONE.min;
        long max = NONE.max;
        for (int i = 0; i < count; i++) {
            long word = words[i];
            if (word < min) {
                min = word;
            }
            if (word > max) {
                max = word;
            }
        }
        return new Extent(min, max);
    }

    private static Extent of(int[] words, int count) {
        int[] extent = {Integer.MAX_VALUE, Integer.MIN_VALUE};
        Loops.ACTIVE.widen(extent, words, 0, count);
        return new Extent(extent[0], extent[1]);
    }

    static Extent of(NormalizedKey word, int rows, Context context) {
        return find(rows, context, (from, count, scratch) -> {
            if (word instanceof NarrowKey narrow) {
                int[] ints = scratch.ints(count);
                narrow.ints().read(from, count, ints);
                return of(ints, count);
            }
            long[] words = scratch.longs(count);
            word.read(from, count, words, scratch);
            return of(words, count);
        });
    }

    static Extent find(int rows, Context context, Finder finder) {
        int step = context.sizes().tile();
        Extent[] parts = new Extent[Workers.rangeCount(rows, step)];
        context.workers()
                .forRanges(
                        rows, step, (from, to, scratch) -> parts[from / step] = finder.find(from, to - from, scratch));
        return Stream.of(parts).reduce(NONE, (a, b) -> new Extent(Math.min(a.min, b.min), Math.max(a.max, b.max)));
    }

    /** The number of longs in this extent, or {@code limit + 1} if there are more than the limit. */
    int sizeUpTo(int limit) {
        return Long.compareUnsigned(max - min, limit) < 0 ? (int) (max - min) + 1 : limit + 1;
    }
}
