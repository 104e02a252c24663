package dev.mullion.engine.stream;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Holds rows back until a watermark says that no earlier one will come. */
final class Gate {
    private final RowCodec codec;
    private final TimeScale scale;
    private final int timeColumn;
    private final EarlyCheck check;
    private final HeldRows held;

    Gate(RowCodec codec, TimeScale scale, int timeColumn, EarlyCheck check) {
        this.check = check;
        this.codec = codec;
        this.scale = scale;
        this.timeColumn = timeColumn;
        held = new HeldRows(scale.order());
    }

    /** A test of the time that a lane holds at a row. */
    @FunctionalInterface
    interface TimeTest {
        boolean test(Lane times, int row);
    }

    HeldRows held() {
        return held;
    }

    /** The rows, old or new, whose time passes a test that is true up to some time. */
    NumberedRows pass(NumberedRows rows, TimeTest isDue, Transaction transaction) {
        Kind kind = scale.order().kind();
        List<HeldRows.Row> leaving = new ArrayList<>();
        for (HeldRows.Row row : held.inOrderOfTime()) {
            if (!isDue.test(Objects.requireNonNull(row.time()).toLane(kind), 0)) {
                break;
            }
            leaving.add(row);
        }
        leaving.sort(Comparator.comparingLong(HeldRows.Row::id));
        Lane times = rows.cells().lane(timeColumn);
        int due = 0;
        while (due < rows.count() && isDue.test(times, due)) {
            due++;
        }
        if (leaving.isEmpty() && due == rows.count()) {
            return rows;
        }
        int[] picks = new int[leaving.size() + rows.count()];
        long[] ids = new long[picks.length];
        int count = 0;
        for (HeldRows.Row row : leaving) {
            ids[count] = row.id();
            picks[count] = count;
            count++;
        }
        List<HeldRows.Row> staying = new ArrayList<>();
        for (int row = 0; row < rows.count(); row++) {
            if (isDue.test(times, row)) {
                ids[count] = rows.ids()[row];
                picks[count++] = leaving.size() + row;
            } else {
                byte[] values = codec.encode(rows.ids()[row], rows.cells(), row);
                staying.add(new HeldRows.Row(values, SortValue.of(kind, times, row), new byte[0][]));
            }
        }
        if (!staying.isEmpty()) {
            check.run(rows.cells());
        }
        held.change(leaving, staying, transaction);
        Cells old = codec.decode(leaving.stream().map(HeldRows.Row::values).toList(), transaction);
        return new NumberedRows(old.pick(rows.cells(), picks, count), ids);
    }
}
