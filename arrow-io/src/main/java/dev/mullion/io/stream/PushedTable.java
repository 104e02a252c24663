package dev.mullion.io.stream;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.column.stream.TableReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Lets a writer, which asks for its batches, write those that a listener is given. The writer gets a thread. */
public final class PushedTable implements AutoCloseable {
    private final SynchronousQueue<Optional<Table>> handover = new SynchronousQueue<>();
    private final FutureTask<Boolean> writing;
    private final Thread thread;

    /** Writes all of a table. */
    public interface Writer {
        void write(ArrowReader table) throws IOException;
    }

    /** @param schema without dictionaries */
    public PushedTable(Schema schema, BufferAllocator allocator, Writer writer) {
        writing = new FutureTask<>(() -> {
            try (ArrowReader table = new TableReader(allocator, schema, Table.NO_DICTIONARIES, new Batches())) {
                writer.write(table);
                return true;
            }
        });
        thread = new Thread(writing, "mullion-writer");
        thread.start();
    }

    private final class Batches implements TableReader.Source {
        @Override
        public @Nullable Table next() {
            try {
                return handover.take().orElse(null);
            } catch (InterruptedException e) {
                throw cancelled();
            }
        }

        @Override
        public void close() {}
    }

    /** The rows are only borrowed. */
    public void add(VectorSchemaRoot rows) {
        Table shared = Table.of(rows, Table.NO_DICTIONARIES);
        try {
            hand(Optional.of(shared));
        } catch (RuntimeException failure) {
            shared.close();
            throw failure;
        }
    }

    /** Returns when all is written. */
    public void end() {
        hand(Optional.empty());
        await();
    }

    private void hand(Optional<Table> batch) {
        try {
            while (!handover.offer(batch, 50, TimeUnit.MILLISECONDS)) {
                if (writing.isDone()) {
                    await();
                    throw new IllegalStateException("the table has ended");
                }
            }
        } catch (InterruptedException e) {
            throw cancelled();
        }
    }

    /** Throws what the writer threw. */
    private void await() {
        try {
            writing.get();
        } catch (InterruptedException e) {
            throw cancelled();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw new UncheckedIOException(failure);
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        }
    }

    private static CancellationException cancelled() {
        Thread.currentThread().interrupt();
        return new CancellationException();
    }

    /** Stops a writer that has not ended, and waits until it has freed its memory. */
    @Override
    public void close() {
        boolean wasInterrupted = Thread.interrupted();
        thread.interrupt();
        try {
            thread.join();
        } catch (InterruptedException e) {
            wasInterrupted = true;
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
