package dev.mullion.engine.column.dictionary;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.layout.FixedValues;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.take.Take;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.DataException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * The values of every version that one dictionary of a stream has had, each once and in the order of their arrival.
 *
 * <p>Readers change a dictionary in place, so only its contents can tell a new version. Yet a batch must not cost as
 * much as its dictionary. So while a large one stays in the same memory, only the entries that the batch uses are
 * compared.
 */
public final class UnifiedDictionary implements AutoCloseable {
    /** About how many bytes can be compared in bulk in the time that one entry takes alone. */
    private static final int BYTES_PER_LOOKUP = 256;

    private final Field field;
    private final Kind kind;
    private final Context context;
    private final GrowingColumn values;
    private final Lane sought = new Lane();
    private final Lane candidate = new Lane();

    /** Made when the second version arrives. */
    private @Nullable EntryIndex index;

    /** A copy of the latest version, unless that has grown since it was read whole. */
    private @Nullable Column latest;

    private int latestRows;

    /** Where the reader keeps the latest version. They are only compared, and not retained. */
    private List<ReferenceManager> allocations;

    /** The index here of each entry of the latest version; absent if they are the same. */
    private int @Nullable [] translation;

    /** @param known values that are shared, and not copied, if they are those of the first version */
    public UnifiedDictionary(Field field, Chunk first, @Nullable Column known, Context context) {
        this.field = field;
        this.context = context;
        kind = ValueType.of(field, null).kind();
        Column own = known != null && known.chunks().get(0).hasSameBytes(first) ? known.retain() : copy(first);
        latest = own;
        latestRows = first.rows();
        allocations = allocationsOf(first);
        values = new GrowingColumn(own, context);
    }

    /** Notes the version that a batch's indices refer to. */
    public void adopt(Chunk version, Field user, Chunk indices) {
        List<ReferenceManager> current = allocationsOf(version);
        boolean hasGrown = version.rows() > latestRows;
        boolean isLarge = version.size() > BYTES_PER_LOOKUP * (indices.rows() + 16L);
        if (kind != Kind.OPAQUE
                && (hasGrown || (isLarge && version.rows() == latestRows))
                && current.equals(allocations)
                && keepsUsedEntries(version, user, indices)) {
            if (hasGrown) {
                merge(version, latestRows, user);
                dropLatest();
            }
        } else if (latest == null || !latest.chunks().get(0).hasSameBytes(version)) {
            merge(version, 0, user);
            dropLatest();
            latest = copy(version);
        }
        allocations = current;
    }

    private static List<ReferenceManager> allocationsOf(Chunk chunk) {
        List<ReferenceManager> found = new ArrayList<>();
        chunk.forEachBuffer(buffer -> found.add(buffer.getReferenceManager()));
        return found;
    }

    private Column copy(Chunk version) {
        try (Assembly assembly = new Assembly(context)) {
            return Column.of(field, version.copy(assembly), null);
        }
    }

    private void dropLatest() {
        if (latest != null) {
            latest.close();
            latest = null;
        }
    }

    /** Whether each known entry that the indices name still has its value. */
    private boolean keepsUsedEntries(Chunk version, Field user, Chunk indices) {
        try (Column entries = Column.of(field, version, null);
                Column column = Column.of(user, indices, null)) {
            Lane used = Lane.withRoomFor(1);
            for (int row = 0; row < indices.rows(); row++) {
                column.readStored(row, 1, used, 0);
                long entry = used.values()[0];
                if (used.valid()[0] != 0 && entry >= 0 && entry < latestRows) {
                    read(entries, (int) entry, sought);
                    if (!holdsSought(values.column(), translated((int) entry))) {
                        return false;
                    }
                }
            }
            return true;
        }
    }

    private int translated(int entry) {
        return translation == null ? entry : translation[entry];
    }

    private static void read(Column entries, int entry, Lane into) {
        entries.readEntries(entry, 1, into.reset(1));
    }

    private boolean holdsSought(Column entries, int entry) {
        read(entries, entry, candidate);
        return EntryIndex.areEqual(kind, sought, candidate);
    }

    /** Finds or adds the entries of a version from {@code from} on. Those before keep their translation. */
    private void merge(Chunk version, int from, Field user) {
        Column known = values.column();
        EntryIndex table = index == null ? indexOf(known) : index;
        index = table;
        int[] found = new int[version.rows() - from];
        int added = 0;
        try (Column entries = Column.of(field, version, null);
                Block fresh = context.memory().longs(found.length)) {
            for (int i = 0; i < found.length; i++) {
                int next = known.rows() + added;
                read(entries, from + i, sought);
                found[i] = isComparable()
                        ? table.putIfAbsent(
                                EntryIndex.hash(kind, sought),
                                other -> other < known.rows()
                                        ? holdsSought(known, other)
                                        : holdsSought(entries, (int) fresh.getLong(other - known.rows())),
                                next)
                        : next;
                if (found[i] == next) {
                    fresh.setLong(added++, from + i);
                }
            }
            if (added > 0) {
                try (Column more = Take.of(entries, fresh, Batches.of(added), context)) {
                    values.append(more);
                }
            }
        }
        setTranslation(from, found);
        check(from, user);
    }

    /** A value that lanes do not hold is taken to equal no other. */
    private boolean isComparable() {
        return kind != Kind.OPAQUE || sought.valid()[0] == 0;
    }

    private EntryIndex indexOf(Column entries) {
        EntryIndex table = new EntryIndex();
        for (int entry = 0; entry < entries.rows(); entry++) {
            read(entries, entry, sought);
            if (isComparable()) {
                table.putIfAbsent(EntryIndex.hash(kind, sought), other -> holdsSought(entries, other), entry);
            }
        }
        return table;
    }

    private void setTranslation(int from, int[] found) {
        latestRows = from + found.length;
        int[] table = from == 0 ? null : translation;
        if (table == null && IntStream.range(0, found.length).anyMatch(i -> found[i] != from + i)) {
            table = IntStream.range(0, latestRows).toArray();
        }
        if (table != null) {
            table = table.length < latestRows ? Arrays.copyOf(table, Math.max(latestRows, 2 * table.length)) : table;
            System.arraycopy(found, 0, table, from, found.length);
        }
        translation = table;
    }

    private void check(int from, Field user) {
        ArrowType.Int indexType = user.getDictionary().getIndexType();
        String place = "column \"" + user.getName() + "\"";
        int count = values.column().rows();
        if (32 - Integer.numberOfLeadingZeros(Math.max(0, count - 1))
                > indexType.getBitWidth() - (indexType.getIsSigned() ? 1 : 0)) {
            throw new DataException(
                    "its dictionaries hold " + count + " different values, too many for " + ValueType.of(indexType)
                            + " indices; write it with int32 indices",
                    place,
                    null);
        }
        if (user.getDictionary().isOrdered()
                && IntStream.range(Math.max(1, from), latestRows).anyMatch(i -> translated(i) < translated(i - 1))) {
            throw new DataException(
                    "its dictionary is ordered, and a later batch replaces it by one in another order; write it with one dictionary",
                    place,
                    null);
        }
    }

    /** Indices into the latest version, as indices into the whole. */
    public Chunk translate(Field user, Chunk indices, Assembly assembly) {
        int[] table = translation;
        if (table == null) {
            return indices;
        }
        Layout layout = Layout.of(user.getType());
        Block translated = assembly.bytes((long) layout.width * indices.rows());
        try (Column column = Column.of(user, indices, null)) {
            assembly.forRanges(indices.rows(), (from, to, scratch) -> {
                Lane lane = Lane.borrow(scratch, to - from);
                column.readIndicesBelow(latestRows, from, to - from, lane, 0);
                for (int i = 0; i < to - from; i++) {
                    lane.values()[i] = lane.valid()[i] == 0 ? 0 : table[(int) lane.values()[i]];
                }
                FixedValues.write(layout, lane, 0, to - from, translated, from);
            });
        }
        return new Chunk(
                indices.rows(), indices.nulls(), List.of(indices.buffers().get(0), translated.whole()), List.of());
    }

    /** All values as one chunk, which stays this dictionary's. */
    public Column values() {
        values.compact();
        return values.column();
    }

    @Override
    public void close() {
        values.close();
        dropLatest();
    }
}
