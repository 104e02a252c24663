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
import dev.mullion.engine.column.layout.OffsetsWriter;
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
import org.jspecify.annotations.Nullable;

/**
 * Makes an Arrow column from results that workers write in any order. Text and values of a fixed width are written
 * straight into the buffers that the column will have. The slots of null rows hold zeros.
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
    private final Layout layout;

    /** Has no rows if values go to {@link #narrow} or {@link #texts}. */
    private final LaneStore store;

    /** The values of all batches in their layout, if they are written in place and are not of eight bytes. */
    private final @Nullable Block narrow;

    /** One for each batch, if the values are text with offsets that is written in place. */
    private final List<OffsetsWriter> texts;

    /** The validity of all batches. */
    private final Block bitmap;

    /** @param type a type without a dictionary, whose values lanes hold */
    public ColumnWriter(ValueType type, Batches batches, Context context) {
        this(type, batches, false, false, context);
    }

    /**
     * A writer whose rows are {@linkplain #stage staged}.
     *
     * @param nullable false spares them their validity bytes
     */
    public static ColumnWriter staging(ValueType type, Batches batches, boolean nullable, Context context) {
        return new ColumnWriter(type, batches, true, nullable, context);
    }

    private ColumnWriter(ValueType type, Batches batches, boolean stages, boolean nullable, Context context) {
        this.type = type;
        this.batches = batches;
        this.context = context;
        layout = Layout.of(type.arrow());
        assembly = new Assembly(context);
        long words = batches.rows() / Long.SIZE + 2L;
        bitmap = assembly.longs(words);
        if (stages || layout == Layout.LONG || layout == Layout.NULL || layout.isBytes()) {
            narrow = null;
        } else {
            narrow =
                    layout == Layout.BIT ? assembly.longs(words) : assembly.bytes((long) layout.width * batches.rows());
        }
        boolean wide = type.kind() == Kind.DECIMAL || type.kind().isBytes();
        boolean hasOffsets = layout == Layout.OFFSETS32 || layout == Layout.OFFSETS64;
        texts = !stages && hasOffsets && type.kind() == Kind.TEXT
                ? batches.sizes()
                        .mapToObj(rows -> new OffsetsWriter(type.arrow(), rows, assembly))
                        .toList()
                : List.of();
        store = LaneStore.allocate(context.memory(), usesStore() ? batches.rows() : 0, wide, nullable);
    }

    private boolean usesStore() {
        return narrow == null && texts.isEmpty();
    }

    /** Writes rows to their final place. Each row is written once. */
    public void write(int to, int count, Lane from, int at) {
        if (!texts.isEmpty()) {
            writeTexts(to, count, from, at);
        } else if (type.kind().isBytes()) {
            writeBytes(to, count, from, at);
        } else if (narrow == null) {
            store.writeValues(to, count, from, at);
        } else if (layout == Layout.BIT) {
            writeBits(narrow, to, count, from, at);
        } else {
            FixedValues.write(layout, from, at, count, narrow, to);
        }
        writeValidity(to, count, from.valid(), at);
    }

    private void writeTexts(int to, int count, Lane from, int at) {
        for (int done = 0, size; done < count; done += size) {
            int batch = batches.indexOf(to + done);
            int first = to + done - batches.start(batch);
            size = Math.min(count - done, batches.size(batch) - first);
            texts.get(batch).write(first, size, from, at + done);
        }
    }

    private void writeBits(Block bits, int to, int count, Lane from, int at) {
        int head = Math.min(count, -to & (Long.SIZE - 1));
        writeWords(bits, to, head, from, at);
        writeWords(bits, to + head, count - head, from, at + head);
    }

    /** For rows that start a word, or lie within one. */
    private void writeWords(Block bits, int to, int count, Lane from, int at) {
        long[] words = Bitmaps.lowestBits(from.values(), at, count);
        for (int done = 0; done < count; done += Long.SIZE) {
            int size = Math.min(Long.SIZE, count - done);
            long word = words[done / Long.SIZE] & ~Bitmaps.unset(from.valid(), at + done, size);
            if (size == Long.SIZE) {
                bits.setLong((to + done) / Long.SIZE, word);
            } else {
                writeSharedWord(bits, to + done, size, word);
            }
        }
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
            writeSharedValidity(to, head, valid, at);
        }
        if (tail < count) {
            writeSharedValidity(to + tail, count - tail, valid, at + tail);
        }
    }

    private void clear(long first, long rows) {
        for (long left = rows; left != 0; left &= left - 1) {
            long row = first + Long.numberOfTrailingZeros(left);
            if (usesStore()) {
                store.clear(row);
            }
            for (int b = 0; narrow != null && b < layout.width; b++) {
                narrow.setByte(row * layout.width + b, (byte) 0);
            }
        }
    }

    private void writeSharedValidity(int to, int count, byte[] valid, int at) {
        long nulls = Bitmaps.unset(valid, at, count);
        writeSharedWord(bitmap, to, count, ~nulls);
        clear(to, nulls);
    }

    /**
     * Others may be writing the word's other bits. Some must be the caller's, as a whole word is written without the
     * lock.
     */
    private synchronized void writeSharedWord(Block bits, int to, int count, long word) {
        long own = ((1L << count) - 1) << to;
        bits.setLong(to / Long.SIZE, (bits.getLong(to / Long.SIZE) & ~own) | ((word << to) & own));
    }

    private void writeBytes(int to, int count, Lane from, int at) {
        ByteValues.store(from, at, count, store, to, assembly);
    }

    public Column finish() {
        return column(type, batch -> {
            int rows = batches.size(batch);
            if (layout == Layout.NULL) {
                return new Chunk(rows, rows, List.of(), List.of());
            }
            Block validity = validity(batch);
            List<ArrowBuf> data = texts.isEmpty()
                    ? data(batches.start(batch), rows)
                    : texts.get(batch).finish();
            return Assembly.chunk(rows, validity, data, List.of());
        });
    }

    /** The source's values on the rows whose numbers were written. */
    public Column finishPicks(Column source) {
        assembly.forRanges(batches.rows(), (from, to, scratch) -> {
            for (long first = from; first < to; first += Long.SIZE) {
                long nulls = ~bitmap.getLong(first / Long.SIZE) & (-1L >>> Math.max(0, first + Long.SIZE - to));
                for (; nulls != 0; nulls &= nulls - 1) {
                    store.values().setLong(first + Long.numberOfTrailingZeros(nulls), -1);
                }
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

    private List<ArrowBuf> data(int first, int rows) {
        if (narrow != null && layout == Layout.BIT) {
            Block own = assembly.bitmap(rows);
            Bitmaps.copy(narrow, first, rows, own);
            return List.of(own.whole());
        }
        // Arrow's buffers start at multiples of eight bytes, so a batch that does not is copied.
        long offset = (long) layout.width * first;
        if (narrow != null && offset % Long.BYTES == 0) {
            return List.of(narrow.part(offset, (long) layout.width * rows));
        }
        if (narrow != null) {
            Block own = assembly.bytes((long) layout.width * rows);
            MemoryUtil.copyMemory(narrow.address() + offset, own.address(), own.size());
            return List.of(own.whole());
        }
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
            FixedValues.write(layout, lane, 0, to - from, data, from);
        });
        return List.of(data.whole());
    }

    @Override
    public void close() {
        store.close();
        assembly.close();
    }
}
