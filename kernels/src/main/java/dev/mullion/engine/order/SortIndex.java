package dev.mullion.engine.order;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.lane.LaneReader;
import dev.mullion.engine.column.lane.LaneSource;
import dev.mullion.engine.column.lane.LaneStore;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Memory;
import dev.mullion.engine.runtime.Scratch;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table arranged for one window: partitions one after another, each sorted stably. A <em>position</em> is
 * a row's place in that order. Positions are cut into <em>buckets</em>, each of them whole partitions or a piece of
 * one, which workers load, evaluate and save independently. The order never changes, so any number of runs may share it.
 */
public final class SortIndex implements AutoCloseable {
    private final Buckets buckets;

    /** Absent if nobody asks for peers and every partition starts a bucket. */
    private final @Nullable Block marks;

    /** Absent if every row is in its bucket already. */
    private final @Nullable RadixPartitioning partitioning;

    /** For each position, its row's index in the bucket. Absent if that is the order the bucket has. */
    private final @Nullable Indices permutation;

    private @Nullable SortedColumns sortedColumns;

    /**
     * The buckets that have rows.
     *
     * @param starts the first position of each, and then the number of rows
     * @param ids the number of each in the partitioning
     * @param firstMarks the {@link BoundaryMask} of each one's first position
     */
    record Buckets(int[] starts, int[] ids, byte[] firstMarks) {
        int count() {
            return starts.length - 1;
        }

        int size(int bucket) {
            return starts[bucket + 1] - starts[bucket];
        }
    }

    SortIndex(
            Buckets buckets,
            @Nullable Block marks,
            @Nullable RadixPartitioning partitioning,
            @Nullable Indices permutation) {
        this.buckets = buckets;
        this.marks = marks;
        this.partitioning = partitioning;
        this.permutation = permutation;
    }

    /** Lets runs keep these columns in this order, in memory that the caller closes. It comes before any run. */
    public void keepSorted(List<Column> columns, Memory memory) {
        sortedColumns = isInputOrder() ? null : new SortedColumns(this, columns, memory);
    }

    public Optional<SortedColumns> sortedColumns() {
        return Optional.ofNullable(sortedColumns);
    }

    public int rows() {
        return bucketStart(bucketCount());
    }

    public int bucketCount() {
        return buckets.count();
    }

    public int bucketStart(int bucket) {
        return buckets.starts[bucket];
    }

    /** Whether a bucket's first position has a bit of {@link BoundaryMask}. The end of the table has all. */
    public boolean startsWith(int bucket, byte bit) {
        return bucket == bucketCount() || (buckets.firstMarks[bucket] & bit) != 0;
    }

    /** The first position in the range at which a partition starts, or the end of the range. */
    public int nextPartition(int from, int to) {
        if (marks != null) {
            return BoundaryMask.next(marks, BoundaryMask.PARTITION, from, to);
        }
        int bucket = bucketOf(from);
        while (bucketStart(bucket) < to
                && (bucketStart(bucket) < from || !startsWith(bucket, BoundaryMask.PARTITION))) {
            bucket++;
        }
        return Math.min(to, bucketStart(bucket));
    }

    /** The first position of each partition, and then the number of rows. */
    public int[] partitionStarts(Context context) {
        int[][] pieces = new int[bucketCount()][];
        context.workers().forEach(bucketCount(), (bucket, scratch) -> {
            int end = bucketStart(bucket + 1);
            int[] found = scratch.ints(buckets.size(bucket));
            int count = 0;
            for (int at = nextPartition(bucketStart(bucket), end); at < end; at = nextPartition(at + 1, end)) {
                found[count++] = at;
            }
            pieces[bucket] = Arrays.copyOf(found, count);
        });
        IntBuffer starts = IntBuffer.allocate(
                Stream.of(pieces).mapToInt(piece -> piece.length).sum() + 1);
        Stream.of(pieces).forEach(starts::put);
        return starts.put(rows()).array();
    }

    /** For each partition, the least of its input rows. */
    public int[] firstRows(int[] partitionStarts, Context context) {
        int[] first = Arrays.copyOf(partitionStarts, partitionStarts.length - 1);
        if (isInputOrder()) {
            return first;
        }
        Arrays.fill(first, Integer.MAX_VALUE);
        Sink least = (from, count, lane, at) -> {
            int found = Arrays.binarySearch(partitionStarts, from);
            long[] rows = lane.values();
            for (int partition = found < 0 ? -found - 2 : found, i = 0; i < count; partition++) {
                int row = Integer.MAX_VALUE;
                for (int end = Math.min(count, partitionStarts[partition + 1] - from); i < end; i++) {
                    row = Math.min(row, (int) rows[at + i]);
                }
                if (partitionStarts[partition] >= from && partitionStarts[partition + 1] <= from + count) {
                    first[partition] = row;
                } else {
                    synchronized (first) {
                        first[partition] = Math.min(first[partition], row);
                    }
                }
            }
        };
        arrangeRowNumbers(least, context);
        return first;
    }

    /** Gives the sink the input row at each position. */
    public void arrangeRowNumbers(Sink sink, Context context) {
        LaneReader numbers = (from, count, into, at) -> {
            long[] values = into.values();
            for (int i = 0; i < count; i++) {
                values[at + i] = (long) from + i;
            }
        };
        arrange(numbers, false, false, sink, context);
    }

    /** It needs a sort index that was built with the marks of peers. */
    public void readMarks(int from, int count, byte[] into, int at) {
        Objects.requireNonNull(marks).read(from, into, at, count);
    }

    /** Whether columns must go through {@link #distribute} before {@link #load}. */
    public boolean isDistributed() {
        return partitioning != null;
    }

    /** Whether the input was in order, so that no row moves. */
    public boolean isInputOrder() {
        return partitioning == null && permutation == null;
    }

    /** Whether rows had to be sorted within their buckets. */
    public boolean isPermuted() {
        return permutation != null;
    }

    @Nullable
    RadixPartitioning partitioning() {
        return partitioning;
    }

    public void distribute(LaneReader column, LaneStore store, Context context) {
        Objects.requireNonNull(partitioning).scatter(LaneSource.of(column), store, context);
    }

    /** Gives the sink all rows of a column by their positions. No step leaves the cache, as picking each row would. */
    public void arrange(LaneReader column, boolean wide, boolean nullable, Sink sink, Context context) {
        try (LaneStore distributed =
                LaneStore.allocate(context.memory(), isDistributed() ? rows() : 0, wide, nullable)) {
            if (isDistributed()) {
                distribute(column, distributed, context);
            }
            LaneReader source = isDistributed() ? distributed::read : column;
            context.workers().forEach(bucketCount(), (bucket, scratch) -> {
                int from = bucketStart(bucket);
                int to = bucketStart(bucket + 1);
                Lane lane = Lane.borrow(scratch, to - from);
                load(source, wide, from, to, lane, 0, scratch);
                sink.write(from, to - from, lane, 0);
            });
        }
    }

    /** Reads any range of positions of a column, or of its distributed store, to a lane from {@code at} on. */
    public void load(LaneReader column, boolean wide, int from, int to, Lane into, int at, Scratch scratch) {
        if (isInputOrder()) {
            column.read(from, to - from, into, at);
            return;
        }
        for (int bucket = bucketOf(from); bucket < bucketCount() && bucketStart(bucket) < to; bucket++) {
            int start = bucketStart(bucket);
            int end = bucketStart(bucket + 1);
            if (permutation == null && from <= start && end <= to) {
                loadBucket(bucket, column, into, at + start - from);
                continue;
            }
            Scratch.Mark mark = scratch.mark();
            Lane staged = Lane.borrow(scratch, end - start);
            loadBucket(bucket, column, staged, 0);
            int first = Math.max(from, start);
            int count = Math.min(to, end) - first;
            if (permutation == null) {
                into.copy(at + first - from, count, staged, first - start, wide);
            } else {
                permutation.gather(first, count, staged.values(), into.values(), at + first - from);
                permutation.gatherValidity(first, count, staged.valid(), end - start, into.valid(), at + first - from);
                if (wide) {
                    permutation.gather(first, count, staged.high(), into.high(), at + first - from);
                }
            }
            scratch.release(mark);
        }
    }

    private void loadBucket(int bucket, LaneReader column, Lane into, int at) {
        if (partitioning == null) {
            column.read(bucketStart(bucket), bucketStart(bucket + 1) - bucketStart(bucket), into, at);
        } else {
            partitioning.load(buckets.ids[bucket], column, into, at);
        }
    }

    /** Where the results of an evaluation go: rows in input order, or the segments of a distributed store. */
    @FunctionalInterface
    public interface Sink {
        void write(int to, int count, Lane from, int at);
    }

    /**
     * The last position up to this one at which a {@link #save} can start or end. Rows that move do so by the bucket.
     */
    public int savable(int position) {
        return isInputOrder() ? position : bucketStart(bucketOf(position));
    }

    /** Writes some positions, found from {@code at} on in a lane. {@link #restore} comes last. */
    public void save(Lane lane, boolean wide, int at, int from, int to, Sink sink, Scratch scratch) {
        if (isInputOrder()) {
            sink.write(from, to - from, lane, at);
            return;
        }
        for (int bucket = bucketOf(from); bucket < bucketCount() && bucketStart(bucket) < to; bucket++) {
            int start = bucketStart(bucket);
            int count = bucketStart(bucket + 1) - start;
            if (permutation == null) {
                saveBucket(bucket, lane, at + start - from, sink);
                continue;
            }
            Scratch.Mark mark = scratch.mark();
            Lane staged = Lane.borrow(scratch, count).withBytesOf(lane);
            permutation.scatterValues(start, count, lane, at + start - from, staged, wide);
            Arrays.fill(staged.valid(), 0, count, (byte) 1);
            permutation.scatterNulls(start, count, lane.valid(), at + start - from, staged.valid());
            saveBucket(bucket, staged, 0, sink);
            scratch.release(mark);
        }
    }

    private void saveBucket(int bucket, Lane lane, int at, Sink sink) {
        if (partitioning == null) {
            sink.write(bucketStart(bucket), bucketStart(bucket + 1) - bucketStart(bucket), lane, at);
        } else {
            partitioning.save(buckets.ids[bucket], lane, at, sink);
        }
    }

    /** Returns to input order what {@link #save} has given the writers to stage. */
    public void restore(List<ColumnWriter> writers, Context context) {
        if (partitioning != null) {
            partitioning.restore(writers, context);
        }
    }

    /** The input row at a position. Slow: it is for error messages. */
    public int inputRow(int position) {
        int bucket = bucketOf(position);
        int index = permutation == null ? position - bucketStart(bucket) : permutation.get(position);
        return partitioning == null ? bucketStart(bucket) + index : partitioning.inputRow(buckets.ids[bucket], index);
    }

    private int bucketOf(int position) {
        int found = Arrays.binarySearch(buckets.starts, position);
        return found >= 0 ? found : -found - 2;
    }

    @Override
    public void close() {
        if (marks != null) {
            marks.close();
        }
        if (partitioning != null) {
            partitioning.close();
        }
        if (permutation != null) {
            permutation.close();
        }
    }
}
