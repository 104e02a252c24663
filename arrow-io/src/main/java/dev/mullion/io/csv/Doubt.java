package dev.mullion.io.csv;

import dev.mullion.model.DataException;

/** Why a column can be neither given a type nor trusted as text, and the cell that shows it. */
record Doubt(long line, String value, String reason) {
    DataException refusal(String file, String column) {
        return Refusals.at(
                file,
                line,
                "column " + Refusals.quote(column) + ": " + Refusals.quote(value) + " " + reason
                        + ", or keep the column as text with " + Refusals.typesFlag(column, "text"));
    }
}
