package dev.mullion.model;

import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** How a plan is run. No option changes a result. Each {@code with} method returns a changed copy. */
public final class Options {
    private static final Options DEFAULTS = new Options();

    private int threads = Runtime.getRuntime().availableProcessors();
    private @Nullable Executor executor;
    private @Nullable Workspace workspace;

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

    public Optional<Workspace> workspace() {
        return Optional.ofNullable(workspace);
    }

    public int threads() {
        return threads;
    }

    public Optional<Executor> executor() {
        return Optional.ofNullable(executor);
    }

    private Options copy() {
        Options copy = new Options();
        copy.threads = threads;
        copy.executor = executor;
        copy.workspace = workspace;
        return copy;
    }
}
