package dev.mullion.io.csv;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of a CSV file.
 *
 * @param cells null for an empty field, unless it was quoted
 */
record Row(long line, List<@Nullable String> cells) {
    boolean isBlank() {
        return cells.stream().allMatch(cell -> cell == null || (!cell.isEmpty() && cell.isBlank()));
    }

    boolean isPadded(int column) {
        String cell = column < cells.size() ? cells.get(column) : null;
        return cell != null && cell.strip().length() < cell.length();
    }

    /** A cell without the space around it, and empty for none. */
    String stripped(int column) {
        String cell = column < cells.size() ? cells.get(column) : null;
        return cell == null ? "" : cell.strip();
    }
}
