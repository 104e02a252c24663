package dev.mullion.engine.window;

import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.runtime.Handoff;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link WindowState} on its way from one worker to the next, with its kept rows. The next worker gets it before the
 * summaries are made, and waits for each only when its own call asks for it. So their work overlaps.
 */
public final class Continuation {
    /** Kept rows are worked on again with each part, so a part waits until they are a small share of it. */
    static final int ROWS_PER_KEPT_ROW = 4;

    final long done;
    final int waitingFrom;
    final KeptRows kept;
    final List<Handoff<Summary>> summaries;

    /** The number of rows at which another tile is worth computing. */
    final long threshold;

    Continuation(long done, int waitingFrom, KeptRows kept, List<Handoff<Summary>> summaries) {
        this.done = done;
        this.waitingFrom = waitingFrom;
        this.kept = kept;
        this.summaries = summaries;
        threshold = (long) ROWS_PER_KEPT_ROW * kept.count();
    }

    /** The start of a partition, or of all partitions that arrive together. */
    public static Continuation initial(WindowProgram program) {
        return of(WindowState.initial(program), new KeptRows(program.inputs(), new int[0]));
    }

    static Continuation of(WindowState state, KeptRows kept) {
        List<Handoff<Summary>> summaries = new ArrayList<>();
        state.summaries().forEach(summary -> summaries.add(Handoff.of(summary)));
        return new Continuation(state.done(), state.waitingFrom(), kept, summaries);
    }

    /** Ends this continuation, and gives what it stood for. */
    public WindowState stop() {
        List<@Nullable Summary> taken = new ArrayList<>();
        summaries.forEach(summary -> taken.add(summary.take()));
        return new WindowState(done, kept.sampled(), waitingFrom, taken);
    }

    /** The positions of the kept rows, where the rows so far end at this one. */
    public int[] keptPositions(int end) {
        return IntStream.range(0, kept.count())
                .map(row -> kept.position(row, kept.count(), end))
                .toArray();
    }
}
