package dev.mullion.engine.column.buffer;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A condition on a dictionary column, which is tested once on each entry and then looked up. */
final class PerEntry implements Condition {
    private final Column column;

    /** For each entry 1 if the condition is true, or else 0; and one more, for the index of a null. */
    private final byte[] outcomes;

    private PerEntry(Column column, Column entries, Condition onEntries) {
        this.column = column;
        outcomes = new byte[entries.rows() + 1];
        Scratch scratch = new Scratch();
        long[] all = new long[RowRange.MOST_ROWS / Long.SIZE];
        long[] isTrue = all.clone();
        long[] isFalse = all.clone();
        Arrays.fill(all, -1);
        for (RowRange rows : RowRange.of(entries.batches(), RowRange.MOST_ROWS)) {
            scratch.release(Scratch.EMPTY);
            onEntries.test(rows, all, isTrue, isFalse, 0, scratch);
            int first = entries.batches().start(rows.batch()) + rows.from();
            for (int i = 0; i < rows.count(); i++) {
                outcomes[first + i] = (byte) (isTrue[i / Long.SIZE] >>> i & 1);
            }
        }
    }

    /** @param test makes, for a plain column, a condition that is null exactly where that is, and needs no spare room */
    static @Nullable Condition orPerRow(BufferKernel value, Function<Column, @Nullable Condition> test) {
        if (!(value instanceof Stored stored) || stored.offset() != 0) {
            return null;
        }
        Column column = stored.column();
        Column entries = column.dictionary();
        if (entries == null) {
            return column.isPlain() ? test.apply(column) : null;
        }
        Condition onEntries = entries.isPlain() && !column.hasFewerRowsThanEntries() ? test.apply(entries) : null;
        return onEntries == null ? null : new PerEntry(column, entries, onEntries);
    }

    @Override
    public void test(RowRange rows, long[] wanted, long[] isTrue, long[] isFalse, long spare, Scratch scratch) {
        Lane lane = Lane.borrow(scratch, rows.count());
        column.readIndices(column.batches().start(rows.batch()) + rows.from(), rows.count(), lane, 0);
        long[] indices = lane.values();
        byte[] valid = lane.valid();
        for (int word = 0; word < rows.words(); word++) {
            long present = 0;
            long holds = 0;
            for (int i = word * Long.SIZE, end = i + rows.rowsIn(word); i < end; i++) {
                present |= (long) valid[i] << i;
                holds |= (long) outcomes[(int) indices[i] & -valid[i]] << i;
            }
            isTrue[word] = present & holds;
            isFalse[word] = present & ~holds;
        }
    }
}
