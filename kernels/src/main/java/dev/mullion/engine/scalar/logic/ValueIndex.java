package dev.mullion.engine.scalar.logic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.scalar.number.Int128;
import java.util.stream.IntStream;

/** Finds values among the rows of a lane by binary search, with the equality of comparisons. Workers may share one. */
final class ValueIndex {
    static final int ABSENT = -1;

    private final Kind kind;
    private final Lane entries;
    private final int[] sorted;

    ValueIndex(Kind kind, Lane entries, int count) {
        this.kind = kind;
        this.entries = entries;
        sorted = IntStream.range(0, count)
                .filter(row -> entries.valid()[row] != 0)
                .boxed()
                .sorted((a, b) -> compare(a, entries, b))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** The first entry that equals a row, which is not null, of a lane of the same form; or else {@link #ABSENT}. */
    int find(Lane lane, int row) {
        int low = 0;
        int high = sorted.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compare(sorted[middle], lane, row) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < sorted.length && compare(sorted[low], lane, row) == 0 ? sorted[low] : ABSENT;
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
