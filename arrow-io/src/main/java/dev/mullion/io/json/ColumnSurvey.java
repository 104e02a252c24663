package dev.mullion.io.json;

import java.io.IOException;
import java.util.stream.Stream;

/** What the first pass learns of the values under one key, or of the items of the arrays under it. */
sealed interface ColumnSurvey permits KnownColumn, InferredColumn, DeclaredColumn {
    /** Takes the value at the cursor, and moves to its end. */
    void add(RowCursor cursor) throws IOException;

    Column column(String name);

    /** The reasons not to trust the column's type. */
    Stream<Doubt> doubts();

    Stream<String> lossWarnings();
}
