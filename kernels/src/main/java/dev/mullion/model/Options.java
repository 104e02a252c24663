package dev.mullion.model;

import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** How a plan is run. No option changes a result. Each {@code with} method returns a changed copy. */
public final class Options {
    private static final Options DEFAULTS = new Options();

    private int threads = Runtime.getRuntime().availableProcessors();
    private @Nullable Executor executor;
    private @Nullable Workspace workspace;
    private OptionalLong memoryLimit = OptionalLong.empty();
    private @Nullable Path tempDirectory;
    private Progress progress = (phase, fraction) -> {};

    private Options() {}

    /** All cores, on a shared pool of daemon threads. */
    public static Options defaults() {
        return DEFAULTS;
    }

    /** The most threads that work at once, the caller's among them. */
    public Options withThreads(int threads) {
        if (threads < 1) {
            throw new RequestException("threads must be at least 1, not " + threads);
        }
        Options copy = copy();
        copy.threads = threads;
        return copy;
    }

    /** Where the threads beside the caller's come from. A busy executor slows a run but never blocks it. */
    public Options withExecutor(Executor executor) {
        Options copy = copy();
        copy.executor = executor;
        return copy;
    }

    /** Memory to reuse between runs. */
    public Options withWorkspace(Workspace workspace) {
        Options copy = copy();
        copy.workspace = workspace;
        return copy;
    }

    /**
     * The bytes that a run on batches may hold; past them it works through temporary files. The allocator's own limit
     * applies too, and is the default. A run on a root, whose result is one batch, knows only the allocator's.
     */
    public Options withMemoryLimit(long bytes) {
        if (bytes < 1) {
            throw new RequestException("the memory limit must be at least 1 byte, not " + bytes);
        }
        Options copy = copy();
        copy.memoryLimit = OptionalLong.of(bytes);
        return copy;
    }

    /** Where temporary files go; by default, {@code java.io.tmpdir}. */
    public Options withTempDirectory(Path directory) {
        Options copy = copy();
        copy.tempDirectory = directory;
        return copy;
    }

    /** Who hears how far a run has come. What it throws ends the run. */
    public Options withProgress(Progress progress) {
        Options copy = copy();
        copy.progress = progress;
        return copy;
    }

    /** The limit in bytes, or empty if only the allocator's applies. */
    public OptionalLong memoryLimit() {
        return memoryLimit;
    }

    /** Where temporary files go. */
    public Path tempDirectory() {
        return tempDirectory == null ? Path.of(System.getProperty("java.io.tmpdir")) : tempDirectory;
    }

    /** Who hears how far a run has come; by default, a listener that does nothing. */
    public Progress progress() {
        return progress;
    }

    /** The memory to reuse, if any was given. */
    public Optional<Workspace> workspace() {
        return Optional.ofNullable(workspace);
    }

    /** The most threads that work at once. */
    public int threads() {
        return threads;
    }

    /** The source of threads, or empty for the shared pool. */
    public Optional<Executor> executor() {
        return Optional.ofNullable(executor);
    }

    private Options copy() {
        Options copy = new Options();
        copy.threads = threads;
        copy.executor = executor;
        copy.workspace = workspace;
        copy.memoryLimit = memoryLimit;
        copy.tempDirectory = tempDirectory;
        copy.progress = progress;
        return copy;
    }
}
