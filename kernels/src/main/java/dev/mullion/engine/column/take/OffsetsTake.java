package dev.mullion.engine.column.take;

import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.ByteValues;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.layout.Nested;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Workers;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * The part of {@link Take} for text and binary values with offsets. One pass finds where the values lie, and a second
 * copies them, so that in each the cache misses of many rows overlap.
 *
 * @param offsets the address of each source's offsets, as {@code data} has that of its bytes
 */
record OffsetsTake(Assembly assembly, ArrowType type, long[] offsets, long[] data) {
    /** The offsets and the values. */
    List<ArrowBuf> buffers(Block picks, int rows, Block validity) {
        int width = Layout.of(type).width;
        long[] starts = new long[Workers.rangeCount(rows, Assembly.ROWS_PER_TASK) + 1];
        Block ends = assembly.bytes(width * (rows + 1L));
        try (Block addresses = assembly.longs(rows)) {
            assembly.forRanges(
                    rows,
                    (from, to, scratch) -> starts[from / Assembly.ROWS_PER_TASK + 1] =
                            locate(picks, validity, from, to, width, addresses, ends));
            Arrays.parallelPrefix(starts, Long::sum);
            long total = starts[starts.length - 1];
            if (width == Integer.BYTES && total > Integer.MAX_VALUE) {
                throw ByteValues.tooLong(type);
            }
            Block values = assembly.bytes(total);
            set(ends, width, 0, 0);
            assembly.forRanges(rows, (from, to, scratch) -> {
                long offset = starts[from / Assembly.ROWS_PER_TASK];
                for (int i = from; i < to; i++) {
                    long length = Nested.integerAt(ends.address(), width, i + 1L);
                    copy(addresses.getLong(i), values.address() + offset, length);
                    offset += length;
                    set(ends, width, i + 1L, offset);
                }
            });
            return List.of(ends.whole(), values.whole());
        }
    }

    /** Notes each row's address, and its length in the place of its end. Returns the sum of the lengths. */
    private long locate(Block picks, Block validity, int from, int to, int width, Block addresses, Block ends) {
        long total = 0;
        for (int i = from; i < to; i++) {
            long length = 0;
            if ((validity.getLong(i >>> 6) & (1L << i)) != 0) {
                long pick = picks.getLong(i);
                long start = Nested.integerAt(offsets[Take.chunkOf(pick)], width, Take.rowOf(pick));
                length = Nested.integerAt(offsets[Take.chunkOf(pick)], width, Take.rowOf(pick) + 1L) - start;
                addresses.setLong(i, data[Take.chunkOf(pick)] + start);
            }
            set(ends, width, i + 1L, length);
            total += length;
        }
        return total;
    }

    private static void set(Block block, int width, long index, long value) {
        if (width == Integer.BYTES) {
            block.setInt(index, (int) value);
        } else {
            block.setLong(index, value);
        }
    }

    /** A call to copy memory costs more than a short value, whose words may overlap. */
    private static void copy(long source, long target, long length) {
        if (length > 8 * Long.BYTES) {
            MemoryUtil.copyMemory(source, target, length);
        } else if (length >= Long.BYTES) {
            MemoryUtil.putLong(target, MemoryUtil.getLong(source));
            for (int at = (int) length - Long.BYTES; at > 0; at -= Long.BYTES) {
                MemoryUtil.putLong(target + at, MemoryUtil.getLong(source + at));
            }
        } else if (length >= Integer.BYTES) {
            MemoryUtil.putInt(target, MemoryUtil.getInt(source));
            MemoryUtil.putInt(target + length - Integer.BYTES, MemoryUtil.getInt(source + length - Integer.BYTES));
        } else {
            for (int at = 0; at < length; at++) {
                MemoryUtil.putByte(target + at, MemoryUtil.getByte(source + at));
            }
        }
    }
}
