package dev.mullion.engine.column.take;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.lane.LaneReader;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.layout.Nested;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Context;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Reads inside the rows of a list column of any layout. */
public final class ListColumn implements AutoCloseable {
    private final Column lists;
    private final Column elements;

    /** Computes one row from the elements of its list, which are the first {@code size} rows of a lane. */
    @FunctionalInterface
    public interface Reducer {
        void reduce(Lane elements, int size, Lane out, int row);
    }

    /** The same, with a lane that has another value for each row. */
    @FunctionalInterface
    public interface PairReducer {
        void reduce(Lane elements, int size, Lane others, Lane out, int row);
    }

    public ListColumn(Column lists) {
        List<Chunk> children =
                lists.chunks().stream().map(chunk -> chunk.children().get(0)).toList();
        Batches sizes = Batches.of(children.stream().mapToInt(Chunk::rows).toArray());
        this.lists = lists;
        this.elements = new Column(lists.field().getChildren().get(0), children, sizes, null);
    }

    public static boolean isList(ValueType type) {
        return switch (type.arrow().getTypeID()) {
            case List, LargeList, ListView, LargeListView, FixedSizeList -> type.dictionary() == null;
            default -> false;
        };
    }

    /** Each list's element at an index from 0; null if the list is null or too short. */
    public Column element(long index, Context context) {
        LaneReader rowNumbers = (from, count, into, at) -> {
            readSpans(from, count, into, at);
            for (int i = at; i < at + count; i++) {
                long span = into.values()[i];
                into.valid()[i] &= (byte) (index >= 0 && index < Lane.spanLength(span) ? 1 : 0);
                into.values()[i] = Lane.spanStart(span) + index;
            }
        };
        return Reshape.take(elements, rowNumbers, lists.batches(), context);
    }

    /** One value for each list; null for a null one. */
    public Column reduce(ValueType type, Reducer reducer, Context context) {
        return reduce(elements, type, reducer, context);
    }

    /** The elements of all lists, until this is closed. */
    public Column elements() {
        return elements;
    }

    /** Reduces values that stand for the {@link #elements}, one for each. */
    public Column reduce(Column values, ValueType type, Reducer reducer, Context context) {
        return reduce(
                values,
                type,
                null,
                (inside, size, others, out, row) -> reducer.reduce(inside, size, out, row),
                context);
    }

    /** One value for each list and the same row of another column. */
    public Column reduce(ValueType type, @Nullable Column other, PairReducer reducer, Context context) {
        return reduce(elements, type, other, reducer, context);
    }

    private Column reduce(Column values, ValueType type, @Nullable Column other, PairReducer reducer, Context context) {
        try (ColumnWriter writer = new ColumnWriter(type, lists.batches(), context)) {
            context.workers().forRanges(lists.rows(), context.sizes().tile(), (from, to, scratch) -> {
                Lane out = Lane.withRoomFor(to - from);
                Lane inside = new Lane();
                Lane others = new Lane();
                if (other != null) {
                    other.read(from, to - from, others.reset(to - from), 0);
                }
                readSpans(from, to - from, out, 0);
                for (int row = 0; row < to - from; row++) {
                    if (out.valid()[row] != 0) {
                        int size = Lane.spanLength(out.values()[row]);
                        values.read(Lane.spanStart(out.values()[row]), size, inside.reset(size), 0);
                        reducer.reduce(inside, size, others, out, row);
                    }
                }
                writer.write(from, to - from, out, 0);
            });
            return writer.finish();
        }
    }

    /** A {@link LaneReader} of where each list lies among the elements. */
    private void readSpans(int from, int count, Lane into, int at) {
        lists.readRowNumbers(from, count, into, at);
        ArrowType type = lists.type().arrow();
        for (int i = 0; i < count; i++) {
            int batch = lists.batches().indexOf(from + i);
            long span = into.valid()[at + i] == 0
                    ? 0
                    : span(
                            type,
                            lists.chunks().get(batch),
                            from + i - lists.batches().start(batch));
            into.values()[at + i] = span + Lane.span(elements.batches().start(batch), 0);
        }
    }

    private static long span(ArrowType type, Chunk chunk, int row) {
        if (type instanceof ArrowType.FixedSizeList fixed) {
            return Lane.span(row * fixed.getListSize(), fixed.getListSize());
        }
        int width = type instanceof ArrowType.LargeList || type instanceof ArrowType.LargeListView
                ? Long.BYTES
                : Integer.BYTES;
        long start = Nested.integerAt(chunk.address(1), width, row);
        long size = type instanceof ArrowType.ListView || type instanceof ArrowType.LargeListView
                ? Nested.integerAt(chunk.address(2), width, row)
                : Nested.integerAt(chunk.address(1), width, row + 1L) - start;
        return Lane.span((int) start, (int) size);
    }

    @Override
    public void close() {
        elements.close();
    }
}
