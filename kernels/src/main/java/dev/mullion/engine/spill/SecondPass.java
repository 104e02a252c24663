package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.stream.Intake;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;

/** Reads the input again, for the columns that only pass through. Rows are asked for in ascending order. */
final class SecondPass implements AutoCloseable {
    private final Spill spill;
    private final List<Integer> columns;
    private final List<Integer> places;
    private final PrimitiveIterator.OfInt expectedSizes;
    private final Context context;
    private final Intake intake;
    private SlotTable batch;
    private long firstRow;

    /** @param sizes of the batches that the first pass met */
    SecondPass(Spill spill, Reading reading, List<Integer> columns, BatchSizes sizes) throws IOException {
        this.spill = spill;
        this.columns = columns;
        places = reading.placesOf(columns);
        expectedSizes = sizes.iterator();
        batch = spill.noRows(columns);
        context = spill.context();
        intake = new Intake(reading.reader(), spill.dictionaries(), context);
    }

    /** Fills a slot table with consecutive rows of one batch. */
    void range(long first, SlotTable into) throws IOException {
        if (into.rows() > 0) {
            moveTo(first);
        }
        batch.copyRange(columns, (int) (first - firstRow), into, context);
    }

    /** Fills a slot table with the listed rows, which lie in one batch. */
    void rows(long[] rows, SlotTable into) throws IOException {
        int count = into.rows();
        if (count == 0 || rows[count - 1] - rows[0] == count - 1) {
            range(count == 0 ? firstRow : rows[0], into);
        } else {
            moveTo(rows[0]);
            int[] own = Arrays.stream(rows, 0, count)
                    .mapToInt(row -> (int) (row - firstRow))
                    .toArray();
            batch.copyRows(columns, own, into, context);
        }
    }

    private void moveTo(long row) throws IOException {
        while (row >= firstRow + batch.rows()) {
            advance();
        }
    }

    private void advance() throws IOException {
        firstRow += batch.rows();
        batch.close();
        try (Intake.Batch next = intake.next()) {
            if (next == null || next.rows() != expectedSizes.nextInt()) {
                throw changed();
            }
            batch = spill.slotTable(Batches.of(next.rows()));
            spill.fill(
                    batch,
                    columns,
                    List.of(places.stream().map(next.chunks()::get).toList()));
        }
    }

    /** Checks that the input ends where it did, if the rows that were asked for reach that far. */
    void finish() throws IOException {
        try (Intake.Batch surplus = expectedSizes.hasNext() ? null : intake.next()) {
            if (surplus != null) {
                throw changed();
            }
        }
    }

    static DataException changed() {
        return new DataException("the input changed while it was being read");
    }

    @Override
    public void close() {
        batch.close();
        intake.close();
        context.close();
    }
}
