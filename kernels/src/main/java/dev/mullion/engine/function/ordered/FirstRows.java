package dev.mullion.engine.function.ordered;

import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.holistic.BitTree;

/** A changing set of a tile's rows, in which the first with any value is found in O(log n). */
public final class FirstRows {
    private final SortedRows byValue;
    private final BitTree members;

    public FirstRows(SortedRows byValue, Tile tile) {
        this.byValue = byValue;
        members = new BitTree(tile.rows() + 1, tile.scratch());
    }

    public void change(int row, boolean enters) {
        members.set(byValue.places()[row], enters);
    }

    /** The first member with this row's value, or {@link Picks#NONE}. */
    public int firstLike(int row) {
        int start = byValue.firstTies()[row];
        int place = members.ceiling(start);
        return place >= 0 && byValue.firstTies()[byValue.rows()[place]] == start ? byValue.rows()[place] : Picks.NONE;
    }
}
