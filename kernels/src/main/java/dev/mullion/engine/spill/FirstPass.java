package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Gather;
import dev.mullion.engine.column.Intake;
import dev.mullion.engine.exec.Sheet;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.runtime.Context;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** Keeps some columns of the input's batches: in memory while the run is likely to fit there, and then on disk. */
final class FirstPass implements AutoCloseable {
    /** Batches up to the usual size keep their boundaries under any limit. */
    private static final int LARGEST_UNCUT = 1 << 16;

    private final Spill spill;
    private final Plan plan;
    private final List<Integer> columns;
    private final boolean numbersRows;
    private final List<Integer> slots;
    private final Deque<Sheet> held = new ArrayDeque<>();
    private final List<Integer> inputSizes = new ArrayList<>();
    private final List<Integer> storedSizes = new ArrayList<>();
    private long rows;
    private long heldBytes;
    private @Nullable Tape tape;

    /** @param numbersRows whether to fill the position slot with the rows' numbers */
    FirstPass(Spill spill, Plan plan, List<Integer> columns, boolean numbersRows) {
        this.spill = spill;
        this.plan = plan;
        this.columns = columns;
        this.numbersRows = numbersRows;
        slots = numbersRows
                ? Stream.concat(columns.stream(), Stream.of(spill.positionSlot()))
                        .toList()
                : columns;
    }

    void read(ArrowReader reader, Runnable afterBatch) throws IOException {
        try (Context context = spill.context();
                Intake intake = new Intake(reader, context)) {
            for (Intake.Batch next = intake.next(); next != null; next = intake.next()) {
                long incoming;
                try (Intake.Batch batch = next;
                        Intake.Batch kept = Gather.columns(batch, columns, context)) {
                    incoming = batch.footprint();
                    hold(kept, context);
                }
                // The reader cannot be asked twice for a batch, so there must be room for the next one.
                long reserve = Math.max(2 * incoming, spill.budget().limit() / 8);
                if (tape != null
                        || heldBytes + reserve > spill.budget().limit()
                        || !spill.budget().fits(plan, rows, heldBytes)) {
                    store(context);
                }
                afterBatch.run();
            }
            spill.adopt(intake.dictionaries());
        }
    }

    private void hold(Intake.Batch batch, Context context) {
        Sheet sheet = spill.sheet(Batches.of(batch.rows()));
        held.add(sheet);
        spill.fill(sheet, columns, List.of(batch.chunks()));
        if (numbersRows) {
            sheet.put(spill.positionSlot(), Gather.sequence(rows, 1, sheet.batches(), context));
        }
        inputSizes.add(batch.rows());
        rows += batch.rows();
        heldBytes += batch.footprint() + (numbersRows ? (long) Long.BYTES * batch.rows() : 0);
    }

    private Tape store(Context context) {
        if (tape == null) {
            tape = spill.newTape(slots);
        }
        while (!held.isEmpty()) {
            try (Sheet batch = held.remove()) {
                store(batch, tape, context);
            }
        }
        heldBytes = 0;
        return tape;
    }

    /** A batch is cut if it would take a large part of the limit with its results. */
    private void store(Sheet batch, Tape onto, Context context) {
        long bytes = slots.stream()
                .mapToLong(slot -> batch.get(slot).chunks().get(0).size())
                .sum();
        long perRow = bytes / Math.max(1, batch.rows()) + spill.extraPerRow();
        long step = batch.rows() * perRow <= spill.budget().limit() / 3
                ? batch.rows()
                : Math.max(LARGEST_UNCUT, spill.budget().pageBytes() / perRow);
        int first = 0;
        do {
            try (Sheet piece = spill.sheet(Batches.of((int) Math.min(step, batch.rows() - first)))) {
                batch.copyRange(slots, first, piece, context);
                onto.append(piece);
                storedSizes.add(piece.rows());
                first += piece.rows();
            }
        } while (first < batch.rows());
    }

    List<Integer> inputSizes() {
        return inputSizes;
    }

    boolean isInMemory() {
        return tape == null;
    }

    /** The off-heap memory that is left for a run on the rows in memory. */
    long allowance() {
        return Math.max(0, spill.budget().allowance(plan, rows) - heldBytes);
    }

    /** All rows, if they are in memory, as a sheet of the caller's. They stay here too. */
    Sheet sheet() {
        try (Pile pile = new Pile(spill, slots)) {
            for (Sheet batch : held) {
                Sheet shared = pile.add(batch.batches());
                slots.forEach(slot -> shared.lend(slot, batch.get(slot)));
            }
            return pile.join();
        }
    }

    /** Moves what is still in memory to disk. */
    DiskTable toDisk() {
        try (Context context = spill.context()) {
            return new DiskTable(spill, store(context), storedSizes);
        }
    }

    @Override
    public void close() {
        held.forEach(Sheet::close);
        held.clear();
    }
}
