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
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** The values of every version that one dictionary of a stream has had, each once and in the order of their arrival. */
public final class UnifiedDictionary implements AutoCloseable {
    private final Field field;
    private final Context context;
    private final List<Column> pieces = new ArrayList<>();

    /** Filled when the second version arrives. */
    private final Map<Object, Integer> indexOfValue = new HashMap<>();

    private int count;
    private @Nullable Column latest;

    /** The index here of each entry of the latest version; absent if they are the same. */
    private int @Nullable [] translation;

    public UnifiedDictionary(Field field, Context context) {
        this.field = field;
        this.context = context;
    }

    /** Notes the version that the next indices refer to. Readers change it in place, so only its bytes can tell. */
    public void adopt(Chunk version, Field user) {
        if (latest != null && latest.chunks().get(0).hasSameBytes(version)) {
            return;
        }
        try (Assembly assembly = new Assembly(context);
                Column copy = Column.of(field, version.copy(assembly), null)) {
            if (latest == null) {
                pieces.add(copy.retain());
                count = copy.rows();
            } else {
                merge(copy, user);
                latest.close();
            }
            latest = copy.retain();
        }
    }

    private void merge(Column version, Field user) {
        if (indexOfValue.isEmpty()) {
            compact();
            List<Object> first = keys(values());
            IntStream.range(0, first.size()).forEach(index -> indexOfValue.putIfAbsent(first.get(index), index));
        }
        List<Object> keys = keys(version);
        int[] indices = new int[keys.size()];
        int known = count;
        try (Block added = context.memory().longs(indices.length)) {
            for (int i = 0; i < indices.length; i++) {
                indices[i] = indexOfValue.computeIfAbsent(keys.get(i), key -> count);
                if (indices[i] == count) {
                    added.setLong(count++ - known, i);
                }
            }
            pieces.add(Take.of(version, added, Batches.of(count - known), context));
        }
        check(indices, user);
        translation = IntStream.range(0, indices.length).allMatch(i -> indices[i] == i) ? null : indices;
    }

    private void check(int[] indices, Field user) {
        ArrowType.Int indexType = user.getDictionary().getIndexType();
        String place = "column \"" + user.getName() + "\"";
        if (32 - Integer.numberOfLeadingZeros(Math.max(0, count - 1))
                > indexType.getBitWidth() - (indexType.getIsSigned() ? 1 : 0)) {
            throw new DataException(
                    "its dictionaries hold " + count + " different values, too many for " + ValueType.of(indexType)
                            + " indices; write it with int32 indices",
                    place,
                    null);
        }
        if (user.getDictionary().isOrdered()
                && IntStream.range(1, indices.length).anyMatch(i -> indices[i] < indices[i - 1])) {
            throw new DataException(
                    "its dictionary is ordered, and a later batch replaces it by one in another order; write it with one dictionary",
                    place,
                    null);
        }
    }

    /** Objects that are equal where the entries are. Those that lanes do not hold are equal to none. */
    private static List<Object> keys(Column entries) {
        Lane lane = Lane.withRoomFor(entries.rows());
        entries.read(0, entries.rows(), lane, 0);
        Kind kind = entries.type().kind();
        return IntStream.range(0, entries.rows())
                .<Object>mapToObj(row -> {
                    long value = lane.values()[row];
                    if (lane.valid()[row] == 0 || kind == Kind.OPAQUE) {
                        return lane.valid()[row] == 0 ? Kind.NULL : new Object();
                    }
                    int start = Lane.spanStart(value);
                    return kind.isBytes()
                            ? ByteBuffer.wrap(Arrays.copyOfRange(lane.bytes(), start, start + Lane.spanLength(value)))
                            : List.of(value, kind == Kind.DECIMAL ? lane.high()[row] : 0);
                })
                .toList();
    }

    /** Indices into the latest version, as indices into the whole. */
    public Chunk translate(Field user, Chunk indices, Assembly assembly) {
        int[] table = translation;
        if (table == null) {
            return indices;
        }
        Layout layout = Layout.of(user.getType());
        Block translated = assembly.bytes((long) layout.width * indices.rows());
        try (Column column = Column.of(user, indices, latest)) {
            assembly.forRanges(indices.rows(), (from, to, scratch) -> {
                Lane lane = Lane.borrow(scratch, to - from);
                column.readIndices(from, to - from, lane, 0);
                column.readStored(from, to - from, lane, 0);
                for (int i = 0; i < to - from; i++) {
                    lane.values()[i] = lane.valid()[i] == 0 ? 0 : table[(int) lane.values()[i]];
                }
                FixedValues.write(layout, lane, to - from, translated, from);
            });
        }
        return new Chunk(
                indices.rows(), indices.nulls(), List.of(indices.buffers().get(0), translated.whole()), List.of());
    }

    /** Joins the pieces into one. */
    public void compact() {
        if (pieces.size() > 1) {
            List<Chunk> chunks =
                    pieces.stream().map(piece -> piece.chunks().get(0)).toList();
            try (Column all = new Column(
                    field,
                    chunks,
                    Batches.of(chunks.stream().mapToInt(Chunk::rows).toArray()),
                    null)) {
                Column joined = Take.whole(all, Batches.of(count), context);
                pieces.forEach(Column::close);
                pieces.clear();
                pieces.add(joined);
            }
        }
    }

    /** All values, after {@link #compact}. */
    public Column values() {
        return pieces.get(0);
    }

    @Override
    public void close() {
        pieces.forEach(Column::close);
        if (latest != null) {
            latest.close();
        }
    }
}
