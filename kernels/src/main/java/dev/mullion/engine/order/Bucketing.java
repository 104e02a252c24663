package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Sizes;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which bucket each row goes to. Every {@link Grouping} group has one. A partition that the sample shows to be
 * large leaves its group for a run of buckets of its own, cut on the first sort word, so that all workers share it.
 */
final class Bucketing {
    /** A smaller share of the rows is too rare in the sample to be told from chance. */
    private static final int SMALLEST_SHARE = 256;

    private static final NormalizedKey ROW_NUMBER = (from, count, into, scratch) -> {
        for (int i = 0; i < count; i++) {
            into[i] = (long) from + i;
        }
    };

    private final Grouping grouping;
    private final NormalizedKey cutWord;
    private final @Nullable Large[] largeOfGroup;
    private final BitSet continuations = new BitSet();
    private int buckets;

    private record Large(long[] key, int firstBucket, Splitters splitters) {
        boolean holds(long[][] words, int row) {
            for (int k = 0; k < key.length; k++) {
                if (words[k][row] != key[k]) {
                    return false;
                }
            }
            return true;
        }
    }

    Bucketing(List<NormalizedKey> partition, List<NormalizedKey> sort, int rows, Context context) {
        Sample sample = new Sample(rows, context);
        grouping = Grouping.of(partition, sample, rows, context);
        cutWord = sort.isEmpty() ? ROW_NUMBER : sort.get(0);
        buckets = grouping.groups();
        largeOfGroup = new Large[buckets];

        long[][] words = partition.stream().map(sample::of).toArray(long[][]::new);
        int[] groups = new int[sample.size()];
        grouping.number(words, groups.length, groups, new Scratch());
        Sizes sizes = context.sizes();
        double rowsPerDraw = (double) rows / sample.size();
        double mostDraws = Math.max(sizes.largestWhole(), rows / SMALLEST_SHARE) / rowsPerDraw;
        int bucketRows = Math.max(sizes.tile(), rows / sizes.buckets());

        int[] drawsOfGroup = new int[buckets];
        IntStream.of(groups).forEach(group -> drawsOfGroup[group]++);
        for (int group = 0; group < drawsOfGroup.length; group++) {
            int[] draws = drawsOfGroup[group] > mostDraws ? commonestKey(words, groups, group) : new int[0];
            if (draws.length > mostDraws) {
                long[] cutWords = sample.of(cutWord);
                Splitters splitters = new Splitters(
                        IntStream.of(draws).mapToLong(draw -> cutWords[draw]).toArray(),
                        (int) (draws.length * rowsPerDraw / bucketRows));
                long[] key = Stream.of(words).mapToLong(word -> word[draws[0]]).toArray();
                largeOfGroup[group] = new Large(key, buckets, splitters);
                continuations.set(buckets + 1, buckets + splitters.pieces());
                buckets += splitters.pieces();
            }
        }
    }

    /** The draws of the partition that has the most in a group. */
    private int[] commonestKey(long[][] words, int[] groups, int group) {
        IntStream draws = IntStream.range(0, groups.length).filter(draw -> groups[draw] == group);
        if (grouping.isExact()) {
            return draws.toArray();
        }
        Map<List<Long>, List<Integer>> byKey = draws.boxed()
                .collect(Collectors.groupingBy(
                        draw -> Stream.of(words).map(word -> word[draw]).toList()));
        return Collections.max(byKey.values(), Comparator.comparingInt(List::size)).stream()
                .mapToInt(Integer::intValue)
                .toArray();
    }

    int buckets() {
        return buckets;
    }

    /** Whether no bucket holds rows of two partitions. */
    boolean separatesPartitions() {
        return grouping.isExact();
    }

    /** Whether some partition is cut, which ties the buckets to the sort keys. */
    boolean cutsPartitions() {
        return !continuations.isEmpty();
    }

    /** Whether a bucket belongs to the same partition as the one before. */
    boolean continues(int bucket) {
        return continuations.get(bucket);
    }

    void assign(int from, int count, int[] into, Scratch scratch) {
        long[][] words = grouping.read(from, count, into, scratch);
        if (cutsPartitions()) {
            long[] cutWords = scratch.longs(count);
            cutWord.read(from, count, cutWords, scratch);
            boolean exact = grouping.isExact();
            for (int i = 0; i < count; i++) {
                Large large = largeOfGroup[into[i]];
                if (large != null && (exact || large.holds(words, i))) {
                    into[i] = large.firstBucket + large.splitters.pieceOf(cutWords[i]);
                }
            }
        }
    }
}
