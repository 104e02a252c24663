package dev.mullion.io.csv;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of a CSV file as strings, for the few that are looked at one by one.
 *
 * @param cells null for an empty field, unless it was quoted
 */
record Row(long line, List<@Nullable String> cells) {
    /** A cell without the space around it, and empty for none. */
    String stripped(int column) {
        String cell = column < cells.size() ? cells.get(column) : null;
        return cell == null ? "" : cell.strip();
    }

    /** Later than its first if a cell has line breaks. */
    long lastLine() {
        long last = line;
        for (String cell : cells) {
            last += cell == null ? 0 : (cell + '"').lines().count() - 1;
        }
        return last;
    }
}
