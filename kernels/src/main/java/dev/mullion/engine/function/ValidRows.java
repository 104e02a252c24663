package dev.mullion.engine.function;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Tile;

/**
 * The rows of a tile that have a value.
 *
 * @param rows those rows, in order
 * @param before for each row, and for the end of the tile, how many of them come before it
 */
public record ValidRows(int[] rows, int[] before) {
    public static ValidRows of(Lane lane, Tile tile) {
        int count = tile.rows();
        int[] rows = tile.scratch().ints(count);
        int[] before = tile.scratch().ints(count + 1L);
        byte[] valid = lane.valid();
        int found = 0;
        for (int i = 0; i < count; i++) {
            before[i] = found;
            rows[found] = i;
            found += valid[i];
        }
        before[count] = found;
        return new ValidRows(rows, before);
    }
}
