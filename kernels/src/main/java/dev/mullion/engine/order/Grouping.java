package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Numbers rows by their partition keys, from 0 to a small count. Keys with a narrow range are their own numbers, so
 * that a group is one partition; others are hashed, and a group holds many.
 */
public final class Grouping {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** The table of more values would leave the cache. */
    private static final int MOST_HASHED_VALUES = 1 << 16;

    private final List<NormalizedKey> keys;
    private final List<Extent> extents;
    private final int groups;

    private Grouping(List<NormalizedKey> keys, List<Extent> extents, int groups) {
        this.keys = keys;
        this.extents = extents;
        this.groups = groups;
    }

    static Grouping of(List<NormalizedKey> keys, Sample sample, int rows, Context context) {
        int limit = context.sizes().buckets();
        return exact(keys, sample, limit, rows, context)
                .orElseGet(() -> hashed(
                        keys,
                        Math.min(limit, Workers.rangeCount(rows, context.sizes().tile()))));
    }

    /** A grouping by hash, in which a group may hold several partitions. */
    public static Grouping hashed(List<NormalizedKey> keys, int groups) {
        return new Grouping(keys, List.of(), groups);
    }

    /** A grouping with a group for each partition, if that takes no more than the limit. */
    public static Optional<Grouping> exact(List<NormalizedKey> keys, int limit, int rows, Context context) {
        return exact(keys, new Sample(rows, context), limit, rows, context);
    }

    /** As {@link #exact}, but a key with a wide range and few values counts by its values, at the cost of hashing. */
    public static Optional<Grouping> exactByValues(List<NormalizedKey> keys, int limit, int rows, Context context) {
        Sample sample = new Sample(rows, context);
        return exact(keys, sample, limit, rows, context).or(() -> byValues(keys, sample, limit, rows, context));
    }

    private static Optional<Grouping> byValues(
            List<NormalizedKey> keys, Sample sample, int limit, int rows, Context context) {
        List<Extent> sampled =
                keys.stream().map(key -> new Extent(1, sample.distinct(key))).toList();
        // A sample in which hardly a value repeats says nothing of how many there are.
        if (combinations(sampled, limit) > limit
                || sampled.stream().anyMatch(values -> values.max() > sample.size() - sample.size() / 8)) {
            return Optional.empty();
        }
        List<NormalizedKey> numbered = new ArrayList<>();
        List<Extent> extents = new ArrayList<>();
        for (NormalizedKey key : keys) {
            int most = Math.min(MOST_HASHED_VALUES, limit / combinations(extents, limit));
            KeyNumbers numbers = KeyNumbers.of(key, most, rows, context).orElse(null);
            if (numbers == null) {
                return Optional.empty();
            }
            extents.add(new Extent(0, numbers.count() - 1L));
            numbered.add((from, count, into, scratch) -> {
                key.read(from, count, into, scratch);
                numbers.renumber(into, count);
            });
        }
        return Optional.of(new Grouping(numbered, extents, combinations(extents, limit)));
    }

    /** The sample spares wide keys the pass that finds their range. */
    private static Optional<Grouping> exact(
            List<NormalizedKey> keys, Sample sample, int limit, int rows, Context context) {
        if (combinations(
                        keys.stream()
                                .map(key -> Extent.of(sample.of(key), sample.size()))
                                .toList(),
                        limit)
                > limit) {
            return Optional.empty();
        }
        List<Extent> extents =
                keys.stream().map(key -> Extent.of(key, rows, context)).toList();
        return Optional.of(new Grouping(keys, extents, combinations(extents, limit)))
                .filter(found -> found.groups <= limit);
    }

    private static int combinations(List<Extent> extents, int limit) {
        int product = 1;
        for (Extent extent : extents) {
            product = (int) Math.min(limit + 1, (long) product * extent.sizeUpTo(limit));
        }
        return product;
    }

    public int groups() {
        return groups;
    }

    /** Whether each group is a single partition. */
    public boolean isExact() {
        return extents.size() == keys.size();
    }

    /** Numbers some rows. Unless the grouping is exact, it returns their key words, borrowed from the scratch. */
    public long[][] read(int from, int count, int[] into, Scratch scratch) {
        if (isExact() && keys.size() == 1 && keys.get(0) instanceof NarrowKey narrow) {
            narrow.ints().read(from, count, into);
            for (int i = 0, min = (int) extents.get(0).min(); i < count; i++) {
                into[i] -= min;
            }
            return new long[0][];
        }
        long[][] words = new long[keys.size()][];
        for (int k = 0; k < words.length; k++) {
            words[k] = scratch.longs(count);
            keys.get(k).read(from, count, words[k], scratch);
        }
        number(words, count, into, scratch);
        return words;
    }

    void number(long[][] words, int count, int[] into, Scratch scratch) {
        if (isExact()) {
            numberExactly(words, count, into);
            return;
        }
        long[] hashes = scratch.longs(count);
        Arrays.fill(hashes, 0, count, 0);
        for (long[] word : words) {
            for (int i = 0; i < count; i++) {
                long mixed = (hashes[i] + word[i]) * GOLDEN_RATIO;
                hashes[i] = (mixed ^ (mixed >>> 32)) * GOLDEN_RATIO;
            }
        }
        for (int i = 0; i < count; i++) {
            into[i] = (int) (((hashes[i] >>> 32) * groups) >>> 32);
        }
    }

    private void numberExactly(long[][] words, int count, int[] into) {
        if (words.length == 0) {
            Arrays.fill(into, 0, count, 0);
        }
        for (int k = 0; k < words.length; k++) {
            long[] word = words[k];
            int min = (int) extents.get(k).min();
            int radix = extents.get(k).sizeUpTo(groups);
            for (int i = 0; i < count; i++) {
                into[i] = (k == 0 ? 0 : into[i] * radix) + (int) word[i] - min;
            }
        }
    }
}
