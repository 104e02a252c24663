package dev.mullion.engine.order;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.LaneReader;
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

    /** Where each row goes, counted from the start of its morsel. */
    private final Block slots;

    /** Where each bucket's segment of each morsel starts, at {@code bucket * morsels + morsel}. */
    private final int[] segmentStarts;

    private int owners = 1;

    Distribution(Bucketing bucketing, int rows, Context context) {
        this.rows = rows;
        this.bucketing = bucketing;
        int share = rows / (4 * context.workers().threads());
        morselRows = Math.max(context.sizes().tile(), Math.min(context.sizes().morsel(), share));
        morsels = Workers.rangeCount(rows, morselRows);
        slots = context.memory().ints(rows);
        segmentStarts = new int[(bucketing.buckets() + 1) * morsels];
        context.workers()
                .forRanges(
                        rows,
                        morselRows,
                        (from, to, scratch) -> count(from, to, context.sizes().tile(), scratch));
    }

    private void count(int from, int to, int step, Scratch scratch) {
        int buckets = bucketing.buckets();
        int[] cursors = scratch.ints(buckets + 1);
        Arrays.fill(cursors, 0, buckets + 1, 0);
        int[] assigned = scratch.ints(step);
        int[] bucketOfRow = scratch.ints(to - from);
        Scratch.Mark mark = scratch.mark();
        for (int at = 0, count; at < to - from; at += count) {
            count = Math.min(step, to - from - at);
            bucketing.assign(from + at, count, assigned, scratch);
            scratch.release(mark);
            for (int i = 0; i < count; i++) {
                cursors[assigned[i]]++;
            }
            System.arraycopy(assigned, 0, bucketOfRow, at, count);
        }
        for (int bucket = 0, start = 0; bucket <= buckets; bucket++) {
            int size = cursors[bucket];
            cursors[bucket] = start;
            segmentStarts[bucket * morsels + from / morselRows] = from + start;
            start += size;
        }
        for (int i = 0; i < to - from; i++) {
            slots.setInt(from + i, cursors[bucketOfRow[i]]++);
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

    /** Fills a store with the distributed rows of a column. */
    void scatter(LaneReader column, LaneStore store, Context context) {
        int step = context.sizes().tile();
        context.workers().forRanges(rows, morselRows, (from, to, scratch) -> {
            Lane lane = Lane.borrow(scratch, step);
            for (int at = from, count; at < to; at += count) {
                count = Math.min(step, to - at);
                column.read(at, count, lane, 0);
                scatter(lane.values(), at, count, store.values(), from);
                if (store.high() != null) {
                    scatter(lane.high(), at, count, store.high(), from);
                }
                if (store.valid() != null) {
                    scatter(lane.valid(), at, count, store.valid(), from);
                }
            }
        });
    }

    void scatter(KeyWord key, Block store, Context context) {
        int step = context.sizes().tile();
        context.workers().forRanges(rows, morselRows, (from, to, scratch) -> {
            long[] words = scratch.longs(step);
            Scratch.Mark mark = scratch.mark();
            for (int at = from, count; at < to; at += count) {
                count = Math.min(step, to - at);
                key.read(at, count, words, scratch);
                scratch.release(mark);
                scatter(words, at, count, store, from);
            }
        });
    }

    private void scatter(long[] values, int row, int count, Block store, long morselStart) {
        for (int i = 0; i < count; i++) {
            store.setLong(morselStart + slots.getInt((long) row + i), values[i]);
        }
    }

    private void scatter(byte[] values, int row, int count, Block store, long morselStart) {
        for (int i = 0; i < count; i++) {
            store.setByte(morselStart + slots.getInt((long) row + i), values[i]);
        }
    }

    /** Undoes the distribution of each store, in place. */
    void restore(List<LaneStore> stores, Context context) {
        context.workers().forRanges(rows, morselRows, (from, to, scratch) -> {
            int count = to - from;
            int[] order = scratch.ints(count);
            long[] longs = scratch.longs(count);
            byte[] bytes = scratch.bytes(count);
            slots.read(from, order, 0, count);
            for (LaneStore store : stores) {
                restore(store.values(), from, count, order, longs);
                if (store.high() != null) {
                    restore(store.high(), from, count, order, longs);
                }
                if (store.valid() != null) {
                    restore(store.valid(), from, count, order, bytes);
                }
            }
        });
    }

    private static void restore(Block store, long from, int count, int[] order, long[] copy) {
        store.read(from, copy, 0, count);
        for (int i = 0; i < count; i++) {
            store.setLong(from + i, copy[order[i]]);
        }
    }

    private static void restore(Block store, long from, int count, int[] order, byte[] copy) {
        store.read(from, copy, 0, count);
        for (int i = 0; i < count; i++) {
            store.setByte(from + i, copy[order[i]]);
        }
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

    /** The input row that is a bucket's row at this index. It searches a morsel, so it is for error messages. */
    int inputRow(int bucket, int index) {
        int segment = bucket * morsels;
        int place = segmentStarts[segment] + index;
        while (place >= segmentStarts[segment + morsels]) {
            place += segmentStarts[segment + 1] - segmentStarts[segment + morsels];
            segment++;
        }
        int row = place - place % morselRows;
        while (slots.getInt(row) != place % morselRows) {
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
            slots.close();
        }
    }
}
