package dev.mullion.engine.column;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.lane.LaneReader;
import dev.mullion.engine.column.layout.Bitmaps;
import dev.mullion.engine.column.layout.ByteValues;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.layout.FixedValues;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.layout.Nested;
import dev.mullion.engine.column.layout.Runs;
import dev.mullion.engine.column.type.DecimalWidth;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.RawMemory;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.model.RequestException;
import dev.mullion.model.U4;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * A whole column as the chunks that it came in, read into lanes by any number of workers. It holds a reference to its
 * buffers until its last owner closes it.
 */
public final class Column implements AutoCloseable {
    private static final int GREATEST_U4 = 15;

    /** A dictionary of up to this size is decoded into a lane, however few rows use it. */
    private static final long SMALL_DICTIONARY = 1 << 20;

    private final Field field;
    private final List<Chunk> chunks;
    private final Batches batches;
    private final @Nullable Column dictionary;
    private final ValueType type;
    private final Layout layout;
    private final ByteValues bytes;
    private final boolean isU4;
    private final boolean delegatesNulls;
    private final AtomicInteger owners = new AtomicInteger(1);

    /** Whether the dictionary is read through its {@link #entries}, and not where it lies. */
    private final boolean decodesWhole;

    /** All values, if this is a dictionary that some column decodes whole. */
    private volatile @Nullable Lane entries;

    /** @param dictionary the values, if the field's type is that of indices and they are known */
    public Column(Field field, List<Chunk> chunks, Batches batches, @Nullable Column dictionary) {
        ArrowType storage = Layout.storage(field);
        this.field = field;
        this.chunks = List.copyOf(chunks);
        this.batches = batches;
        type = dictionary == null ? ValueType.of(field, null) : ValueType.of(dictionary.field, field.getDictionary());
        layout = Layout.of(storage);
        bytes = new ByteValues(storage);
        isU4 = U4.isU4(field) && dictionary == null;
        delegatesNulls = Nested.delegatesNulls(storage);
        decodesWhole = dictionary != null
                && (dictionary.isU4
                        || dictionary.laneBytes() <= Math.max(SMALL_DICTIONARY, (long) Long.BYTES * rows()));
        this.dictionary = dictionary == null ? null : dictionary.retain();
        chunks.forEach(Chunk::retain);
    }

    /** A column of one batch. */
    public static Column of(Field field, Chunk chunk, @Nullable Column dictionary) {
        return new Column(field, List.of(chunk), Batches.of(chunk.rows()), dictionary);
    }

    /** A column with a batch for each chunk, which does not know its dictionary. */
    public static Column of(Field field, List<Chunk> chunks) {
        return new Column(
                field, chunks, Batches.of(chunks.stream().mapToInt(Chunk::rows).toArray()), null);
    }

    /** The type of a field's values, which for a dictionary column only its dictionary knows. */
    public static ValueType typeOf(Field field, DictionaryProvider dictionaries) {
        DictionaryEncoding encoding = field.getDictionary();
        if (encoding == null) {
            return ValueType.of(field, null);
        }
        Dictionary found = dictionaries.lookup(encoding.getId());
        if (found == null) {
            throw new RequestException("column \"" + field.getName()
                    + "\" is dictionary-encoded; pass a DictionaryProvider that has dictionary " + encoding.getId());
        }
        return ValueType.of(DecimalWidth.inherit(found.getVector().getField(), field), encoding);
    }

    public Field field() {
        return field;
    }

    public ValueType type() {
        return type;
    }

    public Layout layout() {
        return layout;
    }

    /** Whether its own buffers hold its values, which need no check, and a bitmap its nulls. */
    public boolean isPlain() {
        return field.getDictionary() == null && !isU4 && !delegatesNulls;
    }

    public List<Chunk> chunks() {
        return chunks;
    }

    public Batches batches() {
        return batches;
    }

    public int rows() {
        return batches.rows();
    }

    public @Nullable Column dictionary() {
        return dictionary;
    }

    /** Whether work on each entry of the dictionary would cost more than work on each row. */
    public boolean hasFewerRowsThanEntries() {
        return dictionary != null && rows() < dictionary.rows();
    }

    public boolean mayHaveNulls() {
        boolean found = delegatesNulls || (dictionary != null && dictionary.mayHaveNulls());
        for (int i = 0; i < chunks.size() && !found; i++) {
            found = chunks.get(i).nulls() != 0;
        }
        return found;
    }

    /** A {@link LaneReader} of the values. */
    public void read(int from, int count, Lane into, int at) {
        if (!type.kind().isBytes() && (type.kind() == Kind.NULL || !type.kind().isFixed())) {
            readRowNumbers(from, count, into, at);
        } else if (dictionary != null && decodesWhole) {
            readIndices(from, count, into, at);
            decode(dictionary.entries(), count, into, at);
        } else {
            locate(from, count, into, at);
            if (type.kind().isBytes()) {
                ByteValues.fetch(into, at, count);
            } else if (isU4) {
                checkRange(from, count, into, at, GREATEST_U4 + 1, "the value ", " is above 15, the greatest u4");
            }
        }
    }

    /** Whether the values are signed 32-bit integers, none of them null. */
    public boolean holdsInts() {
        return layout == Layout.INT32 && dictionary == null && !mayHaveNulls();
    }

    /** Copies some values of a column that {@link #holdsInts}. */
    public void readInts(int from, int count, int[] into) {
        for (int done = 0, batch = count == 0 ? 0 : batches.indexOf(from); done < count; batch++) {
            int first = from + done - batches.start(batch);
            int rows = Math.min(count - done, batches.size(batch) - first);
            RawMemory.read(chunks.get(batch).address(1) + (long) Integer.BYTES * first, into, done, rows);
            done += rows;
        }
    }

    /** A {@link LaneReader} of a dictionary column's indices, null where the value is. */
    public void readIndices(int from, int count, Lane into, int at) {
        Column values = Objects.requireNonNull(dictionary);
        readIndicesBelow(values.rows(), from, count, into, at);
        if (!values.mayHaveNulls() || values.rows() == 0) {
            return;
        }
        byte[] valid = into.valid();
        long[] indices = into.values();
        if (decodesWhole) {
            byte[] entryValid = values.entries().valid();
            for (int i = at; i < at + count; i++) {
                valid[i] &= entryValid[(int) indices[i] & -valid[i]];
            }
        } else {
            for (int i = at; i < at + count; i++) {
                if (valid[i] != 0) {
                    values.readChunks((int) indices[i], 1, into, i, false);
                }
            }
        }
    }

    /** Reads indices into a dictionary of this size, whatever their entries are. */
    public void readIndicesBelow(int size, int from, int count, Lane into, int at) {
        readStored(from, count, into, at);
        checkRange(from, count, into, at, size, "the index ", " is outside its dictionary");
    }

    /** Reads the values where they lie, in the dictionary if there is one: for bytes, their addresses and lengths. */
    public void locate(int from, int count, Lane into, int at) {
        if (dictionary == null) {
            readStored(from, count, into, at);
            return;
        }
        readIndicesBelow(dictionary.rows(), from, count, into, at);
        long[] indices = into.values();
        byte[] valid = into.valid();
        for (int i = at; i < at + count; i++) {
            if (valid[i] != 0) {
                dictionary.readStored((int) indices[i], 1, into, i);
            } else if (type.kind().isBytes()) {
                into.high()[i] = 0;
            }
        }
    }

    /** A {@link LaneReader} of the row numbers, null where the value is. */
    public void readRowNumbers(int from, int count, Lane into, int at) {
        if (dictionary != null) {
            readIndices(from, count, into, at);
        } else {
            readChunks(from, count, into, at, false);
        }
        long[] values = into.values();
        for (int i = 0; i < count; i++) {
            values[at + i] = (long) from + i;
        }
    }

    /** Reads what the chunks hold: indices for a dictionary column, and addresses and lengths for bytes. */
    public void readStored(int from, int count, Lane into, int at) {
        readChunks(from, count, into, at, true);
    }

    private void readChunks(int from, int count, Lane into, int at, boolean withValues) {
        for (int done = 0, batch = count == 0 ? 0 : batches.indexOf(from); done < count; batch++) {
            Chunk chunk = chunks.get(batch);
            int first = from + done - batches.start(batch);
            int rows = Math.min(count - done, chunk.rows() - first);
            readValidity(chunk, first, rows, into.valid(), at + done);
            if (withValues && layout.isBytes()) {
                bytes.locate(chunk, first, rows, into, at + done);
            } else if (withValues) {
                FixedValues.read(layout, chunk.address(1), first, rows, into, at + done);
            }
            done += rows;
        }
    }

    private void readValidity(Chunk chunk, int from, int count, byte[] valid, int at) {
        if (delegatesNulls && Layout.storage(field) instanceof ArrowType.RunEndEncoded) {
            Runs.readValidity(field, chunk, from, count, valid, at);
        } else if (delegatesNulls) {
            for (int i = 0; i < count; i++) {
                valid[at + i] = (byte) (Nested.isValid(field, chunk, from + i) ? 1 : 0);
            }
        } else if (chunk.nulls() == 0 || chunk.nulls() == chunk.rows()) {
            Arrays.fill(valid, at, at + count, (byte) (chunk.nulls() == 0 ? 1 : 0));
        } else {
            Bitmaps.spread(chunk.address(0), from, count, valid, at);
        }
    }

    private void checkRange(int from, int count, Lane lane, int at, long limit, String subject, String complaint) {
        long[] values = lane.values();
        byte[] valid = lane.valid();
        for (int i = at; i < at + count; i++) {
            if ((values[i] < 0 || values[i] >= limit) && valid[i] != 0) {
                throw new RowFailure(
                        field.getName(), (long) from + i - at, false, subject + values[i] + complaint, null);
            }
        }
    }

    /** Reads rows of a dictionary. An error's row is that of the entry, which no caller may renumber. */
    public void readEntries(int from, int count, Lane into) {
        try {
            read(from, count, into, 0);
        } catch (RowFailure e) {
            throw e.toDataException();
        }
    }

    /** About the heap that {@link #entries} takes. */
    private long laneBytes() {
        long total = (2L * Long.BYTES + 1) * rows();
        for (int i = 0; layout.isBytes() && i < chunks.size(); i++) {
            total += chunks.get(i).size();
        }
        return total;
    }

    private Lane entries() {
        Lane lane = entries;
        if (lane == null) {
            lane = Lane.withRoomFor(rows() + 1);
            readEntries(0, rows(), lane);
            lane.high(); // Made now, since workers share the lane.
            entries = lane;
        }
        return lane;
    }

    private void decode(Lane source, int count, Lane lane, int at) {
        long[] values = lane.values();
        byte[] valid = lane.valid();
        for (int i = at; i < at + count; i++) {
            int index = (int) values[i] & -valid[i];
            long value = source.values()[index];
            if (type.kind().isBytes()) {
                value = valid[i] == 0 ? 0 : lane.append(source.bytes(), Lane.spanStart(value), Lane.spanLength(value));
            } else if (type.kind() == Kind.DECIMAL) {
                lane.high()[i] = source.high()[index];
            }
            values[i] = value;
        }
    }

    /** One batch as a vector of the caller's, on the same memory. */
    public FieldVector share(int batch, Field as, BufferAllocator allocator) {
        FieldVector vector = as.createVector(allocator);
        try {
            chunks.get(batch).loadInto(vector);
            return vector;
        } catch (RuntimeException | Error failure) {
            vector.close();
            throw failure;
        }
    }

    /** Adds an owner, who must close this too. */
    public Column retain() {
        owners.incrementAndGet();
        return this;
    }

    @Override
    public void close() {
        if (owners.decrementAndGet() == 0) {
            chunks.forEach(Chunk::release);
            if (dictionary != null) {
                dictionary.close();
            }
        }
    }
}
