package dev.mullion.engine.runtime;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/**
 * The off-heap scratch of one call. The first touch of a page costs more than most kernels, so closed blocks are handed
 * out again. Closing this frees every block that was not detached, which is what cleans up after a failure.
 */
public final class Memory implements AutoCloseable {
    private final BufferAllocator allocator;
    private final Set<Block> lent = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<ArrowBuf> idle = new ArrayList<>();

    public Memory(BufferAllocator allocator) {
        this.allocator = allocator;
    }

    public BufferAllocator allocator() {
        return allocator;
    }

    public Block longs(long count) {
        return bytes(count * Long.BYTES);
    }

    public Block ints(long count) {
        return bytes(count * Integer.BYTES);
    }

    public synchronized Block bytes(long size) {
        Block block = new Block(this, reuseOrAllocate(size), size);
        lent.add(block);
        return block;
    }

    private ArrowBuf reuseOrAllocate(long size) {
        for (int i = idle.size() - 1; i >= 0; i--) {
            long capacity = idle.get(i).capacity();
            if (capacity >= size && capacity / 2 < size) {
                return idle.remove(i);
            }
        }
        if (allocator.getHeadroom() / 2 < size) {
            trim();
        }
        return allocator.buffer(size);
    }

    /** Frees the blocks that wait for reuse. */
    public synchronized void trim() {
        idle.forEach(ArrowBuf::close);
        idle.clear();
    }

    synchronized void recycle(Block block) {
        if (lent.remove(block)) {
            idle.add(block.buffer());
        }
    }

    synchronized void forget(Block block) {
        lent.remove(block);
    }

    @Override
    public synchronized void close() {
        List.copyOf(lent).forEach(this::recycle);
        trim();
    }
}
