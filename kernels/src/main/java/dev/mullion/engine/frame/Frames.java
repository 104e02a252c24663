package dev.mullion.engine.frame;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.runtime.Scratch;
import java.util.List;

/** The frames of a tile's rows. A frame is one range of rows, or up to three where an exclusion cuts a hole in it. */
public final class Frames {

    private final Tile tile;
    private final Scratch scratch;
    private final List<FrameRanges> pieces;

    Frames(FrameRule rule, Tile tile, Lane[] operands, Scratch scratch) {
        this.tile = tile;
        this.scratch = scratch;
        int rows = tile.rows();
        int[] starts = scratch.ints(rows);
        int[] ends = scratch.ints(rows);
        Scratch.Mark mark = scratch.mark();
        rule.start().locate(tile, false, operands, starts, scratch);
        scratch.release(mark);
        rule.end().locate(tile, true, operands, ends, scratch);
        scratch.release(mark);
        for (int i = 0; i < rows; i++) {
            ends[i] = Math.max(starts[i], ends[i]);
        }
        FrameRanges whole = new FrameRanges(starts, ends);
        if (rule.widened()) {
            widen(whole);
        }
        pieces = switch (rule.exclusion()) {
            case NO_OTHERS -> List.of(whole);
            case CURRENT_ROW -> around(whole, eachRow(), false);
            case GROUP -> around(whole, new FrameRanges(tile.peerStarts(), tile.peerEnds()), false);
            case TIES -> around(whole, new FrameRanges(tile.peerStarts(), tile.peerEnds()), true);
        };
    }

    /** The ranges that make up each frame, in row order. They do not overlap, and any may be empty. */
    public List<FrameRanges> pieces() {
        return pieces;
    }

    /** Whether a row has the same frame as the one before. */
    public boolean repeats(int row) {
        for (FrameRanges piece : pieces) {
            if (piece.starts()[row] != piece.starts()[row - 1] || piece.ends()[row] != piece.ends()[row - 1]) {
                return false;
            }
        }
        return true;
    }

    private void widen(FrameRanges frames) {
        int[] peerStarts = tile.peerStarts();
        int[] peerEnds = tile.peerEnds();
        int[] starts = frames.starts();
        int[] ends = frames.ends();
        for (int i = 0, rows = tile.rows(); i < rows; i++) {
            if (starts[i] < ends[i]) {
                starts[i] = peerStarts[starts[i]];
                ends[i] = peerEnds[ends[i] - 1];
            }
        }
    }

    private FrameRanges eachRow() {
        FrameRanges each = new FrameRanges(scratch.ints(tile.rows()), scratch.ints(tile.rows()));
        for (int i = 0, rows = tile.rows(); i < rows; i++) {
            each.starts()[i] = i;
            each.ends()[i] = i + 1;
        }
        return each;
    }

    private List<FrameRanges> around(FrameRanges whole, FrameRanges hole, boolean keepsRow) {
        FrameRanges before = new FrameRanges(whole.starts(), clamp(hole.starts(), whole));
        FrameRanges after = new FrameRanges(clamp(hole.ends(), whole), whole.ends());
        if (!keepsRow) {
            return List.of(before, after);
        }
        FrameRanges row = eachRow();
        return List.of(before, new FrameRanges(clamp(row.starts(), whole), clamp(row.ends(), whole)), after);
    }

    private int[] clamp(int[] edges, FrameRanges limits) {
        int[] starts = limits.starts();
        int[] ends = limits.ends();
        int[] clamped = scratch.ints(tile.rows());
        for (int i = 0, rows = tile.rows(); i < rows; i++) {
            clamped[i] = Math.max(starts[i], Math.min(ends[i], edges[i]));
        }
        return clamped;
    }
}
