package dev.mullion.engine.stream;

import dev.mullion.engine.runtime.RowFailure;

/** Ends a transaction that has found rows that came too late. It never leaves the stream. */
final class LateRows extends RuntimeException {
    private static final long serialVersionUID = 1;

    static final String REASON = "the row is late: ";
    static final String ADVICE = "; allow a lateness, or set late rows aside";

    private final long[] ids;
    private final RowFailure first;

    /** @param first about the row 0 of these */
    LateRows(long[] ids, RowFailure first) {
        super(null, null, false, false);
        this.ids = ids;
        this.first = first;
    }

    static RowFailure failure(String column, String value, String why) {
        return new RowFailure(column, 0, false, REASON + value + " " + why + ADVICE, null);
    }

    long[] ids() {
        return ids;
    }

    RowFailure first() {
        return first;
    }
}
