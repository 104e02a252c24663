package dev.mullion.engine.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.model.Options;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.junit.jupiter.api.Test;

class RecyclingAllocatorTest {
    private static final long MB = 1 << 20;

    @Test
    void aLaterRunOnAChildGetsTheSameMemoryUncleared() {
        try (BufferAllocator allocator = Mullion.newAllocator();
                BufferAllocator child = allocator.newChildAllocator("child", 0, Long.MAX_VALUE)) {
            long address;
            try (ArrowBuf first = result(allocator, MB)) {
                first.setLong(0, 42);
                address = first.memoryAddress();
            }
            assertThat(allocator.getAllocatedMemory()).isZero();
            try (ArrowBuf own = allocator.buffer(MB);
                    ArrowBuf second = result(child, MB - 8)) {
                assertThat(own.memoryAddress()).isNotEqualTo(address);
                assertThat(second.memoryAddress()).isEqualTo(address);
                assertThat(second.getLong(0)).isEqualTo(42);
                assertThat(second.capacity()).isEqualTo(MB - 8);
                assertThat(child.getAllocatedMemory()).isEqualTo(MB - 8);
            }
        }
    }

    @Test
    void itHoldsAtMostTwiceWhatWasInUseAtOnce() {
        try (RecyclingAllocator allocator = allocator(Long.MAX_VALUE)) {
            for (long size = MB; size < 20 * MB; size += MB) {
                result(allocator, size).close();
                assertThat(allocator.pool().idleBytes()).isBetween(size, 2 * size);
            }
        }
    }

    @Test
    void idleMemoryGivesWayToEveryAllocation() {
        try (RecyclingAllocator allocator = allocator(4 * MB);
                BufferAllocator child = allocator.newChildAllocator("child", AllocationListener.NOOP, 0, 4 * MB)) {
            for (BufferAllocator user : new BufferAllocator[] {allocator, child}) {
                result(user, 3 * MB).close();
                user.buffer(MB).close();
                assertThat(allocator.pool().idleBytes()).isEqualTo(3 * MB);
                user.buffer(2 * MB).close();
                assertThat(allocator.pool().idleBytes()).isZero();
                result(user, 3 * MB).close();
                result(user, 2 * MB).close();
                assertThat(allocator.pool().idleBytes()).isEqualTo(2 * MB);
            }
            assertThatThrownBy(() -> result(allocator, 5 * MB)).isInstanceOf(OutOfMemoryException.class);
            result(allocator, 2 * MB).close();
            allocator.setLimit(MB);
            assertThat(allocator.pool().idleBytes()).isZero();
        }
    }

    @Test
    void aRunUnderAMemoryLimitLeavesNothingIdle() {
        try (RecyclingAllocator allocator = allocator(Long.MAX_VALUE)) {
            result(allocator, MB).close();
            result(allocator, 4 * MB, Options.defaults().withMemoryLimit(8 * MB))
                    .close();
            assertThat(allocator.pool().idleBytes()).isZero();
        }
    }

    @Test
    void idleMemoryExpiresAndItsThreadEnds() throws InterruptedException {
        Set<Thread> others = reapers();
        try (RecyclingAllocator allocator = new RecyclingAllocator(Long.MAX_VALUE, Duration.ofMillis(1))) {
            result(allocator, MB).close();
            for (Thread reaper : reapers()) {
                if (!others.contains(reaper)) {
                    reaper.join();
                }
            }
            assertThat(allocator.pool().idleBytes()).isZero();
        }
    }

    @Test
    void closingFreesIdleMemoryAndEndsTheThread() {
        Set<Thread> others = reapers();
        RecyclingAllocator allocator = allocator(Long.MAX_VALUE);
        result(allocator, MB).close();
        Set<Thread> own = reapers();
        own.removeAll(others);
        assertThat(own).singleElement().matches(Thread::isDaemon);
        allocator.close();
        assertThat(own).noneMatch(Thread::isAlive);
        assertThat(allocator.pool().idleBytes()).isZero();
    }

    @Test
    void aLeakedResultIsReportedOnClose() {
        BufferAllocator allocator = Mullion.newAllocator();
        result(allocator, MB);
        assertThatThrownBy(allocator::close).isInstanceOf(IllegalStateException.class);
    }

    private static Set<Thread> reapers() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("mullion-idle-memory"))
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static RecyclingAllocator allocator(long limit) {
        return new RecyclingAllocator(limit, Duration.ofDays(1));
    }

    private static ArrowBuf result(BufferAllocator allocator, long bytes) {
        return result(allocator, bytes, Options.defaults());
    }

    private static ArrowBuf result(BufferAllocator allocator, long bytes, Options options) {
        try (Context context = Context.open(allocator, options)) {
            ArrowBuf result = context.memory().bytes(bytes).whole();
            result.getReferenceManager().retain();
            return result;
        }
    }
}
