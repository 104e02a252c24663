package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Memory;

/** What starts at each row of a sorted table, as a byte per row. */
public final class BoundaryMask {
    /** The bit of a row that differs from the one before in some key. */
    public static final byte PEERS = 1;

    /** The bit of a row that differs from the one before in a partition key. */
    public static final byte PARTITION = 2;

    static final byte BOTH = PEERS | PARTITION;

    private static final long EACH_BYTE = 0x0101010101010101L;

    private BoundaryMask() {}

    /** The first row in the range that has the bit, or the end of the range. */
    static int next(Block marks, byte bit, int from, int to) {
        long mask = bit * EACH_BYTE;
        for (long word = (long) from >>> 3; word << 3 < to; word++) {
            long found = marks.getLong(word) & mask;
            if (found != 0 && word << 3 < from) {
                found &= -1L << (from << 3);
            }
            if (found != 0) {
                return (int) Math.min(to, (word << 3) + (Long.numberOfTrailingZeros(found) >>> 3));
            }
        }
        return to;
    }

    /** Room for the marks of so many rows, in whole longs. */
    static Block allocate(int rows, Memory memory) {
        return memory.longs(rows / Long.BYTES + 1L);
    }
}
