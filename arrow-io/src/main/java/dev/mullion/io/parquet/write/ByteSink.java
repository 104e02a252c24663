package dev.mullion.io.parquet.write;

import dev.mullion.model.DataException;
import java.nio.ByteBuffer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;

/** Off-heap bytes that grow at their end. Growing moves them, so an address holds only until the next append. */
final class ByteSink implements AutoCloseable {
    /** A whole word may be stored at the last byte. */
    private static final int SLACK = Long.BYTES;

    private final BufferAllocator allocator;
    private ArrowBuf buffer;
    private int size;

    ByteSink(BufferAllocator allocator) {
        this.allocator = allocator;
        buffer = allocator.getEmpty();
    }

    int size() {
        return size;
    }

    long address() {
        return buffer.memoryAddress();
    }

    ByteBuffer view() {
        return buffer.nioBuffer(0, size);
    }

    /** Adds so many bytes, and returns their address for the caller to fill them. */
    long append(long bytes) {
        if (size + bytes + SLACK > buffer.capacity()) {
            grow(size + bytes + SLACK);
        }
        long at = address() + size;
        size += (int) bytes;
        return at;
    }

    private void grow(long needed) {
        if (needed > Integer.MAX_VALUE) {
            throw rowTooLarge();
        }
        ArrowBuf larger = allocator.buffer(Math.max(needed, Math.min(2 * buffer.capacity(), Integer.MAX_VALUE)));
        MemoryUtil.copyMemory(address(), larger.memoryAddress(), size);
        buffer.close();
        buffer = larger;
    }

    /** A page is never cut inside a row, so only one row can make it outgrow its 32-bit size. */
    static DataException rowTooLarge() {
        return new DataException("one row holds more than fits a Parquet page");
    }

    void put(ByteSink other) {
        MemoryUtil.copyMemory(other.address(), append(other.size), other.size);
    }

    void putByte(int value) {
        MemoryUtil.putByte(append(1), (byte) value);
    }

    void putInt(int value) {
        MemoryUtil.putInt(append(Integer.BYTES), value);
    }

    void putVarint(long value) {
        long rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            putByte((int) rest | 0x80);
        }
        putByte((int) rest);
    }

    /** Keeps only so many bytes, and the memory. */
    void truncate(int bytes) {
        size = bytes;
    }

    /** Frees the memory. The sink is then empty, and may be used again. */
    @Override
    public void close() {
        buffer.close();
        buffer = allocator.getEmpty();
        size = 0;
    }
}
