package dev.mullion.engine.column;

import dev.mullion.model.tree.Limits;
import java.util.stream.IntStream;

/** How a table's rows are cut into batches. Any batch may be empty, and there may be none. */
public final class Batches {
    /** With up to this many cells for each batch, most rows lie in a cell in which no batch starts. */
    private static final int CELLS_PER_BATCH = 16;

    private final int[] starts;

    /** The rows are cut into cells of two to the power of this. */
    private final int shift;

    /** The batch of each cell's first row, and then the last batch. */
    private final int[] batchOfCell;

    private Batches(int[] starts) {
        this.starts = starts;
        int rowsPerCell = count() < 2 ? rows() : rows() / count() / CELLS_PER_BATCH;
        shift = Integer.SIZE - Integer.numberOfLeadingZeros(rowsPerCell);
        batchOfCell = new int[(rows() >> shift) + 2];
        for (int cell = 0, batch = 0; cell < batchOfCell.length; cell++) {
            while (batch + 1 < count() && starts[batch + 1] <= (long) cell << shift) {
                batch++;
            }
            batchOfCell[cell] = batch;
        }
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
        int low = batchOfCell[row >> shift];
        for (int span = batchOfCell[(row >> shift) + 1] - low + 1; span > 1; span -= span / 2) {
            low += starts[low + span / 2] <= row ? span / 2 : 0;
        }
        return low;
    }
}
