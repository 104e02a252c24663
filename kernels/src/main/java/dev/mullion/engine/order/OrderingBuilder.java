package dev.mullion.engine.order;

import dev.mullion.engine.order.Ordering.Buckets;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a window's {@link Ordering} with as little work as the input allows. */
public final class OrderingBuilder {
    private final List<KeyWord> partition;
    private final List<KeyWord> sort;
    private final boolean marksPeers;
    private final int rows;
    private final Context context;

    /** @param marksPeers false allows {@link Marks#PEERS} to be missing where no partition starts */
    public OrderingBuilder(List<KeyWord> partition, List<KeyWord> sort, boolean marksPeers, int rows, Context context) {
        this.partition = partition;
        this.sort = sort;
        this.marksPeers = marksPeers;
        this.rows = rows;
        this.context = context;
    }

    /**
     * Builds the ordering, which is the caller's to close.
     *
     * @param sibling an ordering of the same rows by the same partition keys, whose buckets may serve again */
    public Ordering build(@Nullable Ordering sibling) {
        if (partition.isEmpty() && !marksPeers) {
            if (OrderCheck.isOrdered(partition, sort, rows, null, context)) {
                return new Ordering(cutOneOrderedPartition(), null, null, null);
            }
        } else {
            Block marks = Marks.allocate(rows, context.memory());
            if (OrderCheck.isOrdered(partition, sort, rows, marks, context)) {
                return new Ordering(cutOrderedRows(marks), marks, null, null);
            }
            marks.close();
        }
        if (rows <= 2 * context.sizes().tile()) {
            return sortInOneBucket();
        }
        Distribution known = sibling == null ? null : sibling.distribution();
        return known != null && !known.bucketing().cutsPartitions()
                ? sortBuckets(known.share())
                : sortBuckets(new Distribution(new Bucketing(partition, sort, rows, context), rows, context));
    }

    private Buckets cutOneOrderedPartition() {
        int tile = context.sizes().tile();
        int count = Workers.rangeCount(rows, tile);
        int[] starts = IntStream.rangeClosed(0, count)
                .map(bucket -> (int) Math.min(rows, (long) bucket * tile))
                .toArray();
        byte[] firstMarks = new byte[count];
        Arrays.fill(firstMarks, 0, Math.min(1, count), Marks.BOTH);
        return new Buckets(starts, new int[0], firstMarks);
    }

    /** Buckets end with a partition; a large partition has its own, which end with a peer group where one is near. */
    private Buckets cutOrderedRows(Block marks) {
        int tile = context.sizes().tile();
        IntStream.Builder starts = IntStream.builder();
        for (int start = 0, end; start < rows; start = end) {
            starts.add(start);
            int full = start + Math.min(tile, rows - start);
            end = Marks.next(marks, Marks.PARTITION, full, rows);
            if (end - start > context.sizes().largestWhole()) {
                int cut = full - 1;
                while ((marks.getByte(cut) & Marks.PARTITION) == 0) {
                    cut--;
                }
                if (cut > start) {
                    starts.add(cut);
                }
                while (end - cut > 2 * tile) {
                    cut = Marks.next(marks, Marks.PEERS, cut + tile, cut + 2 * tile);
                    starts.add(cut);
                }
            }
        }
        int[] cuts = starts.add(rows).build().toArray();
        byte[] firstMarks = new byte[cuts.length - 1];
        for (int bucket = 0; bucket < firstMarks.length; bucket++) {
            firstMarks[bucket] = marks.getByte(cuts[bucket]);
        }
        return new Buckets(cuts, new int[0], firstMarks);
    }

    private Ordering sortInOneBucket() {
        Block marks = Marks.allocate(rows, context.memory());
        Indices permutation = new Indices(rows, rows, context.memory());
        List<KeyWord> keys = Stream.concat(partition.stream(), sort.stream()).toList();
        context.workers().forEach(1, (task, scratch) -> {
            RunSorter sorter = sortRows(keys, partition.size(), 0, rows, scratch);
            sorter.marks()[0] = Marks.BOTH;
            marks.write(0, sorter.marks(), 0, rows);
            permutation.write(0, rows, sorter.order());
        });
        return new Ordering(
                new Buckets(new int[] {0, rows}, new int[0], new byte[] {Marks.BOTH}), marks, null, permutation);
    }

    private Ordering sortBuckets(Distribution distribution) {
        Bucketing bucketing = distribution.bucketing();
        // Distribution is stable, so rows that arrive in the order of the sort keys stay in it.
        boolean arriveSorted = OrderCheck.isOrdered(List.of(), sort, rows, null, context);
        List<KeyWord> keys = new ArrayList<>(bucketing.separatesPartitions() ? List.of() : partition);
        int partitionWords = keys.size();
        if (marksPeers || !arriveSorted) {
            keys.addAll(sort);
        }
        Buckets buckets = bucketsWithRows(distribution);
        if (keys.isEmpty() && !marksPeers) {
            return new Ordering(buckets, null, distribution, null);
        }
        List<Block> stores = new ArrayList<>();
        for (KeyWord key : keys) {
            Block store = context.memory().longs(rows);
            distribution.scatter(key, store, context);
            stores.add(store);
        }
        int largest =
                IntStream.range(0, buckets.count()).map(buckets::size).max().orElse(0);
        Indices permutation = arriveSorted && partitionWords == 0 ? null : new Indices(rows, largest, context.memory());
        Block marks = marksPeers || partitionWords > 0 ? Marks.allocate(rows, context.memory()) : null;
        context.workers().forEach(buckets.count(), (bucket, scratch) -> {
            int start = buckets.starts()[bucket];
            int count = buckets.size(bucket);
            List<KeyWord> segments = stores.stream()
                    .map(store -> distribution.wordsOf(buckets.ids()[bucket], store))
                    .toList();
            RunSorter sorter = sortRows(segments, partitionWords, start, count, scratch);
            if (marks != null) {
                sorter.marks()[0] = buckets.firstMarks()[bucket];
                marks.write(start, sorter.marks(), 0, count);
            }
            if (permutation != null) {
                permutation.write(start, count, sorter.order());
            }
        });
        stores.forEach(Block::close);
        return new Ordering(buckets, marks, distribution, permutation);
    }

    private byte firstMark(Bucketing bucketing, int[] ids, int bucket) {
        int first = ids[bucket];
        while (bucketing.continues(first)) {
            first--;
        }
        if (bucket == 0 || ids[bucket - 1] < first) {
            return Marks.BOTH;
        }
        return sort.isEmpty() ? 0 : Marks.PEERS;
    }

    private RunSorter sortRows(List<KeyWord> keys, int partitionWords, int from, int count, Scratch scratch) {
        RunSorter sorter = new RunSorter(count, scratch);
        long[] words = scratch.longs(count);
        for (int k = 0; k < keys.size() && sorter.hasTies(); k++) {
            Scratch.Mark mark = scratch.mark();
            keys.get(k).read(from, count, words, scratch);
            scratch.release(mark);
            if (k < partitionWords) {
                sorter.refine(words, Marks.BOTH);
            } else if (marksPeers || k < keys.size() - 1) {
                sorter.refine(words, Marks.PEERS);
            } else {
                sorter.finish(words);
            }
        }
        return sorter;
    }

    private Buckets bucketsWithRows(Distribution distribution) {
        int[] sizes = distribution.sizes();
        int[] ids = IntStream.range(0, sizes.length).filter(id -> sizes[id] > 0).toArray();
        int[] starts = new int[ids.length + 1];
        byte[] firstMarks = new byte[ids.length];
        for (int bucket = 0; bucket < ids.length; bucket++) {
            firstMarks[bucket] = firstMark(distribution.bucketing(), ids, bucket);
            starts[bucket + 1] = starts[bucket] + sizes[ids[bucket]];
        }
        return new Buckets(starts, ids, firstMarks);
    }
}
