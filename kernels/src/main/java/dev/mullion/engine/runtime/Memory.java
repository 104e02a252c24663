package dev.mullion.engine.runtime;

import dev.mullion.model.Options;
import dev.mullion.model.tree.WorkspaceHandle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * The off-heap scratch of one call. The first touch of a page costs more than most kernels, so closed blocks are handed
 * out again. Closing this frees every block that no result has retained, which is what cleans up after a failure.
 */
public final class Memory implements AutoCloseable {
    /** Smaller buffers come from memory that malloc reuses by itself. */
    private static final long SMALLEST_POOLED = 1 << 16;

    private final BufferAllocator allocator;
    private final @Nullable BufferPool pool;
    private final Set<Block> lent = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<ArrowBuf> idle = new ArrayList<>();

    Memory(BufferAllocator allocator, Options options) {
        ArrowSetup.check();
        this.allocator = allocator;
        this.pool = poolFor(allocator, options);
    }

    private static @Nullable BufferPool poolFor(BufferAllocator allocator, Options options) {
        if (options.workspace().orElse(null) instanceof WorkspaceHandle workspace) {
            return workspace.pool(BufferPool.class, () -> new BufferPool(null), BufferPool::close);
        }
        if (allocator.getRoot() instanceof RecyclingAllocator root) {
            if (options.memoryLimit().isEmpty()) {
                return root.pool();
            }
            // Such a run plans to use its whole limit, and idle memory would come on top.
            root.pool().shrinkTo(0);
        }
        return null;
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
        return pool == null || size < SMALLEST_POOLED ? allocator.buffer(size) : pool.lend(size, allocator);
    }

    /** Whether a closed block waits here. Large ones go back to the pool, which finds them the best fit. */
    private boolean keeps(Block block) {
        return block.buffer().refCnt() == 1 && block.size() > 0 && (pool == null || block.size() < SMALLEST_POOLED);
    }

    /** Frees the blocks that wait for reuse. */
    public synchronized void trim() {
        idle.forEach(ArrowBuf::close);
        idle.clear();
    }

    synchronized void recycle(Block block) {
        if (!lent.remove(block)) {
            return;
        }
        if (keeps(block)) {
            idle.add(block.buffer());
        } else {
            block.buffer().close();
        }
    }

    @Override
    public synchronized void close() {
        List.copyOf(lent).forEach(this::recycle);
        trim();
    }
}
