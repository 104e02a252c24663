package dev.mullion.io.ipc;

import java.nio.ByteBuffer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.memory.util.MemoryUtil;

/** Small jobs on Arrow buffers. In this package a buffer's capacity is the length of its content. */
final class Buffers {
    /** The most bytes seen through one NIO view, which is int-sized. */
    static final int WINDOW = 1 << 30;

    interface Filler<E extends Exception> {
        void fill(ArrowBuf buffer) throws E;
    }

    private Buffers() {}

    /** Arrow's own empty buffer is one object for the whole JVM, and empty list vectors change its writer index. */
    static ArrowBuf empty(BufferAllocator allocator) {
        return new ArrowBuf(
                ReferenceManager.NO_OP, null, 0, allocator.getEmpty().memoryAddress());
    }

    /** A new buffer of exactly this length, freed again if filling it fails. */
    static <E extends Exception> ArrowBuf filled(BufferAllocator allocator, long length, Filler<E> filler) throws E {
        if (length == 0) {
            return empty(allocator);
        }
        try (ArrowBuf buffer = allocator.buffer(length)) {
            filler.fill(buffer);
            return share(buffer, 0, length);
        }
    }

    /** A range of a buffer as a reference of its own. */
    static ArrowBuf share(ArrowBuf buffer, long offset, long length) {
        if (length == 0) {
            return new ArrowBuf(ReferenceManager.NO_OP, null, 0, buffer.memoryAddress());
        }
        ArrowBuf range = buffer.slice(offset, length);
        range.getReferenceManager().retain();
        return range;
    }

    static ArrowBuf copy(ArrowBuf source, long length, BufferAllocator allocator) {
        return filled(allocator, length, copy -> copy.setBytes(0, source, 0, length));
    }

    /** A view from one offset towards another, of at most {@link #WINDOW} bytes. */
    static ByteBuffer window(ArrowBuf buffer, long from, long to) {
        return buffer.nioBuffer(from, (int) Math.min(WINDOW, to - from));
    }

    static boolean equal(ArrowBuf a, ArrowBuf b) {
        long length = a.capacity();
        boolean equal = length == b.capacity();
        for (long done = 0; equal && done < length; done += WINDOW) {
            equal = window(a, done, length).equals(window(b, done, length));
        }
        return equal;
    }

    /** Whether a row is valid, where an empty bitmap means that all are. */
    static boolean isValid(ArrowBuf validity, int row) {
        return validity.capacity() == 0 || (validity.getByte(row >> 3) >> (row & 7) & 1) != 0;
    }

    /** An integer of 1, 2, 4 or 8 bytes. Unchecked: the caller has checked the buffer's size. */
    static long integer(long address, int width, boolean signed, long index) {
        long at = address + index * width;
        return switch (width) {
            case 1 -> signed ? MemoryUtil.getByte(at) : Byte.toUnsignedLong(MemoryUtil.getByte(at));
            case 2 -> signed ? MemoryUtil.getShort(at) : Short.toUnsignedLong(MemoryUtil.getShort(at));
            case 4 -> signed ? MemoryUtil.getInt(at) : Integer.toUnsignedLong(MemoryUtil.getInt(at));
            default -> MemoryUtil.getLong(at);
        };
    }

    static void setInteger(ArrowBuf buffer, int width, long index, long value) {
        switch (width) {
            case 1 -> buffer.setByte(index, (int) value);
            case 2 -> buffer.setShort(index * 2, (int) value);
            case 4 -> buffer.setInt(index * 4, (int) value);
            default -> buffer.setLong(index * 8, value);
        }
    }
}
