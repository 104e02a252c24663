package dev.mullion.engine.runtime;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A value that one task passes to a later one, which takes it once. */
public final class Handoff<T> {
    /** Most waits are for a step of a few microseconds, which is less than it costs to sleep and be woken. */
    private static final int SPINS = 1 << 10;

    private volatile boolean done;
    private boolean failed;
    private @Nullable T value;

    public static <T> Handoff<T> of(@Nullable T value) {
        Handoff<T> handoff = new Handoff<>();
        handoff.give(value);
        return handoff;
    }

    /**
     * What so many tasks pass from one to the next: task {@code i} takes the one at {@code i}, and gives the one after
     * it.
     */
    public static <T> List<Handoff<T>> chain(T first, int tasks) {
        return Stream.concat(
                        Stream.of(of(first)), Stream.generate(Handoff<T>::new).limit(tasks))
                .toList();
    }

    /** Does nothing if the value was given before. */
    public synchronized void give(@Nullable T given) {
        if (!done) {
            value = given;
            done = true;
            notifyAll();
        }
    }

    /** Releases the taker with an error, unless the value was given. */
    public synchronized void fail() {
        failed |= !done;
        give(null);
    }

    /** Waits for the value, and lets go of it. */
    public @Nullable T take() {
        for (int spin = 0; spin < SPINS && !done; spin++) {
            Thread.onSpinWait();
        }
        synchronized (this) {
            while (!done) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    Workers.checkInterrupt();
                }
            }
            if (failed) {
                throw new CancellationException("an earlier task failed");
            }
            T taken = value;
            value = null;
            return taken;
        }
    }
}
