package dev.mullion.io.json;

import dev.mullion.model.DataException;

/** Where something stands in a file. Lines and rows count from 1. */
record Place(String file, long line, long row) {
    DataException refusal(String reason) {
        return new DataException(reason, file + ", " + inFile(), null);
    }

    String warning(String text) {
        return file + ", " + inFile() + ": " + text;
    }

    /** The row is named only where rows share lines. */
    String inFile() {
        return "line " + line + (row > line ? ", row " + row : "");
    }
}
