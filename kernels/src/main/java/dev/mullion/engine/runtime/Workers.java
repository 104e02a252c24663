package dev.mullion.engine.runtime;

import dev.mullion.model.Options;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the tasks of one call on the caller's thread and some helpers. The caller always works, and waits only for
 * helpers that have started, so a busy executor cannot block it. Interrupting the caller cancels the work.
 */
public final class Workers {
    private static final Executor SHARED_POOL = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "mullion-worker");
        thread.setDaemon(true);
        return thread;
    });

    private final Executor executor;
    private final Scratch[] scratches;

    /** One task of many. What it borrows from the scratch is taken back when it ends. */
    @FunctionalInterface
    public interface Task {
        void run(int index, Scratch scratch);
    }

    /** A task on the rows from {@code from} up to, but not including, {@code to}. */
    @FunctionalInterface
    public interface RangeTask {
        void run(int from, int to, Scratch scratch);
    }

    public Workers(Options options) {
        executor = options.executor().orElse(SHARED_POOL);
        scratches = Stream.generate(Scratch::new)
                .limit(Math.min(options.threads(), 1024))
                .toArray(Scratch[]::new);
    }

    public int threads() {
        return scratches.length;
    }

    /** Cuts rows into ranges that start at the multiples of {@code step}, and runs a task on each. */
    public void forRanges(int rows, int step, RangeTask task) {
        forEach(rangeCount(rows, step), (index, scratch) -> {
            int from = index * step;
            task.run(from, from + Math.min(step, rows - from), scratch);
        });
    }

    public static int rangeCount(int rows, int step) {
        return (int) ((rows + (step - 1L)) / step);
    }

    public void forEach(int count, Task task) {
        forEach(count, () -> task);
    }

    /**
     * Starts tasks in ascending order, and returns when all have ended. Each worker gets its own {@code Task}, which
     * may thus keep state. After a failure no more are started, and that of the lowest index is thrown.
     */
    public void forEach(int count, Supplier<? extends Task> perWorker) {
        Round round = new Round(count, perWorker);
        try {
            for (int helper = 1; helper < Math.min(count, scratches.length); helper++) {
                Scratch scratch = scratches[helper];
                executor.execute(() -> round.help(scratch));
            }
        } catch (RejectedExecutionException ignored) {
            // The threads that did start take the remaining tasks.
        } catch (RuntimeException | Error failure) {
            round.fail(-1, failure);
        }
        round.work(scratches[0]);
        round.finish();
    }

    /** Throws if the current thread was interrupted, and leaves its flag set. */
    public static void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw cancelled();
        }
    }

    private static CancellationException cancelled() {
        return new CancellationException("the run was interrupted");
    }

    private static final class Round {
        private final int count;
        private final Supplier<? extends Task> perWorker;
        private final AtomicInteger next = new AtomicInteger();
        private volatile @Nullable Throwable failure;
        private int failedIndex = Integer.MAX_VALUE;
        private int helping;
        private boolean finished;

        Round(int count, Supplier<? extends Task> perWorker) {
            this.count = count;
            this.perWorker = perWorker;
        }

        void help(Scratch scratch) {
            synchronized (this) {
                if (finished) {
                    return;
                }
                helping++;
            }
            work(scratch);
            synchronized (this) {
                helping--;
                notifyAll();
            }
        }

        void work(Scratch scratch) {
            Scratch.Mark mark = scratch.mark();
            int index = -1;
            try {
                Task task = perWorker.get();
                while (failure == null) {
                    checkInterrupt();
                    index = next.getAndIncrement();
                    if (index >= count) {
                        break;
                    }
                    task.run(index, scratch);
                    scratch.release(mark);
                }
            } catch (Throwable thrown) {
                scratch.release(mark);
                fail(index, thrown);
            }
        }

        synchronized void fail(int index, Throwable thrown) {
            if (index < failedIndex) {
                failedIndex = index;
                failure = thrown;
            }
        }

        synchronized void finish() {
            finished = true;
            boolean interrupted = false;
            while (helping > 0) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    interrupted = true;
                    fail(-1, cancelled());
                }
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            if (failure instanceof RuntimeException exception) {
                throw exception;
            }
            if (failure instanceof Error error) {
                throw error;
            }
            if (failure != null) {
                // A user's aggregate in Kotlin or Scala can throw a checked exception.
                throw new UndeclaredThrowableException(failure, failure.toString());
            }
        }
    }
}
