package dev.mullion.engine.function.holistic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Frames;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.ValidRows;
import dev.mullion.engine.function.ordered.FrameWalk;
import dev.mullion.engine.function.ordered.RowSequence;
import dev.mullion.engine.function.ordered.SortedRows;

/** {@link ListOfValues} in the call's own order: a frame is a set of places in that order, which is read out. */
record OrderedList(FrameRule frame, RowSequence sequence, long minCount) implements Kernel {
    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        Frames frames = tile.frames(frame, operands);
        if (sequence.distinct() == null) {
            ListOfValues.checkRoom(
                    ListOfValues.elements(frames, ValidRows.of(operands[sequence.mask()], tile), tile), tile);
        }
        SortedRows sorted = sequence.order().sort(tile, operands);
        BitTree members = new BitTree(tile.rows() + 1, tile.scratch());
        int[] elements = tile.scratch().ints(tile.rows());
        sequence.walk(frames, tile, operands, sorted, new FrameWalk.Visitor() {
            /** A row whose list the members still are. */
            private int same = Picks.NONE;

            private int count;
            private long listed;

            @Override
            public void change(int row, boolean enters) {
                members.set(sorted.places()[row], enters);
                count += enters ? 1 : -1;
                same = Picks.NONE;
            }

            @Override
            public void arrive(int row) {
                listed += count;
                if ((row & 1023) == 0) {
                    ListOfValues.checkRoom(listed, tile);
                }
                if (same != Picks.NONE) {
                    out.copy(row, 1, out, same, false);
                    return;
                }
                for (int k = 0, place = -1; k < count; k++) {
                    place = members.ceiling(place + 1);
                    elements[k] = (int) operands[0].values()[sorted.rows()[place]];
                }
                ListOfValues.write(elements, count, minCount, out, row);
                same = row;
            }
        });
    }

    @Override
    public Requirement requirement() {
        return sequence.requirementOfLists(frame);
    }

    @Override
    public String algorithm() {
        return "sliding set of ranks";
    }

    @Override
    public int scratchPerRow() {
        return RowSequence.SCRATCH_PER_ROW;
    }
}
