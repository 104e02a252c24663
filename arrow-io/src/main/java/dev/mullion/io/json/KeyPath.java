package dev.mullion.io.json;

import dev.mullion.model.DataException;

/**
 * The way from a row to some of its values.
 *
 * @param within the way on from the column, such as {@code .stops[].name}
 * @param depth 1 for the column itself
 */
record KeyPath(String column, String within, int depth) {
    static KeyPath of(String column) {
        return new KeyPath(column, "", 1);
    }

    KeyPath member(String key) {
        return new KeyPath(column, within + "." + Messages.shorten(key), depth + 1);
    }

    KeyPath items() {
        return new KeyPath(column, within + "[]", depth + 1);
    }

    String label() {
        return "column " + Messages.quote(column) + (within.isEmpty() ? "" : " at " + Messages.shorten(within));
    }

    /** A refusal that reading the column as text would avoid. The reason ends in another way to do so. */
    DataException refusal(Place place, String reason) {
        return place.refusal(
                label() + ": " + reason + ", or keep the column as text with " + Messages.typesFlag(column, "text"));
    }
}
