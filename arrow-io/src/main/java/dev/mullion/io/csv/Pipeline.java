package dev.mullion.io.csv;

import dev.mullion.engine.runtime.Handoff;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Workers;
import dev.mullion.model.Options;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Takes the pieces of a file through some steps on several threads. Of many failures, the earliest piece's is thrown. */
final class Pipeline<W extends Pipeline.Worker> {
    /** What one thread does with a piece, step after step. It is given its pieces in ascending order. */
    interface Worker {
        /** For one piece at a time, in their order. */
        default void fetch(int piece) throws IOException {}

        /** For many pieces at once. */
        void process(int piece);

        /** For one piece at a time, in their order. */
        void commit(int piece) throws IOException;

        /** For many pieces at once. */
        default void finish() {}
    }

    private final Workers threads;
    private final Supplier<W> newWorker;
    private final Map<Scratch, W> workers = new ConcurrentHashMap<>();

    Pipeline(int threads, Supplier<W> newWorker) {
        this.threads = new Workers(Options.defaults().withThreads(threads));
        this.newWorker = newWorker;
    }

    /** Returns when the pieces from {@code first} on have been through every step. */
    void run(int first, int count) throws IOException {
        List<Handoff<Boolean>> fetchTurns = Handoff.chain(true, count);
        List<Handoff<Boolean>> commitTurns = Handoff.chain(true, count);
        try {
            threads.forEach(count, (i, thread) -> {
                try {
                    W worker = workers.computeIfAbsent(thread, unused -> newWorker.get());
                    fetchTurns.get(i).take();
                    worker.fetch(first + i);
                    fetchTurns.get(i + 1).give(true);
                    worker.process(first + i);
                    commitTurns.get(i).take();
                    worker.commit(first + i);
                    commitTurns.get(i + 1).give(true);
                    worker.finish();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                } finally {
                    fetchTurns.get(i + 1).fail();
                    commitTurns.get(i + 1).fail();
                }
            });
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        } catch (CancellationException interrupted) {
            throw (IOException) new ClosedByInterruptException().initCause(interrupted);
        }
    }

    /** Those that have had a piece. */
    List<W> workers() {
        return List.copyOf(workers.values());
    }
}
