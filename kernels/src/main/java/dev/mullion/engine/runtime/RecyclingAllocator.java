package dev.mullion.engine.runtime;

import java.time.Duration;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.memory.rounding.RoundingPolicy;
import org.jspecify.annotations.Nullable;

/**
 * A root allocator with a {@link BufferPool} for the runs on it and its children. Its own buffers never come from the
 * pool. Idle memory is not reported as allocated, but it is kept within the headroom that each allocation leaves.
 */
final class RecyclingAllocator extends RootAllocator {
    /** Long enough to span the pauses of a busy pipeline. */
    static final Duration EXPIRY = Duration.ofSeconds(10);

    private final BufferPool pool;

    RecyclingAllocator(long limit, Duration expiry) {
        this(limit, new Hooks(new BufferPool(expiry)));
    }

    private RecyclingAllocator(long limit, Hooks hooks) {
        super(hooks, limit, hooks);
        pool = hooks.pool;
        hooks.root = this;
    }

    BufferPool pool() {
        return pool;
    }

    @Override
    public void setLimit(long limit) {
        super.setLimit(limit);
        pool.shrinkTo(getHeadroom());
    }

    @Override
    public synchronized void close() {
        pool.close();
        super.close();
    }

    /**
     * Makes room before each allocation. The listener alone would miss the buffers of a child that has its own, but
     * every child inherits the rounding policy.
     */
    private static final class Hooks implements AllocationListener, RoundingPolicy {
        private final BufferPool pool;
        private volatile @Nullable BufferAllocator root;

        Hooks(BufferPool pool) {
            this.pool = pool;
        }

        @Override
        public long getRoundedSize(long bytes) {
            long rounded = (bytes + Long.BYTES - 1) & -Long.BYTES;
            onPreAllocation(rounded);
            return rounded;
        }

        @Override
        public void onPreAllocation(long bytes) {
            BufferAllocator allocator = root;
            if (allocator != null) {
                pool.shrinkTo(allocator.getHeadroom() - bytes);
            }
        }
    }
}
