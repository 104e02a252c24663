package dev.mullion.io.parquet.write;

import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Workers;
import dev.mullion.io.ParquetCompression;
import dev.mullion.model.Options;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import org.apache.arrow.memory.BufferAllocator;

/** The workers that encode columns side by side, each with its {@link Workspace}. */
final class Encoders implements AutoCloseable {
    /** Work that only the caller's thread may do. */
    interface Errand {
        void run() throws IOException;
    }

    private final ParquetCompression compression;
    private final BufferAllocator allocator;
    private final Workers all;
    private final Workers callerAlone = new Workers(Options.defaults().withThreads(1));

    /** By the scratch that tells one worker from another. */
    private final Map<Scratch, Workspace> workspaces = new HashMap<>();

    Encoders(int threads, ParquetCompression compression, BufferAllocator allocator) {
        this.compression = compression;
        this.allocator = allocator;
        all = new Workers(Options.defaults().withThreads(threads));
    }

    /**
     * Runs a task on each chunk, and returns when all have ended, even if one fails. The caller's thread joins in after
     * its errand.
     *
     * @param shared whether there is enough to do for other threads to be worth waking
     */
    void forEach(List<ChunkWriter> chunks, BiConsumer<ChunkWriter, Workspace> task, boolean shared, Errand errand)
            throws IOException {
        Thread caller = Thread.currentThread();
        try {
            (shared ? all : callerAlone).forEach(chunks.size(), () -> {
                if (Thread.currentThread() == caller) {
                    run(errand);
                }
                return (index, scratch) -> task.accept(chunks.get(index), workspace(scratch));
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CancellationException e) {
            throw (IOException) new ClosedByInterruptException().initCause(e);
        }
    }

    private static void run(Errand errand) {
        try {
            errand.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized Workspace workspace(Scratch worker) {
        return workspaces.computeIfAbsent(worker, unused -> new Workspace(Codec.of(compression), allocator));
    }

    @Override
    public synchronized void close() {
        workspaces.values().forEach(Workspace::close);
    }
}
