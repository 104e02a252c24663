package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.exec.Sheet;
import java.util.ArrayList;
import java.util.List;

/** Sheets with the same slots, to be joined end to end without a copy. */
final class Pile implements AutoCloseable {
    private final Spill spill;
    private final List<Integer> slots;
    private final List<Sheet> sheets = new ArrayList<>();

    Pile(Spill spill, List<Integer> slots) {
        this.spill = spill;
        this.slots = slots;
    }

    /** A sheet for the caller to fill, which stays this pile's. */
    Sheet add(Batches batches) {
        Sheet sheet = spill.sheet(batches);
        sheets.add(sheet);
        return sheet;
    }

    /** All rows as a sheet of the caller's, which leaves this pile empty. */
    Sheet join() {
        Sheet all = spill.sheet(Batches.of(
                sheets.stream().flatMapToInt(sheet -> sheet.batches().sizes()).toArray()));
        for (int slot : slots) {
            spill.fill(
                    all,
                    slot,
                    sheets.stream()
                            .flatMap(sheet -> sheet.get(slot).chunks().stream())
                            .toList());
        }
        close();
        return all;
    }

    @Override
    public void close() {
        sheets.forEach(Sheet::close);
        sheets.clear();
    }
}
