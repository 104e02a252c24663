package dev.mullion.engine.runtime;

import dev.mullion.model.DataException;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A value that one row cannot have. The row is counted in the table at hand, so code that works on a piece of a larger
 * one renumbers it on the way out. Callers never see this: each entry point turns it into a {@link DataException}.
 */
public final class RowFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String column;
    private final long row;
    private final boolean afterSelection;
    private final String reason;
    private final @Nullable String code;

    /**
     * @param row counted from 0
     * @param afterSelection whether rows were dropped or moved before, so that the number is not that of an input row
     */
    public RowFailure(String column, long row, boolean afterSelection, String reason, @Nullable String code) {
        super(reason);
        this.column = column;
        this.row = row;
        this.afterSelection = afterSelection;
        this.reason = reason;
        this.code = code;
    }

    /** The same failure in a larger table.
     *
     * @param rowInWhole from a row of the piece, both counted from 0 */
    public RowFailure renumbered(LongUnaryOperator rowInWhole) {
        return new RowFailure(column, rowInWhole.applyAsLong(row), afterSelection, reason, code);
    }

    public long row() {
        return row;
    }

    public RowFailure afterSelection() {
        return new RowFailure(column, row, true, reason, code);
    }

    /** The same failure at the row of the input that the failed row came from, whatever was dropped or moved. */
    public RowFailure inInput(LongUnaryOperator inputRow) {
        return new RowFailure(column, inputRow.applyAsLong(row), false, reason, code);
    }

    public DataException toDataException() {
        return at(", row " + (row + 1) + (afterSelection ? " after filtering or sorting" : ""));
    }

    /** For a table whose rows the user knows by their origins. */
    public DataException toDataException(RowOrigins origins) {
        if (afterSelection) {
            return toDataException();
        }
        RowOrigins.Origin origin = origins.originOf(row);
        String place = "column \"" + column + "\", row " + (origin.row() + 1);
        return new DataException(reason, origin.file() == null ? place : origin.file() + ", " + place, code);
    }

    /** For rows whose place in the caller's table is unknown, where a number would lead to the wrong row. */
    public DataException withoutRow() {
        return at("");
    }

    /** The error whose place is the column's name and then these words. */
    public DataException at(String whereInColumn) {
        return new DataException(reason, "column \"" + column + "\"" + whereInColumn, code);
    }
}
