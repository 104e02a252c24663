package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.stream.Intake;
import dev.mullion.engine.column.take.Gather;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.runtime.Context;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
    private final Deque<SlotTable> held = new ArrayDeque<>();
    private final BatchSizes inputSizes = new BatchSizes();
    private final List<Integer> storedSizes = new ArrayList<>();
    private long rows;
    private long rowsEstimated;
    private long heldBytes;
    private boolean isCoalesced;
    private @Nullable SpilledRun spilled;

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

    void read(Reading reading, Runnable afterBatch) throws IOException {
        List<Integer> places = reading.placesOf(columns);
        try (Context context = spill.context();
                Intake intake = new Intake(reading.reader(), Map.of(), context);
                BatchCoalescer coalescer = new BatchCoalescer(spill, columns, context, batch -> hold(batch, context))) {
            for (Intake.Batch next = intake.next(); next != null; next = intake.next()) {
                long incoming;
                try (Intake.Batch batch = next;
                        Intake.Batch kept = Gather.columns(batch, places, context)) {
                    incoming = batch.footprint();
                    inputSizes.add(kept.rows());
                    coalescer.add(kept);
                }
                // The reader cannot be asked twice for a batch, so there must be room for the next one.
                storeUnlessRoom(Math.max(2 * incoming, spill.budget().limit() / 8), context);
                afterBatch.run();
            }
            coalescer.finish();
            storeUnlessRoom(0, context);
            isCoalesced = coalescer.hasJoined();
            spill.adopt(intake.dictionaries());
        }
    }

    private void storeUnlessRoom(long reserve, Context context) {
        long bytes = heldBytes + overhead();
        // An estimate walks the whole plan, which is too dear for each of the small batches that only wait.
        boolean hasGrown = rows > rowsEstimated;
        rowsEstimated = rows;
        if (spilled != null
                || bytes + reserve > spill.budget().limit()
                || (hasGrown && !spill.budget().fits(plan, rows, bytes))) {
            store(context);
        }
    }

    private long overhead() {
        return spill.budget().overhead((long) held.size() * spill.chunksPerBatch(slots));
    }

    private void hold(Intake.Batch batch, Context context) {
        SlotTable slotTable = spill.slotTable(Batches.of(batch.rows()));
        held.add(slotTable);
        spill.fill(slotTable, columns, List.of(batch.chunks()));
        if (numbersRows) {
            slotTable.put(spill.positionSlot(), Gather.sequence(rows, 1, slotTable.batches(), context));
        }
        rows += batch.rows();
        heldBytes += batch.footprint() + (numbersRows ? (long) Long.BYTES * batch.rows() : 0);
    }

    private SpilledRun store(Context context) {
        if (spilled == null) {
            spilled = spill.newSpilledRun(slots);
        }
        while (!held.isEmpty()) {
            try (SlotTable batch = held.remove()) {
                store(batch, spilled, context);
            }
        }
        heldBytes = 0;
        return spilled;
    }

    /** A batch is cut if it would take a large part of the limit with its results. */
    private void store(SlotTable batch, SpilledRun onto, Context context) {
        long bytes = slots.stream()
                .mapToLong(slot -> batch.get(slot).chunks().get(0).size())
                .sum();
        long perRow = bytes / Math.max(1, batch.rows()) + spill.extraPerRow();
        long step = batch.rows() * perRow <= spill.budget().limit() / 3
                ? batch.rows()
                : Math.max(LARGEST_UNCUT, spill.budget().pageBytes() / perRow);
        int first = 0;
        do {
            try (SlotTable piece = spill.slotTable(Batches.of((int) Math.min(step, batch.rows() - first)))) {
                batch.copyRange(slots, first, piece, context);
                onto.append(piece);
                storedSizes.add(piece.rows());
                first += piece.rows();
            }
        } while (first < batch.rows());
    }

    BatchSizes inputSizes() {
        return inputSizes;
    }

    /** The input's batches, for one attempt to follow, or null if the rows still have them or become groups. */
    @Nullable
    BatchBoundaries boundaries() {
        return isCoalesced && plan.groupings().isEmpty() ? new BatchBoundaries(inputSizes) : null;
    }

    boolean isInMemory() {
        return spilled == null;
    }

    /** Whether the rows are in memory, and small enough beside the limit to stay there to the end. */
    boolean leavesRoom() {
        return isInMemory() && heldBytes + overhead() <= spill.budget().limit() / 4;
    }

    /** The off-heap memory that is left for a run on the rows in memory. */
    long allowance() {
        return Math.max(0, spill.budget().allowance(plan, rows) - heldBytes - overhead());
    }

    /** All rows, if they are in memory, as a slot table of the caller's. They stay here too. */
    SlotTable slotTable() {
        try (Pile pile = new Pile(spill, slots)) {
            for (SlotTable batch : held) {
                SlotTable shared = pile.add(batch.batches());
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
        held.forEach(SlotTable::close);
        held.clear();
    }
}
