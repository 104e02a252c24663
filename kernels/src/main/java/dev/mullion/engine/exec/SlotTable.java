package dev.mullion.engine.exec;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.take.Gather;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * The slots of a running plan that are filled and still needed, all of them on the same rows. It owns the computed
 * ones.
 */
public final class SlotTable implements AutoCloseable {
    private final List<Field> fields;
    private final Map<Long, Column> dictionaries;
    private final @Nullable Column[] columns;
    private final BitSet owned = new BitSet();
    private Batches batches;
    private boolean reselected;

    /** An empty slot table for the slots with these fields. */
    public SlotTable(List<Field> fields, Batches batches) {
        this(fields, Map.of(), batches);
    }

    /** @param dictionaries the input's by id, which stay their owner's, for indices that a stage takes out of runs */
    public SlotTable(List<Field> fields, Map<Long, Column> dictionaries, Batches batches) {
        this.fields = fields;
        this.dictionaries = dictionaries;
        this.columns = new Column[fields.size()];
        this.batches = batches;
    }

    /** An empty slot table for the same slots on other rows. */
    SlotTable sibling(Batches rows) {
        return new SlotTable(fields, dictionaries, rows);
    }

    /** Some slots of several slot tables, end to end and without a copy, as a slot table of the caller's. */
    public static SlotTable join(List<SlotTable> slotTables, List<Integer> slots) {
        Batches all = Batches.of(slotTables.stream()
                .flatMapToInt(slotTable -> slotTable.batches.sizes())
                .toArray());
        SlotTable joined = new SlotTable(slotTables.get(0).fields, slotTables.get(0).dictionaries, all);
        for (int slot : slots) {
            Column last = slotTables.get(slotTables.size() - 1).get(slot);
            List<Chunk> chunks = slotTables.stream()
                    .flatMap(slotTable -> slotTable.get(slot).chunks().stream())
                    .toList();
            joined.put(slot, new Column(last.field(), chunks, all, last.dictionary()));
        }
        return joined;
    }

    /**
     * Fills slots of another slot table, whose batches say how many rows it takes, with the listed rows of this one.
     */
    public void copyRows(List<Integer> slots, int[] rows, SlotTable into, Context context) {
        into.putAll(slots, Gather.rows(slots.stream().map(this::get).toList(), rows, into.batches, context));
    }

    /** The same with consecutive rows. */
    public void copyRange(List<Integer> slots, int first, SlotTable into, Context context) {
        into.putAll(slots, Gather.range(slots.stream().map(this::get).toList(), first, into.batches, context));
    }

    /** Some rows of an int64 slot. */
    public long[] longs(int slot, int first, int count) {
        Lane lane = Lane.withRoomFor(count);
        get(slot).read(first, count, lane, 0);
        return lane.values();
    }

    private void putAll(List<Integer> slots, List<Column> filled) {
        for (int i = 0; i < slots.size(); i++) {
            put(slots.get(i), filled.get(i));
        }
    }

    public Batches batches() {
        return batches;
    }

    public int rows() {
        return batches.rows();
    }

    public Column get(int slot) {
        return Objects.requireNonNull(columns[slot]);
    }

    /** Fills a slot with a column that stays its owner's. */
    public void lend(int slot, Column column) {
        drop(slot);
        columns[slot] = column;
    }

    public void put(int slot, Column column) {
        lend(slot, column);
        owned.set(slot);
    }

    /** As {@link #put}, for a column that may be of indices and not know their dictionary. */
    void putWithDictionary(int slot, Column column) {
        DictionaryEncoding encoding = column.field().getDictionary();
        if (encoding == null || column.dictionary() != null) {
            put(slot, column);
            return;
        }
        try (column) {
            put(slot, new Column(column.field(), column.chunks(), batches, dictionaries.get(encoding.getId())));
        }
    }

    public void drop(int slot) {
        if (owned.get(slot)) {
            get(slot).close();
        }
        owned.clear(slot);
        columns[slot] = null;
    }

    /** Replaces the column of each slot that passes the test by a choice of its rows, and drops the others. */
    void select(UnaryOperator<Column> choice, Batches selected, IntPredicate isNeeded) {
        for (int slot = 0; slot < columns.length; slot++) {
            if (columns[slot] != null && isNeeded.test(slot)) {
                put(slot, choice.apply(get(slot)));
            } else {
                drop(slot);
            }
        }
        batches = selected;
        reselected = true;
    }

    RowFailure failure(int slot, int row, Lane.Fault fault) {
        return new RowFailure(fields.get(slot).getName(), row, reselected, fault.reason(), fault.code());
    }

    @Override
    public void close() {
        IntStream.range(0, columns.length).forEach(this::drop);
    }
}
