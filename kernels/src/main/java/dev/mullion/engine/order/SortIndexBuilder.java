package dev.mullion.engine.order;

import dev.mullion.engine.order.SortIndex.Buckets;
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

/** Finds a window's {@link SortIndex} with as little work as the input allows. */
public final class SortIndexBuilder {
    private final List<NormalizedKey> partition;
    private final List<NormalizedKey> sort;
    private final boolean marksPeers;
    private final int rows;
    private final Context context;

    /** @param marksPeers false allows {@link BoundaryMask#PEERS} to be missing where no partition starts */
    public SortIndexBuilder(
            List<NormalizedKey> partition, List<NormalizedKey> sort, boolean marksPeers, int rows, Context context) {
        this.partition = partition;
        this.sort = sort;
        this.marksPeers = marksPeers;
        this.rows = rows;
        this.context = context;
    }

    /**
     * Builds the sort index, which is the caller's to close.
     *
     * @param sibling a sort index of the same rows by the same partition keys, whose buckets may serve again */
    public SortIndex build(@Nullable SortIndex sibling) {
        if (partition.isEmpty() && !marksPeers) {
            if (OrderCheck.isOrdered(partition, sort, rows, null, context)) {
                return new SortIndex(cutOneOrderedPartition(), null, null, null);
            }
        } else {
            Block marks = BoundaryMask.allocate(rows, context.memory());
            if (OrderCheck.isOrdered(partition, sort, rows, marks, context)) {
                return new SortIndex(cutOrderedRows(marks), marks, null, null);
            }
            marks.close();
        }
        if (rows <= 2 * context.sizes().tile()) {
            return sortInOneBucket();
        }
        RadixPartitioning known = sibling == null ? null : sibling.partitioning();
        return known != null && !known.bucketing().cutsPartitions()
                ? sortBuckets(known.share())
                : sortBuckets(new RadixPartitioning(new Bucketing(partition, sort, rows, context), rows, context));
    }

    private Buckets cutOneOrderedPartition() {
        int tile = context.sizes().tile();
        int count = Workers.rangeCount(rows, tile);
        int[] starts = IntStream.rangeClosed(0, count)
                .map(bucket -> (int) Math.min(rows, (long) bucket * tile))
                .toArray();
        byte[] firstMarks = new byte[count];
        Arrays.fill(firstMarks, 0, Math.min(1, count), BoundaryMask.BOTH);
        return new Buckets(starts, new int[0], firstMarks);
    }

    /** Buckets end with a partition; a large partition has its own, which end with a peer group where one is near. */
    private Buckets cutOrderedRows(Block marks) {
        int tile = context.sizes().tile();
        IntStream.Builder starts = IntStream.builder();
        for (int start = 0, end; start < rows; start = end) {
            starts.add(start);
            int full = start + Math.min(tile, rows - start);
            end = BoundaryMask.next(marks, BoundaryMask.PARTITION, full, rows);
            if (end - start > context.sizes().largestWhole()) {
                int cut = full - 1;
                while ((marks.getByte(cut) & BoundaryMask.PARTITION) == 0) {
                    cut--;
                }
                if (cut > start) {
                    starts.add(cut);
                }
                while (end - cut > 2 * tile) {
                    cut = BoundaryMask.next(marks, BoundaryMask.PEERS, cut + tile, cut + 2 * tile);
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

    private SortIndex sortInOneBucket() {
        Block marks = BoundaryMask.allocate(rows, context.memory());
        Indices permutation = new Indices(rows, rows, context.memory());
        List<NormalizedKey> keys =
                Stream.concat(partition.stream(), sort.stream()).toList();
        context.workers().forEach(1, (task, scratch) -> {
            RunSorter sorter = sortRows(keys, partition.size(), 0, rows, scratch);
            sorter.marks()[0] = BoundaryMask.BOTH;
            marks.write(0, sorter.marks(), 0, rows);
            permutation.write(0, rows, sorter.order());
        });
        return new SortIndex(
                new Buckets(new int[] {0, rows}, new int[0], new byte[] {BoundaryMask.BOTH}), marks, null, permutation);
    }

    private SortIndex sortBuckets(RadixPartitioning partitioning) {
        Bucketing bucketing = partitioning.bucketing();
        // Partitioning is stable, so rows that arrive in the order of the sort keys stay in it.
        boolean arriveSorted = OrderCheck.isOrdered(List.of(), sort, rows, null, context);
        List<NormalizedKey> keys = new ArrayList<>(bucketing.separatesPartitions() ? List.of() : partition);
        int partitionWords = keys.size();
        if (marksPeers || !arriveSorted) {
            keys.addAll(sort);
        }
        Buckets buckets = bucketsWithRows(partitioning);
        if (keys.isEmpty() && !marksPeers) {
            return new SortIndex(buckets, null, partitioning, null);
        }
        List<Block> stores = new ArrayList<>();
        for (NormalizedKey key : keys) {
            Block store = context.memory().longs(rows);
            partitioning.scatter(key, store, context);
            stores.add(store);
        }
        int largest =
                IntStream.range(0, buckets.count()).map(buckets::size).max().orElse(0);
        Indices permutation = arriveSorted && partitionWords == 0 ? null : new Indices(rows, largest, context.memory());
        Block marks = marksPeers || partitionWords > 0 ? BoundaryMask.allocate(rows, context.memory()) : null;
        context.workers().forEach(buckets.count(), (bucket, scratch) -> {
            int start = buckets.starts()[bucket];
            int count = buckets.size(bucket);
            List<NormalizedKey> segments = stores.stream()
                    .map(store -> partitioning.wordsOf(buckets.ids()[bucket], store))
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
        return new SortIndex(buckets, marks, partitioning, permutation);
    }

    private byte firstMark(Bucketing bucketing, int[] ids, int bucket) {
        int first = ids[bucket];
        while (bucketing.continues(first)) {
            first--;
        }
        if (bucket == 0 || ids[bucket - 1] < first) {
            return BoundaryMask.BOTH;
        }
        return sort.isEmpty() ? 0 : BoundaryMask.PEERS;
    }

    private RunSorter sortRows(List<NormalizedKey> keys, int partitionWords, int from, int count, Scratch scratch) {
        RunSorter sorter = new RunSorter(count, scratch);
        long[] words = scratch.longs(count);
        for (int k = 0; k < keys.size() && sorter.hasTies(); k++) {
            Scratch.Mark mark = scratch.mark();
            keys.get(k).read(from, count, words, scratch);
            scratch.release(mark);
            if (k < partitionWords) {
                splitPartitions(sorter, words, count, k == 0, scratch);
            } else if (marksPeers || k < keys.size() - 1) {
                sorter.refine(words, BoundaryMask.PEERS);
            } else {
                sorter.finish(words);
            }
        }
        return sorter;
    }

    private static void splitPartitions(RunSorter sorter, long[] words, int count, boolean isFirst, Scratch scratch) {
        if (count <= KeyNumbers.MOST_WORDS) {
            Scratch.Mark mark = scratch.mark();
            KeyNumbers numbers = new KeyNumbers(count, scratch);
            numbers.renumber(words, count);
            scratch.release(mark);
            if (isFirst) {
                sorter.group(words, numbers.count(), BoundaryMask.BOTH);
                return;
            }
        }
        sorter.refine(words, BoundaryMask.BOTH);
    }

    private Buckets bucketsWithRows(RadixPartitioning partitioning) {
        int[] sizes = partitioning.sizes();
        int[] ids = IntStream.range(0, sizes.length).filter(id -> sizes[id] > 0).toArray();
        int[] starts = new int[ids.length + 1];
        byte[] firstMarks = new byte[ids.length];
        for (int bucket = 0; bucket < ids.length; bucket++) {
            firstMarks[bucket] = firstMark(partitioning.bucketing(), ids, bucket);
            starts[bucket + 1] = starts[bucket] + sizes[ids[bucket]];
        }
        return new Buckets(starts, ids, firstMarks);
    }
}
