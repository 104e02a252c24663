package dev.mullion.engine.runtime;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * Large regions of memory that are lent to an allocator, and come back with their pages still mapped once their last
 * user lets go. They are not cleared, so only the engine may borrow: it writes every byte that a result shows. The pool
 * holds at most twice what was lent at once, and frees the least recently used first.
 *
 * <p>Regions come straight from malloc, so that idle ones use up no limit of an allocator's jar, such as Netty's.
 */
final class BufferPool {
    private record Region(long address, long size, long idleSince) {}

    private final @Nullable Duration expiry;

    /** The most recently returned first. */
    private final Deque<Region> idle = new ArrayDeque<>();

    private volatile long idleBytes;
    private long lentBytes;
    private long mostLentBytes;
    private @Nullable Thread reaper;
    private boolean closed;

    /** @param expiry how long a region may stay idle, or null for as long as the pool is open */
    BufferPool(@Nullable Duration expiry) {
        this.expiry = expiry;
    }

    /** A buffer of exactly this size and arbitrary contents, which counts against the borrower like any other. */
    ArrowBuf lend(long size, BufferAllocator borrower) {
        long headroom = borrower.getHeadroom();
        if (size > headroom) {
            return borrower.buffer(size);
        }
        // The rest of a larger region is counted nowhere, so under a limit there may be none.
        boolean unlimited = headroom > Long.MAX_VALUE / 2;
        Loan loan = new Loan(take(size, unlimited ? 2 * size : size), size);
        try {
            // Idle regions stay within what the root has left.
            shrinkTo(borrower.getRoot().getHeadroom() - size);
            return borrower.wrapForeignAllocation(loan);
        } catch (RuntimeException refused) {
            loan.release0();
            shrinkTo(0);
            throw refused;
        }
    }

    private synchronized Region take(long least, long most) {
        Region region = idle.stream()
                .filter(each -> each.size >= least && each.size <= most)
                .min(Comparator.comparingLong(Region::size))
                .orElse(null);
        if (region == null) {
            region = new Region(MemoryUtil.allocateMemory(least), least, 0);
        } else {
            idle.remove(region);
            idleBytes -= region.size;
        }
        lentBytes += region.size;
        mostLentBytes = Math.max(mostLentBytes, lentBytes);
        shrinkTo(2 * mostLentBytes - lentBytes);
        return region;
    }

    private synchronized void giveBack(Region region) {
        lentBytes -= region.size;
        if (closed) {
            MemoryUtil.freeMemory(region.address);
            return;
        }
        idle.addFirst(new Region(region.address, region.size, System.nanoTime()));
        idleBytes += region.size;
        if (expiry != null && reaper == null) {
            long nanos = expiry.toNanos();
            reaper = new Thread(null, () -> reap(nanos), "mullion-idle-memory", 0, false);
            reaper.setDaemon(true);
            reaper.start();
        }
    }

    /** Frees regions as they expire, and ends when none is idle. */
    private synchronized void reap(long expiryNanos) {
        try {
            while (!idle.isEmpty()) {
                long left = expiryNanos - (System.nanoTime() - idle.getLast().idleSince);
                if (left > 0) {
                    TimeUnit.NANOSECONDS.timedWait(this, left);
                } else {
                    freeOldest();
                }
            }
        } catch (InterruptedException e) {
            shrinkTo(0);
        }
        mostLentBytes = lentBytes;
        reaper = null;
    }

    long idleBytes() {
        return idleBytes;
    }

    /** Frees idle regions until they take at most this many bytes. It takes no lock if they already do. */
    void shrinkTo(long bytes) {
        long most = Math.max(0, bytes);
        if (idleBytes > most) {
            synchronized (this) {
                while (idleBytes > most) {
                    freeOldest();
                }
            }
        }
    }

    private synchronized void freeOldest() {
        Region region = idle.removeLast();
        idleBytes -= region.size;
        MemoryUtil.freeMemory(region.address);
    }

    /** Frees the idle regions and ends the pool's thread. Lent regions are freed as they come back. */
    void close() {
        Thread ending;
        synchronized (this) {
            closed = true;
            shrinkTo(0);
            ending = reaper;
            notifyAll();
        }
        try {
            if (ending != null) {
                ending.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private final class Loan extends ForeignAllocation {
        private final Region region;
        private final AtomicBoolean returned = new AtomicBoolean();

        Loan(Region region, long size) {
            super(size, region.address);
            this.region = region;
        }

        @Override
        protected void release0() {
            if (!returned.getAndSet(true)) {
                giveBack(region);
            }
        }
    }
}
