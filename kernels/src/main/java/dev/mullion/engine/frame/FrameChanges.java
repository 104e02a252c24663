package dev.mullion.engine.frame;

/**
 * How the frame of each row to be computed differs from the one before, for functions that keep a set of rows. A row
 * enters and leaves each piece of a frame about once, so there are O(1) changes a row.
 *
 * @param rows a row that enters, or the complement {@code ~row} of one that leaves; those that leave come first
 * @param ends for each row, where its changes end
 */
public record FrameChanges(int[] rows, int[] ends) {
    public static FrameChanges of(Frames frames, Tile tile) {
        int from = tile.from();
        int to = tile.to();
        FrameRanges[] pieces = frames.pieces().toArray(FrameRanges[]::new);
        long most = 0;
        for (FrameRanges piece : pieces) {
            most += piece.ends()[from] - piece.starts()[from];
            most += travel(piece.starts(), from, to) + travel(piece.ends(), from, to);
        }
        int[] rows = tile.scratch().ints(most);
        int[] ends = tile.scratch().ints(to);
        int at = 0;
        for (FrameRanges piece : pieces) {
            at = list(piece.starts()[from], piece.ends()[from], 0, rows, at);
        }
        ends[from] = at;
        for (int i = from + 1; i < to; i++) {
            for (FrameRanges piece : pieces) {
                at = difference(piece, i - 1, i, -1, rows, at);
            }
            for (FrameRanges piece : pieces) {
                at = difference(piece, i, i - 1, 0, rows, at);
            }
            ends[i] = at;
        }
        return new FrameChanges(rows, ends);
    }

    private static long travel(int[] edges, int from, int to) {
        long total = 0;
        for (int i = from + 1; i < to; i++) {
            total += Math.abs(edges[i] - edges[i - 1]);
        }
        return total;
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
