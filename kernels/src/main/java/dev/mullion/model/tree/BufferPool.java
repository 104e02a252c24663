package dev.mullion.model.tree;

import dev.mullion.model.Workspace;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/** The {@link Workspace}: buffers of its own, lent to a run's allocator and back here once their last user lets go. */
public final class BufferPool implements Workspace {
    private final BufferAllocator owner = new RootAllocator();
    private final Deque<ArrowBuf> idle = new ArrayDeque<>();
    private long lentBytes;
    private long mostLentBytes;
    private boolean closed;

    /** Whether a buffer is large enough, and would not be half wasted. */
    public static boolean suits(ArrowBuf buffer, long size) {
        return buffer.capacity() >= size && buffer.capacity() / 2 < size;
    }

    public ArrowBuf lend(long size, BufferAllocator borrower) {
        Loan loan = new Loan(take(size), size);
        try {
            return borrower.wrapForeignAllocation(loan);
        } catch (RuntimeException refused) {
            loan.release0();
            throw refused;
        }
    }

    private synchronized ArrowBuf take(long size) {
        if (closed) {
            throw new IllegalStateException("the workspace is closed");
        }
        ArrowBuf buffer = idle.stream()
                .filter(each -> suits(each, size))
                .min(Comparator.comparingLong(ArrowBuf::capacity))
                .orElse(null);
        if (buffer != null) {
            idle.remove(buffer);
        } else {
            buffer = owner.buffer(size);
        }
        lentBytes += buffer.capacity();
        mostLentBytes = Math.max(mostLentBytes, lentBytes);
        while (owner.getAllocatedMemory() > 2 * mostLentBytes) {
            idle.removeLast().close();
        }
        return buffer;
    }

    private synchronized void giveBack(ArrowBuf buffer) {
        lentBytes -= buffer.capacity();
        idle.addFirst(buffer);
        if (closed) {
            close();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        idle.forEach(ArrowBuf::close);
        idle.clear();
        if (lentBytes == 0) {
            owner.close();
        }
    }

    private final class Loan extends ForeignAllocation {
        private final AtomicReference<@Nullable ArrowBuf> buffer;

        Loan(ArrowBuf buffer, long size) {
            super(size, buffer.memoryAddress());
            this.buffer = new AtomicReference<>(buffer);
        }

        @Override
        protected void release0() {
            ArrowBuf returned = buffer.getAndSet(null);
            if (returned != null) {
                giveBack(returned);
            }
        }
    }
}
