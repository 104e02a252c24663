package dev.mullion.cli;

import dev.mullion.model.Progress;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;

/** One line on a terminal that shows how far a long run has come, and is wiped when it ends. */
final class ProgressBar implements Progress, AutoCloseable {
    private static final int QUIET_MILLIS = 1000;
    private static final int REDRAW_MILLIS = 200;
    private static final int CELLS = 24;

    private final Console console;
    private final Timer timer = new Timer("mullion-progress", true);
    private Phase phase = Phase.READING;
    private double fraction = Double.NaN;
    private boolean drawn;
    private boolean closed;

    ProgressBar(Console console) {
        this.console = console;
    }

    /** A bar that redraws itself by the clock, so that it moves during a long step too. */
    static ProgressBar start(Console console) {
        ProgressBar bar = new ProgressBar(console);
        if (console.errIsTerminal()) {
            long start = System.nanoTime();
            TimerTask redraw = new TimerTask() {
                @Override
                public void run() {
                    bar.draw((System.nanoTime() - start) / 1_000_000_000);
                }
            };
            bar.timer.schedule(redraw, QUIET_MILLIS, REDRAW_MILLIS);
        }
        return bar;
    }

    @Override
    public synchronized void update(Phase phase, double fraction) {
        this.phase = phase;
        this.fraction = fraction;
    }

    synchronized void draw(long seconds) {
        if (!closed) {
            drawn = true;
            console.status(String.format(
                    Locale.ROOT,
                    "%-9s %s %d:%02d",
                    phase.name().toLowerCase(Locale.ROOT),
                    gauge(),
                    seconds / 60,
                    seconds % 60));
        }
    }

    private String gauge() {
        if (Double.isNaN(fraction)) {
            return "...";
        }
        int filled = (int) (fraction * CELLS);
        return String.format(
                Locale.ROOT, "[%s%s] %3d%%", "#".repeat(filled), " ".repeat(CELLS - filled), (int) (fraction * 100));
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.cancel();
        if (drawn) {
            console.status("");
        }
    }
}
