package dev.mullion.engine.column;

import dev.mullion.engine.column.lane.Lane;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.arrow.memory.util.MemoryUtil;

/** Reads the unscaled values of a decimal256 column without a dictionary. */
public record Decimal256Column(Column column) {
    /** The high half of a value that needs more than 128 bits. No number of 38 digits has it. */
    public static final long TOO_WIDE = Long.MIN_VALUE;

    private static final int WIDTH = 32;

    /** Reads rows to the start of a lane, as decimal128 or as {@link #TOO_WIDE}. */
    public void read(int from, int count, Lane into) {
        column.readRowNumbers(from, count, into, 0);
        long[] low = into.values();
        long[] high = into.high();
        Batches batches = column.batches();
        for (int done = 0, batch = count == 0 ? 0 : batches.indexOf(from); done < count; batch++) {
            int first = from + done - batches.start(batch);
            int end = done + Math.min(count - done, batches.size(batch) - first);
            for (long at = address(batch, first); done < end; done++, at += WIDTH) {
                long second = MemoryUtil.getLong(at + 8);
                long sign = second >> 63;
                long excess = (MemoryUtil.getLong(at + 16) ^ sign) | (MemoryUtil.getLong(at + 24) ^ sign);
                low[done] = MemoryUtil.getLong(at);
                high[done] = excess == 0 ? second : TOO_WIDE;
            }
        }
    }

    /** The value of a row that is not null, whatever its size. */
    public BigInteger get(int row) {
        int batch = column.batches().indexOf(row);
        long at = address(batch, row - column.batches().start(batch));
        ByteBuffer bigEndian = ByteBuffer.allocate(WIDTH);
        for (int word = WIDTH - Long.BYTES; word >= 0; word -= Long.BYTES) {
            bigEndian.putLong(MemoryUtil.getLong(at + word));
        }
        return new BigInteger(bigEndian.array());
    }

    private long address(int batch, int row) {
        return column.chunks().get(batch).address(1) + (long) WIDTH * row;
    }
}
