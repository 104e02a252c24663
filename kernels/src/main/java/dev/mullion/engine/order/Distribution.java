package dev.mullion.engine.order;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.LaneReader;
import dev.mullion.engine.column.LaneSource;
import dev.mullion.engine.column.LaneStore;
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
final class Distribution implements AutoCloseable {
    private final int rows;
    private final int morselRows;
    private final int morsels;
    private final Bucketing bucketing;

    /** Replaying these against the segments' starts gives each row its place. */
    private final Indices bucketOfRow;

    /** Where each bucket's segment of each morsel starts, at {@code bucket * morsels + morsel}. */
    private final int[] segmentStarts;

    private int owners = 1;

    Distribution(Bucketing bucketing, int rows, Context context) {
        this.rows = rows;
        this.bucketing = bucketing;
        int share = rows / (4 * context.workers().threads());
        morselRows = Math.max(context.sizes().tile(), Math.min(context.sizes().morsel(), share));
        morsels = Workers.rangeCount(rows, morselRows);
        bucketOfRow = new Indices(rows, bucketing.buckets(), context.memory());
        segmentStarts = new int[(bucketing.buckets() + 1) * morsels];
        context.workers()
                .forRanges(
                        rows,
                        morselRows,
                        (from, to, scratch) -> count(from, to, context.sizes().tile(), scratch));
    }

    private void count(int from, int to, int step, Scratch scratch) {
        int buckets = bucketing.buckets();
        int[] sizes = scratch.ints(buckets + 1);
        Arrays.fill(sizes, 0, buckets + 1, 0);
        int[] assigned = scratch.ints(step);
        Scratch.Mark mark = scratch.mark();
        for (int at = from, count; at < to; at += count) {
            count = Math.min(step, to - at);
            bucketing.assign(at, count, assigned, scratch);
            scratch.release(mark);
            tally(assigned, count, sizes);
            bucketOfRow.write(at, count, assigned);
        }
        for (int bucket = 0, start = from; bucket <= buckets; start += sizes[bucket++]) {
            segmentStarts[bucket * morsels + from / morselRows] = start;
        }
    }

    private static void tally(int[] buckets, int count, int[] sizes) {
        for (int i = 0; i < count; i++) {
            sizes[buckets[i]]++;
        }
    }

    /** Where each bucket starts within the morsel that starts at this row. */
    private int[] cursors(int from, Scratch scratch) {
        int[] cursors = scratch.ints(bucketing.buckets());
        for (int bucket = 0, morsel = from / morselRows; bucket < bucketing.buckets(); bucket++) {
            cursors[bucket] = segmentStarts[bucket * morsels + morsel] - from;
        }
        return cursors;
    }

    /** Finds where the next rows of a morsel lie in it once distributed. */
    private void findPlaces(int from, int count, int[] cursors, int[] places) {
        bucketOfRow.read(from, count, places);
        for (int i = 0; i < count; i++) {
            places[i] = cursors[places[i]]++;
        }
    }

    Bucketing bucketing() {
        return bucketing;
    }

    int sizeOf(int bucket) {
        int size = 0;
        for (int at = bucket * morsels; at < (bucket + 1) * morsels; at++) {
            size += segmentStarts[at + morsels] - segmentStarts[at];
        }
        return size;
    }

    void scatter(KeyWord key, Block store, Context context) {
        scatter(
                (from, count, into, scratch) -> key.read(from, count, into.values(), scratch),
                new LaneStore(store, null, null),
                context);
    }

    /** Fills a store with the distributed rows. A morsel is arranged in the cache, and copied out in one piece. */
    void scatter(LaneSource source, LaneStore store, Context context) {
        int step = context.sizes().tile();
        context.workers().forRanges(rows, morselRows, (from, to, scratch) -> {
            int[] cursors = cursors(from, scratch);
            int[] places = scratch.ints(step);
            Lane morsel = Lane.borrow(scratch, to - from);
            Lane lane = Lane.borrow(scratch, step);
            Arrays.fill(morsel.valid(), 0, store.valid() == null ? 0 : to - from, (byte) 1);
            Scratch.Mark mark = scratch.mark();
            for (int at = from, count; at < to; at += count) {
                count = Math.min(step, to - at);
                source.read(at, count, lane, scratch);
                scratch.release(mark);
                findPlaces(at, count, cursors, places);
                morsel.scatterValues(places, lane, 0, count, store.high() != null);
                if (store.valid() != null) {
                    morsel.scatterNulls(places, lane, 0, count);
                }
            }
            store.write(from, to - from, morsel, 0);
        });
    }

    /** Undoes the distribution of each store, and gives the rows to its sink a morsel at a time. */
    void restore(List<LaneStore> stores, List<Ordering.Sink> sinks, Context context) {
        int step = context.sizes().tile();
        context.workers().forRanges(rows, morselRows, (from, to, scratch) -> {
            int[] places = scratch.ints(to - from);
            findPlaces(from, to - from, cursors(from, scratch), places);
            Lane morsel = Lane.borrow(scratch, to - from);
            Lane lane = Lane.borrow(scratch, step);
            for (int i = 0; i < stores.size(); i++) {
                stores.get(i).read(from, to - from, morsel, 0);
                for (int at = from, count; at < to; at += count) {
                    count = Math.min(step, to - at);
                    lane.gather(
                            0, count, morsel, places, at - from, stores.get(i).high() != null);
                    sinks.get(i).write(at, count, lane, 0);
                }
            }
        });
    }

    /** Copies a bucket's rows, in input order, from a distributed store to a lane. */
    void load(int bucket, LaneReader store, Lane into, int at) {
        int filled = at;
        for (int segment = bucket * morsels; segment < (bucket + 1) * morsels; segment++) {
            int count = segmentStarts[segment + morsels] - segmentStarts[segment];
            store.read(segmentStarts[segment], count, into, filled);
            filled += count;
        }
    }

    /** One bucket's words in a distributed store, to be read all at once. */
    KeyWord wordsOf(int bucket, Block store) {
        LaneReader segments = (from, count, into, at) -> store.read(from, into.values(), at, count);
        return (from, count, into, scratch) -> load(bucket, segments, Lane.over(into, new byte[0]), 0);
    }

    /** The reverse of {@link #load}. */
    void save(int bucket, Lane from, int at, Ordering.Sink store) {
        int saved = at;
        for (int segment = bucket * morsels; segment < (bucket + 1) * morsels; segment++) {
            int count = segmentStarts[segment + morsels] - segmentStarts[segment];
            store.write(segmentStarts[segment], count, from, saved);
            saved += count;
        }
    }

    /** The input row that is a bucket's row at this index. It searches the table, so it is for error messages. */
    int inputRow(int bucket, int index) {
        int row = -1;
        for (int passed = 0; passed <= index; passed += bucketOfRow.get(row) == bucket ? 1 : 0) {
            row++;
        }
        return row;
    }

    /** Adds an owner, who must close this too. */
    Distribution share() {
        owners++;
        return this;
    }

    @Override
    public void close() {
        if (--owners == 0) {
            bucketOfRow.close();
        }
    }
}
