package dev.mullion.engine.column.dictionary;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.take.Gather;
import dev.mullion.engine.runtime.Context;
import java.util.ArrayList;
import java.util.List;

/**
 * A column that is appended to. Each chunk is kept more than twice as long as the next, so there are O(log n) of them
 * and a value is copied O(log n) times.
 */
public final class GrowingColumn implements AutoCloseable {
    private final Context context;
    private Column all;

    /** Starts with a column, which it retains. */
    public GrowingColumn(Column first, Context context) {
        this.context = context;
        all = first.retain();
    }

    /** All rows, valid until the next change. */
    public Column column() {
        return all;
    }

    public void append(Column more) {
        List<Chunk> chunks = new ArrayList<>(all.chunks());
        chunks.addAll(more.chunks());
        replace(chunks);
        int from = chunks.size() - 1;
        while (from > 0
                && chunks.get(from - 1).rows() / 2 <= all.rows() - all.batches().start(from)) {
            from--;
        }
        join(from);
    }

    /** Makes it one chunk. */
    public void compact() {
        join(0);
    }

    private void join(int from) {
        if (from < all.chunks().size() - 1) {
            int first = all.batches().start(from);
            try (Column tail = Gather.range(List.of(all), first, Batches.of(all.rows() - first), context)
                    .get(0)) {
                List<Chunk> chunks = new ArrayList<>(all.chunks().subList(0, from));
                chunks.addAll(tail.chunks());
                replace(chunks);
            }
        }
    }

    private void replace(List<Chunk> chunks) {
        try (Column before = all) {
            all = Column.of(before.field(), chunks);
        }
    }

    @Override
    public void close() {
        all.close();
    }
}
