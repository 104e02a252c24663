package dev.mullion.engine.runtime;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * A stretch of off-heap memory, read as an array of longs, ints or bytes. It starts with arbitrary contents, and
 * indices are checked only when assertions are on.
 */
public final class Block implements AutoCloseable {
    private final Memory owner;
    private final ArrowBuf buffer;
    private final long address;
    private final long size;

    Block(Memory owner, ArrowBuf buffer, long size) {
        this.owner = owner;
        this.buffer = buffer;
        this.address = buffer.memoryAddress();
        this.size = size;
    }

    public long address() {
        return address;
    }

    public long getLong(long index) {
        return MemoryUtil.getLong(at(index << 3, 8));
    }

    public void setLong(long index, long value) {
        MemoryUtil.putLong(at(index << 3, 8), value);
    }

    public int getInt(long index) {
        return MemoryUtil.getInt(at(index << 2, 4));
    }

    public void setInt(long index, int value) {
        MemoryUtil.putInt(at(index << 2, 4), value);
    }

    public byte getByte(long index) {
        return MemoryUtil.getByte(at(index, 1));
    }

    public void setByte(long index, byte value) {
        MemoryUtil.putByte(at(index, 1), value);
    }

    public void read(long index, long[] into, int at, int count) {
        RawMemory.read(at(index << 3, (long) count << 3), into, at, count);
    }

    public void write(long index, long[] from, int at, int count) {
        RawMemory.write(at(index << 3, (long) count << 3), from, at, count);
    }

    public void read(long index, int[] into, int at, int count) {
        RawMemory.read(at(index << 2, (long) count << 2), into, at, count);
    }

    public void write(long index, int[] from, int at, int count) {
        RawMemory.write(at(index << 2, (long) count << 2), from, at, count);
    }

    public int getUnsignedShort(long index) {
        return MemoryUtil.getShort(at(index << 1, 2)) & 0xFFFF;
    }

    public void writeShorts(long index, int[] from, int count) {
        long target = at(index << 1, (long) count << 1);
        for (int i = 0; i < count; i++) {
            MemoryUtil.putShort(target + ((long) i << 1), (short) from[i]);
        }
    }

    public void read(long index, byte[] into, int at, int count) {
        MemoryUtil.copyFromMemory(at(index, count), into, at, count);
    }

    public void write(long index, byte[] from, int at, int count) {
        MemoryUtil.copyToMemory(from, at, at(index, count), count);
    }

    private long at(long offset, long length) {
        assert offset >= 0 && offset + length <= size;
        return address + offset;
    }

    public long size() {
        return size;
    }

    /** Some bytes as an Arrow buffer. Whoever retains it keeps the memory, which is then not reused. */
    public ArrowBuf part(long offset, long length) {
        return buffer.slice(offset, length);
    }

    public ArrowBuf whole() {
        return part(0, size);
    }

    ArrowBuf buffer() {
        return buffer;
    }

    /** Returns the memory for reuse. Does nothing if the block was closed before. */
    @Override
    public void close() {
        owner.recycle(this);
    }
}
