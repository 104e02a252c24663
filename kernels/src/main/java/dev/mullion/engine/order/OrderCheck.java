package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Tests whether rows are in order already. It stops at the first row that is not, so shuffled input costs nothing. */
public final class OrderCheck {
    private OrderCheck() {}

    /** Whether the rows ascend by the partition keys and then the sort keys.
     *
     * @param marks where the {@link BoundaryMask} of the rows go; of no use if they are out of order */
    public static boolean isOrdered(
            List<NormalizedKey> partition, List<NormalizedKey> sort, int rows, @Nullable Block marks, Context context) {
        AtomicBoolean ordered = new AtomicBoolean(true);
        context.workers().forRanges(rows, context.sizes().morsel(), (morselFrom, morselTo, scratch) -> {
            int step = Math.min(context.sizes().tile(), morselTo - morselFrom);
            long[] words = scratch.longs(step + 1);
            byte[] found = scratch.bytes(step + 1);
            for (int from = morselFrom, count; from < morselTo && ordered.get(); from += count) {
                count = Math.min(step, morselTo - from);
                int overlap = Math.min(from, 1);
                int length = overlap + count;
                if (marks == null && partition.isEmpty() && sort.size() == 1) {
                    if (!ascends(sort.get(0), from - overlap, length, words, scratch)) {
                        ordered.set(false);
                    }
                    continue;
                }
                Arrays.fill(found, 1, length, (byte) 0);
                found[0] = BoundaryMask.BOTH;
                if (!ascend(partition, from - overlap, length, BoundaryMask.BOTH, words, found, scratch)
                        || !ascend(sort, from - overlap, length, BoundaryMask.PEERS, words, found, scratch)) {
                    ordered.set(false);
                } else if (marks != null) {
                    marks.write(from, found, overlap, count);
                }
            }
        });
        return ordered.get();
    }

    /** Whether each row's word is above that of the row before. */
    public static boolean rises(NormalizedKey key, int rows, Context context) {
        AtomicBoolean rising = new AtomicBoolean(true);
        context.workers().forRanges(rows, context.sizes().tile(), (from, to, scratch) -> {
            int first = Math.max(0, from - 1);
            long[] words = scratch.longs(to - first);
            if (rising.get()) {
                key.read(first, to - first, words, scratch);
            }
            for (int i = rising.get() ? 1 : to; i < to - first; i++) {
                if (words[i] <= words[i - 1]) {
                    rising.set(false);
                    return;
                }
            }
        });
        return rising.get();
    }

    private static boolean ascends(NormalizedKey key, int from, int count, long[] words, Scratch scratch) {
        Scratch.Mark borrowed = scratch.mark();
        key.read(from, count, words, scratch);
        scratch.release(borrowed);
        return ascends(words, 0, count);
    }

    /** Whether no word is less than the one before it. */
    static boolean ascends(long[] words, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            if (words[i] < words[i - 1]) {
                return false;
            }
        }
        return true;
    }

    /** Marks the rows at which these keys are the first to change, unless one of them falls there. */
    private static boolean ascend(
            List<NormalizedKey> keys, int from, int count, byte mark, long[] words, byte[] marks, Scratch scratch) {
        for (NormalizedKey key : keys) {
            Scratch.Mark borrowed = scratch.mark();
            key.read(from, count, words, scratch);
            scratch.release(borrowed);
            for (int i = 1; i < count; i++) {
                if (words[i] != words[i - 1] && marks[i] == 0) {
                    if (words[i] < words[i - 1]) {
                        return false;
                    }
                    marks[i] = mark;
                }
            }
        }
        return true;
    }
}
