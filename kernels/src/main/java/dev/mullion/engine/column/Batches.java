package dev.mullion.engine.column;

import dev.mullion.model.tree.Limits;
import java.util.stream.IntStream;

/** How a table's rows are cut into batches. Any batch may be empty, and there may be none. */
public final class Batches {
    private final int[] starts;

    private Batches(int[] starts) {
        this.starts = starts;
    }

    public static Batches of(int... sizes) {
        int[] starts = new int[sizes.length + 1];
        for (int batch = 0; batch < sizes.length; batch++) {
            starts[batch + 1] = Limits.checkRows((long) starts[batch] + sizes[batch]);
        }
        return new Batches(starts);
    }

    public int count() {
        return starts.length - 1;
    }

    public int rows() {
        return starts[count()];
    }

    public int start(int batch) {
        return starts[batch];
    }

    public int size(int batch) {
        return starts[batch + 1] - starts[batch];
    }

    public IntStream sizes() {
        return IntStream.range(0, count()).map(this::size);
    }

    /** The batch that holds a row. */
    public int indexOf(int row) {
        int low = 0;
        for (int span = count(); span > 1; span -= span / 2) {
            low += starts[low + span / 2] <= row ? span / 2 : 0;
        }
        return low;
    }
}
