package dev.mullion.engine.runtime;

import java.nio.Buffer;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** What Arrow needs of the JVM and the class path. Its own errors for these come late, or bury the fix. */
public final class ArrowSetup {
    private static final long ALIGNMENT = Long.BYTES;

    private ArrowSetup() {}

    /** Throws unless Arrow can make NIO views of its buffers. */
    public static void requireOpenNio() {
        Module arrow = BufferAllocator.class.getModule();
        if (!Buffer.class.getModule().isOpen("java.nio", arrow)) {
            throw new IllegalStateException("Arrow needs access to java.nio: start Java with"
                    + " --add-opens=java.base/java.nio=" + (arrow.isNamed() ? arrow.getName() : "ALL-UNNAMED"));
        }
    }

    public static BufferAllocator newAllocator(long limit) {
        requireOpenNio();
        try {
            return new RootAllocator(AllocationListener.NOOP, limit, bytes -> (bytes + ALIGNMENT - 1) & -ALIGNMENT);
        } catch (ExceptionInInitializerError | NoClassDefFoundError e) {
            throw new IllegalStateException(
                    "Arrow has no allocator that works: add the dependency org.apache.arrow:arrow-memory-unsafe,"
                            + " in the version of arrow-vector and in place of any other allocator",
                    e);
        }
    }
}
