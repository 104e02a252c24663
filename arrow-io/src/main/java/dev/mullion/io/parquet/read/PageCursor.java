package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.getByte;
import static org.apache.arrow.memory.util.MemoryUtil.getInt;

/**
 * The unread part of a page in padded memory. Decoders read raw memory, and get every address from {@link #take}, which
 * is what keeps them inside the page.
 */
final class PageCursor {
    private long position;
    private final long end;

    PageCursor(long address, long length) {
        position = address;
        end = address + length;
    }

    long remaining() {
        return end - position;
    }

    /** Passes some bytes, and returns their address. */
    long take(long length) {
        Damage.unless(length >= 0 && length <= end - position, "a page is too short for its values");
        position += length;
        return position - length;
    }

    /** Passes some bytes, and returns a cursor for them. */
    PageCursor split(long length) {
        return new PageCursor(take(length), length);
    }

    PageCursor copy() {
        return new PageCursor(position, remaining());
    }

    int readByte() {
        return getByte(take(1)) & 0xFF;
    }

    int readInt() {
        return getInt(take(Integer.BYTES));
    }

    long readVarint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = readByte();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new Damage("a number in a page has no end");
    }

    long readZigZag() {
        long value = readVarint();
        return (value >>> 1) ^ -(value & 1);
    }
}
