package dev.mullion.engine.spill;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.order.KeyHashes;
import dev.mullion.engine.runtime.Context;
import java.util.Arrays;
import java.util.List;

/** Routes rows by a hash of their partition keys' values, so that a bucket has whole partitions. */
final class KeyHash implements Scatter.Router {
    /** A bucket that is too large most often has one heavy partition, which many buckets set apart soonest. */
    private static final int FEWEST_BUCKETS_AGAIN = 16;

    private final List<Integer> keys;
    private final long seed;

    /** For each bucket, the bits that are set in any of its hashes and in all of them. */
    private final long[] inAny;

    private final long[] inAll;

    /** @param depth how often these rows were split before, since the same hash would not split them again */
    KeyHash(List<Integer> keys, int buckets, int depth) {
        this.keys = keys;
        seed = KeyHashes.mix(depth + 1L);
        inAny = new long[depth == 0 ? buckets : Math.max(FEWEST_BUCKETS_AGAIN, buckets)];
        inAll = new long[inAny.length];
        Arrays.fill(inAll, -1);
    }

    @Override
    public int buckets() {
        return inAny.length;
    }

    /** Whether all rows of a bucket had the same 64-bit hash, and so no split is to be had. */
    boolean isOnePartition(int bucket) {
        return inAny[bucket] == inAll[bucket];
    }

    @Override
    public byte[] route(Page page, SlotTable slotTable, Context context) {
        byte[] route = new byte[slotTable.rows()];
        context.workers().forRanges(route.length, context.sizes().tile(), (from, to, scratch) -> {
            long[] hashes = scratch.longs(to - from);
            Arrays.fill(hashes, seed);
            for (int key : keys) {
                add(slotTable.get(key), from, to - from, Lane.borrow(scratch, to - from), hashes);
            }
            assign(hashes, from, to - from, route);
        });
        return route;
    }

    /** The first row whose keys are known to differ from those of the row before, or the number of rows. */
    static int firstChange(List<Integer> keys, SlotTable slotTable, int step) {
        Lane lane = Lane.withRoomFor(step + 1);
        long[] hashes = new long[step + 1];
        for (int from = 0, count; from < slotTable.rows() - 1; from += count - 1) {
            count = Math.min(step + 1, slotTable.rows() - from);
            Arrays.fill(hashes, 0);
            for (int key : keys) {
                add(slotTable.get(key), from, count, lane.reset(count), hashes);
            }
            for (int i = 1; i < count; i++) {
                if (hashes[i] != hashes[0]) {
                    return from + i;
                }
            }
        }
        return slotTable.rows();
    }

    private synchronized void assign(long[] hashes, int from, int count, byte[] route) {
        for (int i = 0; i < count; i++) {
            int bucket = (int) (((hashes[i] >>> 32) * inAny.length) >>> 32);
            route[from + i] = (byte) bucket;
            inAny[bucket] |= hashes[i];
            inAll[bucket] &= hashes[i];
        }
    }

    private static void add(Column column, int from, int count, Lane lane, long[] hashes) {
        column.read(from, count, lane, 0);
        Kind kind = column.type().kind();
        for (int i = 0; i < count; i++) {
            hashes[i] = KeyHashes.add(hashes[i], kind, lane, i);
        }
    }
}
