package dev.mullion.engine.column;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.lane.LaneStore;
import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Bitmaps;
import dev.mullion.engine.column.layout.ByteValues;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.layout.FixedValues;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.layout.Nested;
import dev.mullion.engine.column.take.Take;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * Makes an Arrow column from results that workers write in any order. Values of eight bytes are written straight into
 * the buffer that the column will have. The slots of null rows hold zeros.
 *
 * <p>A worker that knows its rows' numbers calls {@link #write}. One whose rows were moved for sorting calls
 * {@link #stage} with the places that they were moved to; later, whoever moves them back within the {@link #store}
 * calls {@link #settle}.
 */
public final class ColumnWriter implements AutoCloseable {
    private final ValueType type;
    private final Batches batches;
    private final Context context;
    private final Assembly assembly;
    private final LaneStore store;

    /** The validity of all batches. */
    private final Block bitmap;

    /**
     * @param type a type without a dictionary, whose values lanes hold
     * @param nullable false spares {@link #stage} its validity bytes
     */
    public ColumnWriter(ValueType type, Batches batches, boolean nullable, Context context) {
        this.type = type;
        this.batches = batches;
        this.context = context;
        assembly = new Assembly(context);
        bitmap = assembly.longs(batches.rows() / Long.SIZE + 2L);
        store = LaneStore.allocate(
                context.memory(),
                batches.rows(),
                type.kind() == Kind.DECIMAL || type.kind().isBytes(),
                nullable);
    }

    /** Writes rows to their final place. */
    public void write(int to, int count, Lane from, int at) {
        if (type.kind().isBytes()) {
            writeBytes(to, count, from, at);
        } else {
            store.writeValues(to, count, from, at);
        }
        writeValidity(to, count, from.valid(), at);
    }

    /** Writes rows to places in the {@link #store} that are not yet their own, with their validity as a byte each. */
    public void stage(int to, int count, Lane from, int at) {
        if (type.kind().isBytes()) {
            writeBytes(to, count, from, at);
        } else {
            store.writeValues(to, count, from, at);
        }
        store.writeValidity(to, count, from, at);
    }

    public LaneStore store() {
        return store;
    }

    /** Records the validity of staged rows, once their values have been moved to their own places in the store. */
    public void settle(int to, int count, byte[] valid) {
        writeValidity(to, count, valid, 0);
    }

    /** Packs the validity, and clears the values of null rows. */
    private void writeValidity(int to, int count, byte[] valid, int at) {
        int head = Math.min(count, -to & (Long.SIZE - 1));
        int tail = head + ((count - head) & -Long.SIZE);
        for (int i = head; i < tail; i += Long.SIZE) {
            long nulls = Bitmaps.unset(valid, at + i, Long.SIZE);
            bitmap.setLong((to + i) / Long.SIZE, ~nulls);
            clear(to + i, nulls);
        }
        if (head > 0) {
            writeSharedWord(to, head, valid, at);
        }
        if (tail < count) {
            writeSharedWord(to + tail, count - tail, valid, at + tail);
        }
    }

    private void clear(long first, long rows) {
        for (long left = rows; left != 0; left &= left - 1) {
            store.clear(first + Long.numberOfTrailingZeros(left));
        }
    }

    /**
     * Others may be writing the word's other bits. Some must be the caller's, as a whole word is written without the
     * lock.
     */
    private synchronized void writeSharedWord(int to, int count, byte[] valid, int at) {
        long nulls = Bitmaps.unset(valid, at, count);
        long own = ((1L << count) - 1) << to;
        bitmap.setLong(to / Long.SIZE, (bitmap.getLong(to / Long.SIZE) | own) & ~(nulls << to));
        clear(to, nulls);
    }

    private void writeBytes(int to, int count, Lane from, int at) {
        ByteValues.store(from, at, count, store, to, assembly);
    }

    public Column finish() {
        Layout layout = Layout.of(type.arrow());
        return column(type, batch -> {
            int rows = batches.size(batch);
            if (layout == Layout.NULL) {
                return new Chunk(rows, rows, List.of(), List.of());
            }
            Block validity = validity(batch);
            return Assembly.chunk(rows, validity, data(layout, batches.start(batch), rows), List.of());
        });
    }

    /** The source's values on the rows whose numbers were written. */
    public Column finishPicks(Column source) {
        assembly.forRanges(batches.rows(), (from, to, scratch) -> {
            for (int row = from; row < to; row++) {
                store.values().setLong(row, store.values().getLong(row) | (Bitmaps.get(bitmap.address(), row) - 1));
            }
        });
        return Take.of(source, store.values(), batches, context);
    }

    /** Lists of the source's values, from binary values that hold their row numbers as little-endian int32. */
    public Column finishLists(Column source) {
        Block lengths = Objects.requireNonNull(store.high());
        Take take = new Take(assembly);
        return column(ValueType.listOf(source.type()), batch -> {
            int first = batches.start(batch);
            int rows = batches.size(batch);
            Block offsets = assembly.bytes(4 * (rows + 1L));
            long total = 0;
            for (int row = 0; row <= rows; row++) {
                Nested.setInteger(offsets, 4, row, total);
                total += row < rows ? lengths.getLong((long) first + row) / 4 : 0;
            }
            Block picks = assembly.longs(total);
            for (int row = 0; row < rows; row++) {
                long numbers = store.values().getLong((long) first + row);
                for (int at = offsets.getInt(row), end = offsets.getInt(row + 1L); at < end; at++, numbers += 4) {
                    picks.setLong(at, Take.pick(source.batches(), MemoryUtil.getInt(numbers)));
                }
            }
            Chunk elements = take.chunk(source.field(), source.chunks(), picks, (int) total);
            return Assembly.chunk(rows, validity(batch), List.of(offsets.whole()), List.of(elements));
        });
    }

    private Column column(ValueType of, IntFunction<Chunk> chunk) {
        return new Column(
                of.toField(""),
                IntStream.range(0, batches.count()).mapToObj(chunk).toList(),
                batches,
                null);
    }

    private Block validity(int batch) {
        Block own = assembly.bitmap(batches.size(batch));
        Bitmaps.copy(bitmap, batches.start(batch), batches.size(batch), own);
        return own;
    }

    private List<ArrowBuf> data(Layout layout, int first, int rows) {
        if (layout == Layout.LONG) {
            return List.of(store.values().part((long) Long.BYTES * first, (long) Long.BYTES * rows));
        }
        if (layout.isBytes()) {
            return new ByteValues(type.arrow()).build(store, first, rows, assembly);
        }
        Block data = layout == Layout.BIT ? assembly.bitmap(rows) : assembly.bytes((long) layout.width * rows);
        assembly.forRanges(rows, (from, to, scratch) -> {
            Lane lane = Lane.borrow(scratch, to - from);
            store.readValues(first + from, to - from, lane, 0);
            FixedValues.write(layout, lane, to - from, data, from);
        });
        return List.of(data.whole());
    }

    @Override
    public void close() {
        store.close();
        assembly.close();
    }
}
