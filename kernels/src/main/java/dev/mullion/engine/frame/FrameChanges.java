package dev.mullion.engine.frame;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How the frame of each row to be computed differs from the one before, for functions that keep a set of rows. Where
 * frames slide there are O(1) changes a row. Where they jump there may be many, so a batch of rows is listed at a time.
 */
public final class FrameChanges {
    /** A batch ends with the row that brings it to so many changes. */
    private static final int BATCH = 1 << 14;

    private final FrameRanges[] pieces;
    private final int from;
    private final int to;
    private final int[] rows;
    private final int[] ends;
    private final int @Nullable [] standIns;

    /** For each stand-in, how many rows of the frame it stands for. */
    private final int[] counts;

    private final int counted;
    private int listedTo;

    private FrameChanges(Frames frames, Tile tile, int @Nullable [] standIns) {
        this.standIns = standIns;
        counted = standIns == null ? 0 : tile.rows();
        counts = tile.scratch().ints(counted);
        Arrays.fill(counts, 0, counted, 0);
        pieces = frames.pieces().toArray(FrameRanges[]::new);
        from = tile.from();
        to = tile.to();
        rows = tile.scratch().ints(BATCH + 2L * tile.rows());
        ends = tile.scratch().ints(to);
        listedTo = from;
    }

    public static FrameChanges of(Frames frames, Tile tile) {
        return new FrameChanges(frames, tile, null);
    }

    /**
     * The changes of a set in which one row stands for several: it enters with the first of them and leaves with the last.
     *
     * @param standIns for each row the one that stands for it, or -1 to leave it out
     */
    public static FrameChanges ofStandIns(int[] standIns, Frames frames, Tile tile) {
        return new FrameChanges(frames, tile, standIns);
    }

    /** A row that enters, or the complement {@code ~row} of one that leaves; a frame's leavers come first. */
    public int[] rows() {
        return rows;
    }

    /** Where a row's changes start in {@link #rows}. Rows must be asked for in order, and no batch may be left out. */
    public int start(int row) {
        if (row < listedTo) {
            return ends[row - 1];
        }
        listBatch();
        return 0;
    }

    /** Where they end, for a row of the batch at hand. */
    public int end(int row) {
        return ends[row];
    }

    /** The end of the batch at hand. */
    public int listedTo() {
        return listedTo;
    }

    /** Starts again from the first row, with an empty set. */
    public void rewind() {
        Arrays.fill(counts, 0, counted, 0);
        listedTo = from;
    }

    private void listBatch() {
        int i = listedTo;
        int at = 0;
        if (i == from) {
            for (FrameRanges piece : pieces) {
                at = list(piece.starts()[from], piece.ends()[from], 0, rows, at);
            }
            ends[i++] = at;
        }
        int[] frameStarts = pieces[0].starts();
        int[] frameEnds = pieces[0].ends();
        boolean hasOnePiece = pieces.length == 1;
        for (; i < to && at < BATCH; i++) {
            int start = frameStarts[i - 1];
            int end = frameEnds[i - 1];
            if (hasOnePiece && start < end && frameStarts[i] == start + 1 && frameEnds[i] == end + 1) {
                // The usual slide by one row, which is over before a loop has started.
                rows[at++] = ~start;
                rows[at++] = end;
            } else {
                at = listChanges(i, at);
            }
            ends[i] = at;
        }
        if (standIns != null) {
            replaceRows(standIns, i);
        }
        listedTo = i;
    }

    private int listChanges(int row, int first) {
        int at = first;
        for (FrameRanges piece : pieces) {
            at = difference(piece, row - 1, row, -1, rows, at);
        }
        for (FrameRanges piece : pieces) {
            at = difference(piece, row, row - 1, 0, rows, at);
        }
        return at;
    }

    private void replaceRows(int[] standIns, int batchEnd) {
        for (int i = listedTo, at = 0, kept = 0; i < batchEnd; i++) {
            for (; at < ends[i]; at++) {
                int leaves = rows[at] >> 31;
                int row = standIns[rows[at] ^ leaves];
                if (row >= 0 && (leaves == 0 ? counts[row]++ : --counts[row]) == 0) {
                    rows[kept++] = row ^ leaves;
                }
            }
            ends[i] = kept;
        }
    }

    /** Lists the rows that the piece has for one row and lacks for another. */
    private static int difference(FrameRanges piece, int has, int lacks, int flip, int[] rows, int at) {
        int start = piece.starts()[has];
        int end = piece.ends()[has];
        int middle = list(start, Math.min(end, piece.starts()[lacks]), flip, rows, at);
        return list(Math.max(start, piece.ends()[lacks]), end, flip, rows, middle);
    }

    private static int list(int from, int to, int flip, int[] rows, int first) {
        int at = first;
        int row = from;
        while (row < to) {
            rows[at++] = row++ ^ flip;
        }
        return at;
    }
}
