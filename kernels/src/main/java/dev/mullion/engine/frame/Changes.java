package dev.mullion.engine.frame;

/**
 * How each row's frame differs from the one before, for functions that keep a set of rows. A row enters and leaves each
 * piece of a frame about once, so there are O(1) changes a row.
 *
 * @param rows a row that enters, or the complement {@code ~row} of one that leaves; those that leave come first
 * @param ends for each row, where its changes end
 */
public record Changes(int[] rows, int[] ends) {
    public static Changes of(Frames frames, Tile tile) {
        int count = tile.rows();
        Spans[] pieces = frames.pieces().toArray(Spans[]::new);
        long most = 0;
        for (Spans piece : pieces) {
            most += travel(piece.starts(), count) + travel(piece.ends(), count);
        }
        int[] rows = tile.scratch().ints(most);
        int[] ends = tile.scratch().ints(count);
        int at = 0;
        for (Spans piece : pieces) {
            at = list(piece.starts()[0], piece.ends()[0], 0, rows, at);
        }
        ends[0] = at;
        for (int i = 1; i < count; i++) {
            for (Spans piece : pieces) {
                at = difference(piece, i - 1, i, -1, rows, at);
            }
            for (Spans piece : pieces) {
                at = difference(piece, i, i - 1, 0, rows, at);
            }
            ends[i] = at;
        }
        return new Changes(rows, ends);
    }

    private static long travel(int[] edges, int count) {
        long total = edges[0];
        for (int i = 1; i < count; i++) {
            total += Math.abs(edges[i] - edges[i - 1]);
        }
        return total;
    }

    /** Lists the rows that the piece has for one row and lacks for another. */
    private static int difference(Spans piece, int has, int lacks, int flip, int[] rows, int at) {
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
