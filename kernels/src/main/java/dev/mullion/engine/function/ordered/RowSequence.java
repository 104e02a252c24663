package dev.mullion.engine.function.ordered;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Frames;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Picks;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a frame a call sees, and in what order.
 *
 * @param mask the index of an operand that is null on the rows to leave out
 * @param distinct if given, the call sees only the first of the rows that tie in it
 */
public record RowSequence(
        int mask, RowOrder order, @Nullable RowOrder distinct) {
    /** About the heap that sorting and walking take for each row of a tile, in bytes. */
    public static final int SCRATCH_PER_ROW = 96;

    /** Tells a visitor how the sequence changes from frame to frame. */
    public void walk(Frames frames, Tile tile, Lane[] operands, SortedRows sorted, FrameWalk.Visitor visitor) {
        byte[] kept = operands[mask].valid();
        FirstRows firsts = distinct == null ? null : new FirstRows(distinct.sort(tile, operands, sorted), tile);
        FrameWalk.run(frames, tile, new FrameWalk.Visitor() {
            @Override
            public void change(int row, boolean enters) {
                if (kept[row] == 0) {
                    return;
                }
                if (firsts == null) {
                    visitor.change(row, enters);
                    return;
                }
                int before = firsts.firstLike(row);
                firsts.change(row, enters);
                int after = firsts.firstLike(row);
                if (before != after && before != Picks.NONE) {
                    visitor.change(before, false);
                }
                if (before != after && after != Picks.NONE) {
                    visitor.change(after, true);
                }
            }

            @Override
            public void arrive(int row) {
                visitor.arrive(row);
            }
        });
    }

    /** The same with {@code DISTINCT} for a visitor that reads only values, so that one may leave by another row than it came. */
    public void walkValues(Frames frames, Tile tile, Lane[] operands, FrameWalk.Visitor visitor) {
        byte[] kept = operands[mask].valid();
        int[] ids = Objects.requireNonNull(distinct).sort(tile, operands).firstTies();
        int[] counts = tile.scratch().ints(tile.rows());
        Arrays.fill(counts, 0, tile.rows(), 0);
        FrameWalk.run(frames, tile, new FrameWalk.Visitor() {
            @Override
            public void change(int row, boolean enters) {
                if (kept[row] != 0 && (enters ? counts[ids[row]]++ : --counts[ids[row]]) == 0) {
                    visitor.change(row, enters);
                }
            }

            @Override
            public void arrive(int row) {
                visitor.arrive(row);
            }
        });
    }

    /** A list is no {@linkplain Requirement#isTotal total}, since one number cannot stand for it. */
    public Requirement requirementOfLists(FrameRule frame) {
        return frame.isWholePartition() ? Requirement.of(frame) : requirement(frame);
    }

    /** With {@code DISTINCT}, the rows that have entered the frame for good are remembered by the first of each value. */
    public Requirement requirement(FrameRule frame) {
        RowOrder values = distinct;
        if (values == null) {
            return Requirement.of(frame);
        }
        return Requirement.of(frame, (Requirement.Sample) (tile, operands, end, chosen) -> {
            SortedRows sorted = values.sort(tile, operands, order.sort(tile, operands));
            byte[] kept = operands[mask].valid();
            for (int place = 0, latest = -1; place < tile.rows(); place++) {
                int row = sorted.rows()[place];
                if (row < end && kept[row] != 0 && sorted.firstTies()[row] != latest) {
                    chosen[row] = true;
                    latest = sorted.firstTies()[row];
                }
            }
        });
    }
}
