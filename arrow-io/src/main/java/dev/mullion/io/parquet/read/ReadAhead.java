package dev.mullion.io.parquet.read;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the columns of a batch side by side, and the next batches while the consumer works on this one. A column's
 * batches form a chain, in which each starts when the one before has ended, and inherits its failure.
 */
final class ReadAhead implements AutoCloseable {
    private static final int BATCHES_AHEAD = 2;
    private static final long IDLE_SECONDS = 2;

    private final Batches batches;
    private final List<ColumnReader> columns;
    private final @Nullable ThreadPoolExecutor pool;
    private final List<CompletableFuture<?>> latest = new ArrayList<>();
    private final Deque<Pending> pending = new ArrayDeque<>();
    private volatile boolean isClosed;

    private record Pending(Batches.Batch batch, List<CompletableFuture<ColumnReader.Decoded>> columns) {}

    /** Receives a column's buffers, and retains what it keeps. */
    interface Sink {
        void accept(int column, ArrayData array);
    }

    /** With one thread, the consumer's own does all the work, and none of it ahead. */
    ReadAhead(Batches batches, List<ColumnReader> columns, int threads) {
        this.batches = batches;
        this.columns = columns;
        this.pool = threads > 1 && !columns.isEmpty() ? newPool(Math.min(threads, columns.size())) : null;
        for (int i = 0; i < columns.size(); i++) {
            latest.add(CompletableFuture.completedFuture(null));
        }
    }

    private static ThreadPoolExecutor newPool(int threads) {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(threads, threads, IDLE_SECONDS, SECONDS, new LinkedBlockingQueue<>(), work -> {
                    Thread thread = new Thread(work, "mullion-parquet-reader");
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Hands over the next batch, or returns null after the last. A batch that fails stays the next. */
    Batches.@Nullable Batch next(Sink sink) throws IOException {
        if (isClosed) {
            throw new ClosedChannelException();
        } else if (Thread.currentThread().isInterrupted()) {
            throw new ClosedByInterruptException();
        }
        schedule();
        Pending first = pending.peek();
        if (first == null) {
            return null;
        }
        for (int i = 0; i < columns.size(); i++) {
            sink.accept(i, await(first.columns.get(i)).array());
        }
        release(pending.remove());
        return first.batch;
    }

    private void schedule() throws IOException {
        Executor executor = pool == null ? Runnable::run : pool;
        while (pending.size() <= (pool == null ? 0 : BATCHES_AHEAD)) {
            Batches.Batch batch = batches.next();
            if (batch == null) {
                return;
            }
            Pending started = new Pending(batch, new ArrayList<>());
            pending.add(started);
            for (int i = 0; i < columns.size(); i++) {
                ColumnReader column = columns.get(i);
                started.columns.add(latest.get(i).thenApplyAsync(before -> decode(column, batch), executor));
                latest.set(i, started.columns.get(i));
            }
        }
    }

    private ColumnReader.Decoded decode(ColumnReader column, Batches.Batch batch) {
        try {
            if (isClosed) {
                throw new ClosedChannelException();
            }
            return column.read(batch);
        } catch (IOException e) {
            throw new CompletionException(e);
        }
    }

    private static ColumnReader.Decoded await(CompletableFuture<ColumnReader.Decoded> column) throws IOException {
        try {
            return column.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ClosedByInterruptException();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException failure) {
                throw failure;
            } else if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw e.getCause() instanceof Error error ? error : new AssertionError(e);
        }
    }

    /** Waits for the columns, and frees those that did not fail. */
    private static void release(Pending batch) {
        for (CompletableFuture<ColumnReader.Decoded> column : batch.columns) {
            try {
                column.join().close();
            } catch (CompletionException failed) {
                // It has freed its own memory, and only a batch that is asked for reports a failure.
            }
        }
    }

    @Override
    public void close() {
        isClosed = true;
        while (!pending.isEmpty()) {
            release(pending.remove());
        }
        columns.forEach(ColumnReader::close);
        if (pool != null) {
            pool.shutdown();
        }
    }
}
