package dev.mullion.engine.spill;

import dev.mullion.model.Progress;
import java.util.function.DoubleConsumer;

/** Reports the progress of a piece of work as a stretch of its phase. The phase's fraction never falls. */
final class Meter {
    private final DoubleConsumer whole;
    private final double from;
    private final double to;
    private double reported;

    Meter(Progress progress, Progress.Phase phase) {
        this(fraction -> progress.update(phase, fraction), 0, 1);
    }

    private Meter(DoubleConsumer whole, double from, double to) {
        this.whole = whole;
        this.from = from;
        this.to = to;
    }

    Meter part(double from, double to) {
        return new Meter(this::set, from, to);
    }

    void set(double fraction) {
        reported = Math.max(reported, Math.min(1, fraction));
        whole.accept(Math.min(to, from + (to - from) * reported));
    }

    void set(long done, long total) {
        set(total == 0 ? 1 : (double) done / total);
    }
}
