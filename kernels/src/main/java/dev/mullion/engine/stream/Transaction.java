package dev.mullion.engine.stream;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.RowOrigins;
import dev.mullion.model.DataException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call of a stream. Its work only reads the state, and notes here what should change. Unless that is committed,
 * nothing does, which is all there is to a peek and to a push that fails.
 */
final class Transaction implements AutoCloseable {
    /** Which partitions get no more rows. */
    enum Ending {
        NONE,
        /** Those that this call has rows for. */
        TOUCHED,
        ALL
    }

    private final Context context;
    private final long firstId;
    private final @Nullable RowOrigins origins;
    private final List<Runnable> changes = new ArrayList<>();
    private final List<Column> owned = new ArrayList<>();
    private long growth;

    /** @param firstId the number in the stream of this call's first row */
    Transaction(Context context, long firstId, @Nullable RowOrigins origins) {
        this.context = context;
        this.firstId = firstId;
        this.origins = origins;
    }

    Context context() {
        return context;
    }

    /** Whether a row came with this call. */
    boolean isNew(long id) {
        return id >= firstId;
    }

    Column own(Column column) {
        owned.add(column);
        return column;
    }

    /** @param bytes by how much the state will grow */
    void onCommit(long bytes, Runnable change) {
        growth += bytes;
        changes.add(change);
    }

    long growth() {
        return growth;
    }

    void commit() {
        changes.forEach(Runnable::run);
    }

    /** The error for a failed row among rows with these numbers. */
    DataException explain(RowFailure failure, long[] ids) {
        long id = ids[(int) failure.row()];
        if (!isNew(id)) {
            return failure.at(", row " + (id + 1) + " of the stream, which came earlier");
        }
        RowFailure inCall = failure.inInput(row -> id - firstId);
        return origins == null ? inCall.toDataException() : inCall.toDataException(origins);
    }

    @Override
    public void close() {
        owned.forEach(Column::close);
    }
}
