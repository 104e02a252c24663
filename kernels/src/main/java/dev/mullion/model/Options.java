package dev.mullion.model;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** How a plan is run. No option changes the result of a row. Each {@code with} method returns a changed copy. */
public final class Options {
    private static final Options DEFAULTS = new Options();

    private int threads = Runtime.getRuntime().availableProcessors();
    private @Nullable Executor executor;
    private @Nullable Workspace workspace;
    private OptionalLong memoryLimit = OptionalLong.empty();
    private @Nullable Path tempDirectory;
    private Progress progress = (phase, fraction) -> {};

    private @Nullable Object lateness;
    private @Nullable Consumer<VectorSchemaRoot> lateRows;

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

    /**
     * Lets a stream's rows come out of order by up to this much of a date or time. Its watermark then follows that far
     * behind the greatest sort key so far, and rows wait for it.
     */
    public Options withLateness(Duration lateness) {
        return withLateness(lateness, lateness.isNegative());
    }

    /** As {@link #withLateness(Duration)}, for a sort key that is a number. */
    public Options withLateness(double lateness) {
        boolean isBad = !(lateness >= 0) || Double.isInfinite(lateness);
        return withLateness(isBad ? (Object) lateness : BigDecimal.valueOf(lateness), isBad);
    }

    private Options withLateness(Object given, boolean isBad) {
        if (isBad) {
            throw new RequestException("a lateness must be finite and not negative, not " + given);
        }
        Options copy = copy();
        copy.lateness = given;
        return copy;
    }

    /**
     * Has a stream hand the late rows of a push to this listener, count them and go on, where it would fail. The root is
     * only lent. What the listener throws ends the push, which then changes nothing.
     */
    public Options withLateRows(Consumer<VectorSchemaRoot> listener) {
        Options copy = copy();
        copy.lateRows = listener;
        return copy;
    }

    /** A stream's allowed lateness, as a {@code Duration} or a {@code BigDecimal}, if any was given. */
    public Optional<Object> lateness() {
        return Optional.ofNullable(lateness);
    }

    /** Who takes a stream's late rows, or empty if they are an error. */
    public Optional<Consumer<VectorSchemaRoot>> lateRows() {
        return Optional.ofNullable(lateRows);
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
        copy.lateness = lateness;
        copy.lateRows = lateRows;
        return copy;
    }
}
