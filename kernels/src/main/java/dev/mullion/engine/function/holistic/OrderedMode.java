package dev.mullion.engine.function.holistic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.ordered.FirstRows;
import dev.mullion.engine.function.ordered.FrameWalk;
import dev.mullion.engine.function.ordered.RowOrder;
import dev.mullion.engine.function.ordered.RowSequence;
import dev.mullion.engine.function.ordered.SortedRows;
import java.util.Arrays;
import java.util.List;

/** {@link Mode} with an order of its own, in which the first of the commonest values wins. */
record OrderedMode(FrameRule frame, RowSequence sequence, Kind kind, boolean wide, long minCount) implements Kernel {
    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        int leaves = tile.rows();
        SortedRows sorted = sequence.order().sort(tile, operands);
        SortedRows byValue =
                new RowOrder(List.of(new RowOrder.Key(0, kind, false, false))).sort(tile, operands, sorted);
        FirstRows firsts = new FirstRows(byValue, tile);
        long[] tree = tile.scratch().longs(2L * leaves + 2);
        Arrays.fill(tree, 0, 2 * leaves + 2, 0);
        int[] picks = tile.scratch().ints(leaves);
        sequence.walk(tile.frames(frame, operands), tile, operands, sorted, new FrameWalk.Visitor() {
            private int size;

            @Override
            public void change(int row, boolean enters) {
                size += enters ? 1 : -1;
                firsts.change(row, enters);
                int first = firsts.firstLike(row);
                int precedence = first == Picks.NONE ? 0 : sorted.places()[first];
                Mode.recount(tree, leaves + byValue.firstTies()[row], precedence, enters ? 1 : -1);
            }

            @Override
            public void arrive(int row) {
                picks[row] = size > 0 && size >= minCount ? sorted.rows()[Mode.winner(tree)] : Picks.NONE;
            }
        });
        Picks.copy(picks, tile, operands[1], wide, out);
    }

    @Override
    public Requirement requirement() {
        return sequence.requirement(frame);
    }

    @Override
    public String algorithm() {
        return "tournament of counts";
    }

    @Override
    public int scratchPerRow() {
        return RowSequence.SCRATCH_PER_ROW + 4 * Long.BYTES;
    }
}
