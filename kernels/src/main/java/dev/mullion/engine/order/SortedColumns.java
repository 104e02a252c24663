package dev.mullion.engine.order;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.LaneReader;
import dev.mullion.engine.column.lane.LaneStore;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Memory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Copies of a table's columns in the order of a {@link SortIndex} that outlives its runs, so that only the first run to
 * read a column moves it. The first few are kept and none is dropped, so runs read them without a lock.
 */
public final class SortedColumns {
    private static final int MOST_COPIES = 4;

    /** A copy takes at most this share of the allocator's headroom, so that it does not crowd out a run. */
    private static final int SHARE_OF_HEADROOM = 16;

    private final SortIndex sortIndex;
    private final List<Column> columns;
    private final Memory memory;
    private final Map<Key, LaneStore> copies = new HashMap<>();

    private record Key(Column column, Object view) {}

    /** @param memory holds the copies, and frees them when it is closed */
    SortedColumns(SortIndex sortIndex, List<Column> columns, Memory memory) {
        this.sortIndex = sortIndex;
        this.columns = columns;
        this.memory = memory;
    }

    /**
     * A reader by position, unless the column is not the table's own or there is no room for it.
     *
     * @param view tells apart the ways to read one column
     * @param source opens that reading in input order, and is called only if the copy must be made
     */
    public synchronized Optional<LaneReader> of(
            Column column, Object view, Supplier<LaneReader> source, boolean wide, Context context) {
        Key key = new Key(column, view);
        if (!copies.containsKey(key) && columns.contains(column) && hasRoom(wide)) {
            copies.put(key, sort(source.get(), wide, column.mayHaveNulls(), context));
        }
        return Optional.ofNullable(copies.get(key)).map(store -> store::read);
    }

    private boolean hasRoom(boolean wide) {
        long bytes = (wide ? 2L * Long.BYTES + 1 : Long.BYTES + 1L) * sortIndex.rows();
        return copies.size() < MOST_COPIES && bytes <= memory.allocator().getHeadroom() / SHARE_OF_HEADROOM;
    }

    private LaneStore sort(LaneReader source, boolean wide, boolean nullable, Context context) {
        LaneStore sorted = LaneStore.allocate(memory, sortIndex.rows(), wide, nullable);
        try {
            sortIndex.arrange(source, wide, nullable, sorted::write, context);
            return sorted;
        } catch (RuntimeException | Error failure) {
            sorted.close();
            throw failure;
        }
    }
}
