package dev.mullion.benchmarks;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.WindowStream;
import java.lang.management.ManagementFactory;
import org.apache.arrow.memory.BufferAllocator;

/** Prints the heap that streams hold, as the collector finds it: bytes for each key, and after ten times the rows. */
public final class StreamMemory {
    private static final int KEYS = 1_000_000;
    private static final int BATCH_ROWS = 8000;
    private static final long SECOND = 1_000_000;

    private StreamMemory() {}

    /** Its argument is the number of rows of the shorter run. */
    public static void main(String[] args) {
        try (BufferAllocator allocator = Mullion.newAllocator();
                Events events = new Events(allocator)) {
            bytesPerKey(events, allocator, 10 * BATCH_ROWS); // Classes and compiled code take their heap first.
            System.out.println(bytesPerKey(events, allocator, KEYS));
            keysThatComeAndGo(events, allocator, Long.parseLong(args[0]));
        }
    }

    private static double bytesPerKey(Events events, BufferAllocator allocator, int keys) {
        WindowPlan plan = Mullion.sql("sum(x) OVER w AS total, lag(x) OVER w AS before"
                + " WINDOW w AS (PARTITION BY k ORDER BY t ROWS UNBOUNDED PRECEDING)");
        long before = used(allocator);
        try (WindowStream stream = plan.stream(Events.SCHEMA, allocator)) {
            for (int rows = 0; rows < 2 * keys; rows += BATCH_ROWS) {
                stream.push(events.next(BATCH_ROWS, 1, time -> time % keys * 2_654_435_761L))
                        .close();
            }
            return (double) (used(allocator) - before) / keys;
        }
    }

    /** There are a hundred rows a second, and each key has ten in the ten seconds that it lives. */
    private static void keysThatComeAndGo(Events events, BufferAllocator allocator, long rows) {
        WindowPlan plan =
                Mullion.sql("avg(x) OVER (PARTITION BY k ORDER BY t RANGE INTERVAL 1 HOUR PRECEDING) AS mean");
        long before = used(allocator);
        try (WindowStream stream = plan.stream(Events.SCHEMA, allocator)) {
            long pushed = 0;
            for (long end : new long[] {rows, 10 * rows}) {
                for (; pushed < end; pushed += BATCH_ROWS) {
                    stream.push(events.next(
                                    BATCH_ROWS,
                                    SECOND / 100,
                                    time -> time / (10 * SECOND) * 100 + time / (SECOND / 100) % 100))
                            .close();
                    stream.advance().close();
                }
                System.out.println(used(allocator) - before);
            }
        }
    }

    private static long used(BufferAllocator allocator) {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() + allocator.getAllocatedMemory();
    }
}
