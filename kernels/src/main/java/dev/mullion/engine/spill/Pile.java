package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.exec.SlotTable;
import java.util.ArrayList;
import java.util.List;

/** Slot tables with the same slots, to be joined end to end without a copy. */
final class Pile implements AutoCloseable {
    private final Spill spill;
    private final List<Integer> slots;
    private final List<SlotTable> slotTables = new ArrayList<>();

    Pile(Spill spill, List<Integer> slots) {
        this.spill = spill;
        this.slots = slots;
    }

    /** A slot table for the caller to fill, which stays this pile's. */
    SlotTable add(Batches batches) {
        SlotTable slotTable = spill.slotTable(batches);
        slotTables.add(slotTable);
        return slotTable;
    }

    /** All rows as a slot table of the caller's, which leaves this pile empty. */
    SlotTable join() {
        SlotTable all = spill.slotTable(Batches.of(slotTables.stream()
                .flatMapToInt(slotTable -> slotTable.batches().sizes())
                .toArray()));
        for (int slot : slots) {
            spill.fill(
                    all,
                    slot,
                    slotTables.stream()
                            .flatMap(slotTable -> slotTable.get(slot).chunks().stream())
                            .toList());
        }
        close();
        return all;
    }

    @Override
    public void close() {
        slotTables.forEach(SlotTable::close);
        slotTables.clear();
    }
}
