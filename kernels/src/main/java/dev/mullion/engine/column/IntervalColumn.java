package dev.mullion.engine.column;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.type.ValueType;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Reads a column of one of Arrow's three interval types, without a dictionary. */
public record IntervalColumn(Column column) {
    private static final long DAYS_PER_MONTH = 30;
    private static final long NANOS_PER_MILLI = 1_000_000;

    /** Reads rows to the start of a lane, as 128-bit numbers of nanoseconds. */
    public void readLengths(int from, int count, Lane into) {
        column.readRowNumbers(from, count, into, 0);
        IntervalUnit unit = ((ArrowType.Interval) column.type().arrow()).getUnit();
        long width = Layout.widthOf(column.type().arrow());
        Batches batches = column.batches();
        for (int done = 0, batch = count == 0 ? 0 : batches.indexOf(from); done < count; batch++) {
            int first = from + done - batches.start(batch);
            int end = done + Math.min(count - done, batches.size(batch) - first);
            for (long at = column.chunks().get(batch).address(1) + width * first; done < end; done++, at += width) {
                long leading = MemoryUtil.getInt(at);
                switch (unit) {
                    case YEAR_MONTH -> set(DAYS_PER_MONTH * leading, 0, into, done);
                    case DAY_TIME -> set(leading, NANOS_PER_MILLI * MemoryUtil.getInt(at + 4), into, done);
                    case MONTH_DAY_NANO ->
                        set(
                                DAYS_PER_MONTH * leading + MemoryUtil.getInt(at + 4),
                                MemoryUtil.getLong(at + 8),
                                into,
                                done);
                }
            }
        }
    }

    private static void set(long days, long nanos, Lane into, int row) {
        long low = days * ValueType.NANOS_PER_DAY + nanos;
        long carry = Long.compareUnsigned(low, nanos) < 0 ? 1 : 0;
        into.values()[row] = low;
        into.high()[row] = Math.multiplyHigh(days, ValueType.NANOS_PER_DAY) + (nanos >> 63) + carry;
    }
}
