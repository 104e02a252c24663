package dev.mullion.io.json;

import dev.mullion.model.DataException;

/** Why a column can be neither given a type nor trusted as text, and the value that shows it. */
record Doubt(KeyPath path, Place place, String reason) {
    DataException refusal() {
        return path.refusal(place, reason);
    }
}
