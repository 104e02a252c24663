package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.Gather;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.exec.Sheet;
import dev.mullion.engine.runtime.Context;
import java.util.List;
import java.util.stream.IntStream;

/** Moves rows between sheets. The target's batches say how many. */
final class Sheets {
    private Sheets() {}

    static void rows(Sheet source, List<Integer> slots, int[] rows, Sheet into, Context context) {
        put(into, slots, Gather.rows(columns(source, slots), rows, into.batches(), context));
    }

    static void range(Sheet source, List<Integer> slots, int first, Sheet into, Context context) {
        put(into, slots, Gather.range(columns(source, slots), first, into.batches(), context));
    }

    /** Some rows of an int64 slot. */
    static long[] longs(Sheet sheet, int slot, int first, int count) {
        Lane lane = Lane.withRoomFor(count);
        sheet.get(slot).read(first, count, lane, 0);
        return lane.values();
    }

    static IntStream sizes(Batches batches) {
        return IntStream.range(0, batches.count()).map(batches::size);
    }

    private static List<Column> columns(Sheet sheet, List<Integer> slots) {
        return slots.stream().map(sheet::get).toList();
    }

    private static void put(Sheet sheet, List<Integer> slots, List<Column> columns) {
        for (int i = 0; i < slots.size(); i++) {
            sheet.put(slots.get(i), columns.get(i));
        }
    }
}
