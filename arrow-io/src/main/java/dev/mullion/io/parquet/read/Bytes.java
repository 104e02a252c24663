package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.copyMemory;
import static org.apache.arrow.memory.util.MemoryUtil.getLong;
import static org.apache.arrow.memory.util.MemoryUtil.putLong;

import java.nio.ByteBuffer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** A buffer off the heap that grows at its end. Growing moves it, so an address holds only until the next append. */
final class Bytes implements AutoCloseable {
    /** How far past the end of padded content a loop may read or write, so that it can move whole words. */
    static final int PADDING = 16;

    private final BufferAllocator allocator;
    private ArrowBuf buffer;
    private long size;

    Bytes(BufferAllocator allocator, long capacity) {
        this.allocator = allocator;
        this.buffer = allocator.buffer(Math.max(capacity, Long.BYTES));
    }

    /** Copies a short value in two words. Both ends must be padded. */
    static void copyPadded(long from, long to, int length) {
        if (length <= PADDING) {
            putLong(to, getLong(from));
            putLong(to + 8, getLong(from + 8));
        } else {
            copyMemory(from, to, length);
        }
    }

    long address() {
        return buffer.memoryAddress();
    }

    long size() {
        return size;
    }

    /** Adds bytes of arbitrary content, and returns their address. */
    long append(long length) {
        reserve(size + length);
        size += length;
        return address() + size - length;
    }

    /** As {@link #append}, with {@link #PADDING} after them. */
    long appendPadded(long length) {
        reserve(size + length + PADDING);
        return append(length);
    }

    void clear() {
        size = 0;
    }

    private void reserve(long capacity) {
        if (capacity > buffer.capacity()) {
            ArrowBuf larger = allocator.buffer(Math.max(capacity, size + size / 2));
            copyMemory(address(), larger.memoryAddress(), size);
            buffer.close();
            buffer = larger;
        }
    }

    /** The content, which a vector must retain to keep. */
    ArrowBuf content() {
        return buffer.slice(0, size);
    }

    ByteBuffer nio() {
        return buffer.nioBuffer(0, Math.toIntExact(size));
    }

    @Override
    public void close() {
        buffer.close();
    }
}
