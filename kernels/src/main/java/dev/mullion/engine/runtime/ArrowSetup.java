package dev.mullion.engine.runtime;

import java.nio.Buffer;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;

/** What Arrow needs of the JVM and the class path. Its own errors for these come late, or bury the fix. */
public final class ArrowSetup {
    /** Told by a method that came with Arrow 18, since a jar that bundles Arrow does not keep its version. */
    private static final boolean ARROW_IS_RECENT = Stream.of(MemoryUtil.class.getMethods())
            .anyMatch(method -> method.getName().equals("getByte"));

    private ArrowSetup() {}

    /** Throws unless Arrow is recent enough. It must come before the first use of Arrow's newer types. */
    public static void checkVersion() {
        if (!ARROW_IS_RECENT) {
            throw new IllegalStateException("Mullion needs Arrow 18.0.0 or later, and an older one is loaded:"
                    + " raise every org.apache.arrow dependency to one such version");
        }
    }

    /** Throws unless Arrow is recent enough, and can make NIO views of its buffers. */
    public static void check() {
        checkVersion();
        Module arrow = BufferAllocator.class.getModule();
        if (!Buffer.class.getModule().isOpen("java.nio", arrow)) {
            throw new IllegalStateException("Arrow needs access to java.nio: start Java with"
                    + " --add-opens=java.base/java.nio=" + (arrow.isNamed() ? arrow.getName() : "ALL-UNNAMED"));
        }
    }

    public static BufferAllocator newAllocator(long limit) {
        check();
        try {
            return new RecyclingAllocator(limit, RecyclingAllocator.EXPIRY);
        } catch (ExceptionInInitializerError | NoClassDefFoundError e) {
            throw new IllegalStateException(
                    "Arrow has no allocator that works: add the dependency org.apache.arrow:arrow-memory-unsafe,"
                            + " in the version of arrow-vector and in place of any other allocator."
                            + " To keep arrow-memory-netty on Java 25, start Java with -Dio.netty.noUnsafe=false."
                            + " On the module path, also require org.apache.arrow.memory.unsafe",
                    e);
        }
    }
}
