package dev.mullion.engine.frame;

import dev.mullion.engine.runtime.Scratch;

/**
 * Cuts a tile into blocks so that every frame is the tail of one block and the head of the next. An aggregate of all
 * tails and heads then gives each frame with one more step and no subtraction: the two-stacks queue, laid flat.
 *
 * <p>Blocks depend only on the partition. Those of a fixed width are counted from its first row, so that a slice finds
 * the same ones and floats are added in the same order. A widened frame has a fixed width in a partition without ties.
 */
public final class Pivots {
    /** The index of an aggregate of no rows. */
    public static final int EMPTY = 0;

    /** The index of the aggregate of row 0's head; the other rows follow, and then all their tails. */
    public static final int HEADS = 1;

    private final int[] blockStarts;
    private final int[] tails;
    private final int[] heads;
    private int blocks;
    private boolean hasTails;

    Pivots(Spans frames, FrameRule rule, Tile tile, Scratch scratch) {
        int rows = tile.rows();
        blockStarts = scratch.ints(rows + 2L);
        tails = scratch.ints(rows);
        heads = scratch.ints(rows);
        int[] partitionStarts = tile.partitionStarts();
        long fixedWidth = rule.fixedWidth();
        long untiedWidth = rule.narrowsWithoutTies() ? rule.withoutTies().fixedWidth() : 0;
        long lead = fixedWidth == 0 ? 0 : Math.floorMod(-tile.rowsBefore(), fixedWidth);
        for (int p = 0; p < tile.partitions(); p++) {
            boolean narrows = untiedWidth > 0 && !tile.hasTies(partitionStarts[p], partitionStarts[p + 1]);
            cut(
                    frames,
                    partitionStarts[p],
                    partitionStarts[p + 1],
                    lead,
                    narrows ? untiedWidth : fixedWidth,
                    HEADS + rows);
        }
        blockStarts[blocks] = rows;
    }

    private void cut(Spans frames, int from, int to, long lead, long fixedWidth, int firstTail) {
        int[] starts = frames.starts();
        int[] ends = frames.ends();
        blockStarts[blocks++] = from;
        int pivot = lead == 0 ? from : startBlock((int) Math.min(to, from + lead), to);
        for (int i = from; i < to; i++) {
            int start = starts[i];
            int end = ends[i];
            while (start > pivot) {
                pivot = startBlock(fixedWidth == 0 ? end : (int) Math.min(to, pivot + fixedWidth), to);
            }
            tails[i] = (firstTail + start) & ((start - pivot) >> 31);
            heads[i] = (HEADS + end - 1) & ((pivot - end) >> 31);
        }
        hasTails |= pivot > from;
    }

    private int startBlock(int row, int partitionEnd) {
        if (row < partitionEnd) {
            blockStarts[blocks++] = row;
        }
        return row;
    }

    public int blocks() {
        return blocks;
    }

    /** The first row of each block, and then the number of rows. */
    public int[] blockStarts() {
        return blockStarts;
    }

    /** False if every frame is a head alone. */
    public boolean hasTails() {
        return hasTails;
    }

    /** For each row, the index of the aggregate of its frame's earlier part. */
    public int[] tails() {
        return tails;
    }

    /** For each row, the index of the aggregate of its frame's later part. */
    public int[] heads() {
        return heads;
    }
}
