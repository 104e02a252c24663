package dev.mullion.io.csv;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Bitmaps;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.VarCharVector;

/** Fills a vector of a known number of rows with the lanes that {@link ColumnParser} makes, one after another. */
final class VectorFiller {
    private final FieldVector vector;
    private final int rows;
    private int filled;
    private int textBytes;

    VectorFiller(FieldVector vector, int rows) {
        this.vector = vector;
        this.rows = rows;
    }

    void append(Lane lane, int count) {
        if (count == 0 || vector instanceof NullVector) {
            return;
        } else if (vector instanceof VarCharVector text) {
            appendText(text, lane, count);
        } else {
            appendFixed((BaseFixedWidthVector) vector, lane, count);
        }
        ArrowBuf validity = vector.getValidityBuffer();
        for (int first = 0; first < count; first += Long.SIZE) {
            int size = Math.min(Long.SIZE, count - first);
            setBits(validity, filled + first, ~Bitmaps.unset(lane.valid(), first, size) & (-1L >>> -size));
        }
        filled += count;
    }

    private static void setBits(ArrowBuf bitmap, int first, long bits) {
        long at = (long) Long.BYTES * (first / Long.SIZE);
        bitmap.setLong(at, bitmap.getLong(at) | bits << first);
        long carried = bits >>> 1 >>> ~first;
        if (carried != 0) {
            bitmap.setLong(at + Long.BYTES, carried);
        }
    }

    private void appendText(VarCharVector text, Lane lane, int count) {
        if (filled == 0) {
            text.allocateNew(Math.max(1, lane.bytesUsed()), rows);
        }
        long needed = (long) textBytes + lane.bytesUsed();
        if (text.getDataBuffer().capacity() < needed) {
            // Expects the other rows to be like these, within reason.
            text.reallocDataBuffer(Math.min(needed * rows / (filled + count), needed + (1 << 22)) + needed / 8);
        }
        text.getDataBuffer().setBytes(textBytes, lane.bytes(), 0, lane.bytesUsed());
        long ends = address(text.getOffsetBuffer(), Integer.BYTES, filled + 1, count);
        long[] spans = lane.values();
        for (int i = 0; i < count; i++) {
            MemoryUtil.putInt(ends + (long) Integer.BYTES * i, textBytes + CellBytes.end(spans[i]));
        }
        textBytes += lane.bytesUsed();
        text.setLastSet(filled + count - 1);
    }

    private void appendFixed(BaseFixedWidthVector fixed, Lane lane, int count) {
        if (filled == 0) {
            fixed.allocateNew(rows);
        }
        long[] values = lane.values();
        if (fixed instanceof BitVector) {
            for (int i = 0; i < count; i++) {
                setBits(fixed.getDataBuffer(), filled + i, values[i]);
            }
            return;
        }
        int width = fixed.getTypeWidth();
        long at = address(fixed.getDataBuffer(), width, filled, count);
        for (int i = 0; i < count; i++, at += width) {
            if (width >= Long.BYTES) {
                MemoryUtil.putLong(at, values[i]);
                if (width > Long.BYTES) {
                    MemoryUtil.putLong(at + Long.BYTES, lane.high()[i]);
                }
            } else if (width == Integer.BYTES) {
                MemoryUtil.putInt(at, (int) values[i]);
            } else if (width == Short.BYTES) {
                MemoryUtil.putShort(at, (short) values[i]);
            } else {
                MemoryUtil.putByte(at, (byte) values[i]);
            }
        }
    }

    /** Of some elements, whose bounds are checked here once. */
    private static long address(ArrowBuf buffer, long width, int first, int count) {
        buffer.checkBytes(width * first, width * (first + count));
        return buffer.memoryAddress() + width * first;
    }
}
