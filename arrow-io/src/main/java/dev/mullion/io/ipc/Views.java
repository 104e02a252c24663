package dev.mullion.io.ipc;

import dev.mullion.model.DataException;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * String and binary views: 16 bytes a row, with the length and then either the value or its first 4 bytes, a buffer number
 * and an offset. Arrow Java leaves stray bytes under nulls and after short values, which Polars refuses.
 */
final class Views {
    static final int WIDTH = 16;
    private static final int INLINE_BYTES = 12;
    private static final int FIRST_DATA_BUFFER = 2;

    private Views() {}

    /** Checks a column that was read (validity, views, data buffers), and zeroes its stray bytes. */
    static void check(int rows, List<ArrowBuf> buffers) {
        if (rows > Integer.MAX_VALUE / WIDTH) {
            throw new DataException(
                    "a batch has " + rows + " string views, and the limit is " + Integer.MAX_VALUE / WIDTH);
        }
        Layouts.checkSize(buffers.get(1), (long) rows * WIDTH);
        tidy(rows, buffers.get(0), buffers.get(1));
        ArrowBuf[] data = buffers.subList(FIRST_DATA_BUFFER, buffers.size()).toArray(ArrowBuf[]::new);
        long views = buffers.get(1).memoryAddress();
        for (int row = 0; row < rows; row++) {
            long view = views + (long) row * WIDTH;
            int length = MemoryUtil.getInt(view);
            if (length < 0 || length > INLINE_BYTES) {
                int buffer = MemoryUtil.getInt(view + 8);
                int offset = MemoryUtil.getInt(view + 12);
                Damage.unless(
                        (length | buffer | offset) >= 0
                                && buffer < data.length
                                && (long) offset + length <= data[buffer].capacity()
                                && MemoryUtil.getInt(view + 4)
                                        == MemoryUtil.getInt(data[buffer].memoryAddress() + offset),
                        "a view does not match its values");
            }
        }
    }

    /** Zeroes the views of nulls and the padding of short values. */
    static void tidy(int rows, ArrowBuf validity, ArrowBuf views) {
        views.checkBytes(0, (long) rows * WIDTH);
        for (int row = 0; row < rows; row++) {
            long view = views.memoryAddress() + (long) row * WIDTH;
            int length = MemoryUtil.getInt(view);
            if (!Buffers.isValid(validity, row)) {
                MemoryUtil.putLong(view, 0);
                MemoryUtil.putLong(view + 8, 0);
            } else if (length >= 0 && length <= 4) {
                MemoryUtil.putLong(view, MemoryUtil.getLong(view) & (-1L >>> (32 - 8 * length)));
                MemoryUtil.putLong(view + 8, 0);
            } else if (length > 4 && length < INLINE_BYTES) {
                MemoryUtil.putLong(view + 8, MemoryUtil.getLong(view + 8) & (-1L >>> (8 * (INLINE_BYTES - length))));
            }
        }
    }

    /** How far tidy views reach into each data buffer. */
    static long[] reach(int rows, ArrowBuf views, int dataBuffers) {
        long[] ends = new long[dataBuffers];
        for (int row = 0; row < rows; row++) {
            long view = views.memoryAddress() + (long) row * WIDTH;
            int length = MemoryUtil.getInt(view);
            if (length > INLINE_BYTES) {
                int buffer = MemoryUtil.getInt(view + 8);
                ends[buffer] = Math.max(ends[buffer], (long) MemoryUtil.getInt(view + 12) + length);
            }
        }
        return ends;
    }
}
