package dev.mullion.engine.frame;

import dev.mullion.engine.runtime.Workers;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;

/**
 * Passes a function's running state from each slice of a partition to the next. Slices start in order, so one waits at
 * most for the single step of its predecessor that makes the state, while loading and saving overlap.
 */
public final class Relay {
    private record Leg(int position, int call) {}

    private final Map<Leg, long[]> handed = new HashMap<>();
    private int brokenFrom = Integer.MAX_VALUE;

    public synchronized void hand(int position, int call, long[] state) {
        handed.put(new Leg(position, call), state);
        notifyAll();
    }

    public synchronized long[] await(int position, int call) {
        while (true) {
            long[] state = handed.remove(new Leg(position, call));
            if (state != null) {
                return state;
            }
            if (brokenFrom < position) {
                throw new CancellationException("an earlier slice failed");
            }
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                Workers.checkInterrupt();
            }
        }
    }

    /** Releases the slices that wait for the one at this position, which has failed. */
    public synchronized void abandon(int position) {
        brokenFrom = Math.min(brokenFrom, position);
        notifyAll();
    }
}
