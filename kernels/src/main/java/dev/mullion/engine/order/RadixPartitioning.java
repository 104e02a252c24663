package dev.mullion.engine.order;

import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.lane.LaneReader;
import dev.mullion.engine.column.lane.LaneSource;
import dev.mullion.engine.column.lane.LaneStore;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Workers;
import java.util.Arrays;
import java.util.List;

/**
 * A stable counting sort of rows into buckets, done within each morsel of the input. A distributed column thus keeps
 * every morsel where it was, and a bucket is one short segment from each. No step leaves the cache, and results return
 * to input order in place, so the buffer of a result can serve as its own scratch.
 */
final class RadixPartitioning implements AutoCloseable {
    private final int rows;
    private final int morselRows;
    private final Bucketing bucketing;

    /** Where each row lies in its morsel once distributed. */
    private final Indices places;

    /** For each morsel, the row at which each bucket's segment starts, and then the morsel's end. */
    private final int[][] segmentStarts;

    private int owners = 1;

    RadixPartitioning(Bucketing bucketing, int rows, Context context) {
        this.rows = rows;
        this.bucketing = bucketing;
        int share = rows / (4 * context.workers().threads());
        morselRows = Math.max(context.sizes().tile(), Math.min(context.sizes().morsel(), share));
        places = new Indices(rows, morselRows, context.memory());
        segmentStarts = new int[Workers.rangeCount(rows, morselRows)][];
        int step = context.sizes().tile();
        context.workers().forRanges(rows, morselRows, (from, to, scratch) -> place(from, to, step, scratch));
    }

    private void place(int from, int to, int step, Scratch scratch) {
        int[] bucketOfRow = scratch.ints(to - from);
        int[] assigned = scratch.ints(step);
        int[] starts = new int[bucketing.buckets() + 1];
        Scratch.Mark mark = scratch.mark();
        for (int at = from, count; at < to; at += count) {
            count = Math.min(step, to - at);
            bucketing.assign(at, count, assigned, scratch);
            scratch.release(mark);
            tally(assigned, count, starts);
            System.arraycopy(assigned, 0, bucketOfRow, at - from, count);
        }
        int[] cursors = scratch.ints(starts.length);
        for (int bucket = 0, place = 0; bucket < starts.length; bucket++) {
            cursors[bucket] = place;
            place += starts[bucket];
            starts[bucket] = from + cursors[bucket];
        }
        segmentStarts[from / morselRows] = starts;
        takePlaces(bucketOfRow, to - from, cursors);
        places.write(from, to - from, bucketOfRow);
    }

    private static void tally(int[] buckets, int count, int[] sizes) {
        for (int i = 0; i < count; i++) {
            sizes[buckets[i]]++;
        }
    }

    /** Replaces each row's bucket by the next free place in it. */
    private static void takePlaces(int[] buckets, int count, int[] cursors) {
        for (int i = 0; i < count; i++) {
            buckets[i] = cursors[buckets[i]]++;
        }
    }

    Bucketing bucketing() {
        return bucketing;
    }

    /** The number of rows in each bucket. */
    int[] sizes() {
        int[] sizes = new int[bucketing.buckets()];
        for (int[] starts : segmentStarts) {
            for (int bucket = 0; bucket < sizes.length; bucket++) {
                sizes[bucket] += starts[bucket + 1] - starts[bucket];
            }
        }
        return sizes;
    }

    void scatter(NormalizedKey key, Block store, Context context) {
        scatter(
                (from, count, into, scratch) -> key.read(from, count, into.values(), scratch),
                new LaneStore(store, null, null),
                context);
    }

    /** Fills a store with the distributed rows. A morsel is arranged in the cache, and copied out in one piece. */
    void scatter(LaneSource source, LaneStore store, Context context) {
        int step = context.sizes().tile();
        context.workers().forRanges(rows, morselRows, (from, to, scratch) -> {
            Lane morsel = Lane.borrow(scratch, to - from);
            Lane lane = Lane.borrow(scratch, step);
            Arrays.fill(morsel.valid(), 0, store.valid() == null ? 0 : to - from, (byte) 1);
            Scratch.Mark mark = scratch.mark();
            for (int at = from, count; at < to; at += count) {
                count = Math.min(step, to - at);
                source.read(at, count, lane, scratch);
                scratch.release(mark);
                places.scatterValues(at, count, lane, 0, morsel, store.high() != null);
                if (store.valid() != null) {
                    places.scatterNulls(at, count, lane.valid(), 0, morsel.valid());
                }
            }
            store.write(from, to - from, morsel, 0);
        });
    }

    /** Undoes the partitioning of what each writer has staged. */
    void restore(List<ColumnWriter> writers, Context context) {
        context.workers().forRanges(rows, morselRows, (from, to, scratch) -> {
            int count = to - from;
            Lane morsel = Lane.borrow(scratch, count);
            byte[] valid = scratch.bytes(count);
            for (ColumnWriter writer : writers) {
                LaneStore store = writer.store();
                store.read(from, count, morsel, 0);
                places.gather(from, count, morsel.values(), store.values());
                if (store.high() != null) {
                    places.gather(from, count, morsel.high(), store.high());
                }
                places.gatherValidity(from, count, morsel.valid(), count, valid, 0);
                writer.settle(from, count, valid);
            }
        });
    }

    /** Copies a bucket's rows, in input order, from a distributed store to a lane. */
    void load(int bucket, LaneReader store, Lane into, int at) {
        int filled = at;
        for (int[] starts : segmentStarts) {
            int count = starts[bucket + 1] - starts[bucket];
            store.read(starts[bucket], count, into, filled);
            filled += count;
        }
    }

    /** One bucket's words in a distributed store, to be read all at once. */
    NormalizedKey wordsOf(int bucket, Block store) {
        LaneReader segments = (from, count, into, at) -> store.read(from, into.values(), at, count);
        return (from, count, into, scratch) -> load(bucket, segments, Lane.over(into, new byte[0]), 0);
    }

    /** The reverse of {@link #load}. */
    void save(int bucket, Lane from, int at, SortIndex.Sink store) {
        int saved = at;
        for (int[] starts : segmentStarts) {
            int count = starts[bucket + 1] - starts[bucket];
            store.write(starts[bucket], count, from, saved);
            saved += count;
        }
    }

    /** The input row that is a bucket's row at this index. It searches a morsel, so it is for error messages. */
    int inputRow(int bucket, int index) {
        int morsel = 0;
        int place = segmentStarts[0][bucket] + index;
        while (place >= segmentStarts[morsel][bucket + 1]) {
            place -= segmentStarts[morsel][bucket + 1];
            place += segmentStarts[++morsel][bucket];
        }
        int first = segmentStarts[morsel][0];
        int row = first;
        while (first + places.get(row) != place) {
            row++;
        }
        return row;
    }

    /** Adds an owner, who must close this too. */
    RadixPartitioning share() {
        owners++;
        return this;
    }

    @Override
    public void close() {
        if (--owners == 0) {
            places.close();
        }
    }
}
