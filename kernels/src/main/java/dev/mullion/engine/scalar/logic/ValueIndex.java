package dev.mullion.engine.scalar.logic;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.scalar.number.Int128;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Finds values among the rows of a lane, with the equality of comparisons: by hash, and by binary search among those
 * that collide. Workers may share one.
 */
final class ValueIndex {
    static final int ABSENT = -1;

    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final Kind kind;
    private final Lane entries;
    private final int shift;

    /** The entries by bucket and then by value, and where each bucket starts among them. */
    private final int[] sorted;

    private final int[] starts;

    ValueIndex(Kind kind, Lane entries, int count) {
        this.kind = kind;
        this.entries = entries;
        // Few entries get many buckets, so that a search seldom has to compare.
        shift = Math.min(Long.SIZE - 10, Long.numberOfLeadingZeros(count));
        sorted = IntStream.range(0, count)
                .filter(row -> entries.valid()[row] != 0)
                .boxed()
                .sorted(Comparator.<Integer>comparingInt(row -> bucket(entries, row))
                        .thenComparing((a, b) -> compare(a, entries, b)))
                .mapToInt(Integer::intValue)
                .toArray();
        starts = new int[(1 << (Long.SIZE - shift)) + 1];
        for (int entry : sorted) {
            starts[bucket(entries, entry) + 1]++;
        }
        for (int bucket = 1; bucket < starts.length; bucket++) {
            starts[bucket] += starts[bucket - 1];
        }
    }

    /** The first entry that equals a row, which is not null, of a lane of the same form; or else {@link #ABSENT}. */
    int find(Lane lane, int row) {
        int bucket = bucket(lane, row);
        int low = starts[bucket];
        int end = starts[bucket + 1];
        int high = end;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compare(sorted[middle], lane, row) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < end && compare(sorted[low], lane, row) == 0 ? sorted[low] : ABSENT;
    }

    private int bucket(Lane lane, int row) {
        long value = lane.values()[row];
        long hash = kind.isBytes() ? 0 : SortCode.of(kind, value);
        for (int at = 0; kind.isBytes() && at < Lane.spanLength(value); at += Long.BYTES) {
            hash = hash * GOLDEN_RATIO
                    + Bytes.word(lane.bytes(), Lane.spanStart(value) + at, Lane.spanLength(value) - at);
        }
        return (int) (((hash ^ (hash >>> 32)) * GOLDEN_RATIO) >>> shift);
    }

    private int compare(int entry, Lane lane, int row) {
        long a = entries.values()[entry];
        long b = lane.values()[row];
        return switch (kind) {
            case FLOAT -> Long.compare(SortCode.of(Lane.toDouble(a)), SortCode.of(Lane.toDouble(b)));
            case DECIMAL -> Int128.compare(entries.high()[entry], a, lane.high()[row], b);
            case TEXT, BINARY -> Comparisons.compareBytes(entries.bytes(), a, lane.bytes(), b);
            default -> Long.compare(a, b);
        };
    }
}
