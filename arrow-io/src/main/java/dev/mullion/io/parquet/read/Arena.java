package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.setMemory;

import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/** Buffers that are freed together, so that work which fails halfway leaves none behind. */
final class Arena implements AutoCloseable {
    private final BufferAllocator allocator;
    private final List<Bytes> owned = new ArrayList<>();

    Arena(BufferAllocator allocator) {
        this.allocator = allocator;
    }

    Bytes empty(long capacity) {
        Bytes bytes = new Bytes(allocator, capacity);
        owned.add(bytes);
        return bytes;
    }

    /** A buffer of this size and arbitrary content. */
    Bytes sized(long size) {
        Bytes bytes = empty(size);
        bytes.append(size);
        return bytes;
    }

    Bytes filled(long size, int value) {
        Bytes bytes = sized(size);
        setMemory(bytes.address(), size, (byte) value);
        return bytes;
    }

    @Override
    public void close() {
        for (Bytes bytes : owned) {
            bytes.close();
        }
        owned.clear();
    }
}
