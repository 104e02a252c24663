package dev.mullion.engine.order;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.dictionary.DistinctValues;
import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.lane.LaneReader;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;

/** Turns key columns into {@link NormalizedKey}s, which may be read until this is closed. */
public final class KeyEncoder implements AutoCloseable {
    private final Context context;
    private final List<DistinctValues> held = new ArrayList<>();

    public KeyEncoder(Context context) {
        this.context = context;
    }

    /** Whether values of this type compare by {@link #ranks}, and not as their lane values do. */
    public static boolean isRanked(ValueType type) {
        return type.kind().isBytes()
                || (type.dictionary() != null && type.dictionary().isOrdered());
    }

    /** Words that are equal where the values are. Their order has no meaning. */
    public List<NormalizedKey> partitionWords(Column column) {
        if (isNumberedByRow(column)) {
            Block ids = distinct(column).ids();
            return List.of(new NarrowKey((from, count, into) -> ids.read(from, into, 0, count)));
        }
        return column.holdsInts() ? List.of(new NarrowKey(column::readInts)) : sortWords(column, false, false);
    }

    public List<NormalizedKey> sortWords(Column column, boolean descending, boolean nullsFirst) {
        boolean ranked = isRanked(column.type());
        Kind kind = ranked ? Kind.INTEGER : column.type().kind();
        LaneReader values = ranked ? ranks(column) : column::read;
        if (kind == Kind.NULL) {
            return List.of();
        }
        LaneReader low = (from, count, into, at) -> {
            values.read(from, count, into, 0);
            SortCode.encode(kind, descending, into.values(), count, into.values());
        };
        LaneReader high = (from, count, into, at) -> {
            values.read(from, count, into, 0);
            SortCode.encode(Kind.INTEGER, descending, into.high(), count, into.values());
        };
        List<NormalizedKey> words = new ArrayList<>(placeNulls(kind == Kind.DECIMAL ? high : low, column, nullsFirst));
        if (kind == Kind.DECIMAL) {
            words.add(withNullsAs(0, low));
        }
        return words;
    }

    /**
     * Gives nulls the word just outside those of the values, which keeps the range tight, or else a word of their own.
     */
    private List<NormalizedKey> placeNulls(LaneReader codes, Column column, boolean nullsFirst) {
        if (!column.mayHaveNulls()) {
            return List.of(
                    (from, count, into, scratch) -> codes.read(from, count, Lane.over(into, scratch.bytes(count)), 0));
        }
        Extent extent = Extent.find(column.rows(), context, (from, count, scratch) -> {
            Lane lane = Lane.borrow(scratch, count);
            codes.read(from, count, lane, 0);
            return extentOfValues(lane, count);
        });
        if (nullsFirst ? extent.min() != Long.MIN_VALUE : extent.max() != Long.MAX_VALUE) {
            return List.of(withNullsAs(nullsFirst ? extent.min() - 1 : extent.max() + 1, codes));
        }
        NormalizedKey isLate = (from, count, into, scratch) -> {
            byte[] valid = scratch.bytes(count);
            codes.read(from, count, Lane.over(into, valid), 0);
            for (int i = 0; i < count; i++) {
                into[i] = nullsFirst ? valid[i] : 1 - valid[i];
            }
        };
        return List.of(isLate, withNullsAs(0, codes));
    }

    private static Extent extentOfValues(Lane lane, int count) {
        int firstValid = Bytes.indexOf(lane.valid(), 0, count, (byte) 1);
        if (firstValid == count) {
            return Extent.NONE;
        }
        lane.fillNulls(0, count, lane.values()[firstValid]);
        return Extent.of(lane.values(), count);
    }

    private static NormalizedKey withNullsAs(long nullWord, LaneReader codes) {
        return (from, count, into, scratch) -> {
            Lane lane = Lane.over(into, scratch.bytes(count));
            codes.read(from, count, lane, 0);
            lane.fillNulls(0, count, nullWord);
        };
    }

    /** Reads a column of a type that {@link #isRanked} as integers in the order of its values. */
    public LaneReader ranks(Column column) {
        if (isNumberedByRow(column)) {
            DistinctValues distinct = distinct(column);
            Block ids = distinct.ids();
            int[] ranks = TextRanks.of(distinct, context);
            return (from, count, into, at) -> {
                long[] values = into.values();
                byte[] valid = into.valid();
                for (int i = 0; i < count; i++) {
                    int id = ids.getInt(from + i);
                    values[at + i] = id < 0 ? 0 : ranks[id];
                    valid[at + i] = (byte) (~id >>> 31);
                }
            };
        }
        Column dictionary = Objects.requireNonNull(column.dictionary());
        if (Objects.requireNonNull(column.type().dictionary()).isOrdered() || dictionary.rows() == 0) {
            return column::readIndices;
        }
        Lane entries = Lane.withRoomFor(dictionary.rows());
        ranks(dictionary).read(0, dictionary.rows(), entries, 0);
        long[] ranks = entries.values();
        return (from, count, into, at) -> {
            column.readIndices(from, count, into, at);
            long[] values = into.values();
            byte[] valid = into.valid();
            for (int i = at; i < at + count; i++) {
                values[i] = ranks[(int) values[i] & -valid[i]];
            }
        };
    }

    /** Text is numbered through its dictionary only where that has no more entries than the column has rows. */
    private static boolean isNumberedByRow(Column column) {
        DictionaryEncoding encoding = column.type().dictionary();
        return column.type().kind().isBytes()
                && (encoding == null || (!encoding.isOrdered() && column.hasFewerRowsThanEntries()));
    }

    private DistinctValues distinct(Column column) {
        DistinctValues distinct = DistinctValues.of(column, context);
        held.add(distinct);
        return distinct;
    }

    @Override
    public void close() {
        held.forEach(DistinctValues::close);
        held.clear();
    }
}
