package dev.mullion.io.csv;

import dev.mullion.model.DataException;
import org.jspecify.annotations.Nullable;

/** Why a column can be neither given a type nor trusted as text, and the cell that shows it. */
record Doubt(long line, String value, String reason) {
    static @Nullable Doubt earlier(@Nullable Doubt one, @Nullable Doubt other) {
        return one == null || (other != null && other.line < one.line) ? other : one;
    }

    DataException refusal(String file, String column) {
        return Refusals.at(
                file,
                line,
                "column " + Refusals.quote(column) + ": " + Refusals.quote(value) + " " + reason
                        + ", or keep the column as text with " + Refusals.typesFlag(column, "text"));
    }
}
