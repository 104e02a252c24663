package dev.mullion.engine.frame;

/**
 * Splits each frame at a pivot into a tail before it and a head from it on. Rows that share a pivot form a block. One
 * scan backwards and one forwards from the pivot then give every frame of the block with one more step and no
 * subtraction: the two-stacks queue, laid flat.
 *
 * <p>A pivot stays until a frame no longer touches it. So it depends only on the rows so far, and a part of a partition
 * that is told the last pivot and the last frame's end combines floats in the same order as the whole would.
 */
public final class TwoStackBlocks {
    /** The ints that describe a block. */
    private static final int FIELDS = 4;

    private final int[] blocks;
    private final int[] tails;
    private final int[] heads;
    private int count;
    private int lastPivot;
    private int lastEnd;

    /**
     * @param carriedPivot that of the row before the first to be computed; 0 at a partition's start
     * @param carriedEnd likewise the end of its frame
     * @param origin what stands for a pivot in {@link #tails} and {@link #heads}
     */
    public TwoStackBlocks(FrameRanges frames, Tile tile, int carriedPivot, int carriedEnd, int origin) {
        blocks = tile.scratch().ints(FIELDS * (tile.to() - tile.from() + tile.partitions() + 1L));
        tails = tile.scratch().ints(tile.rows());
        heads = tile.scratch().ints(tile.rows());
        for (int p = 0; p < tile.partitions(); p++) {
            lastEnd = p == 0 ? carriedEnd : tile.partitionStarts()[p];
            cut(frames, tile.from(p), tile.to(p), p == 0 ? carriedPivot : tile.partitionStarts()[p], origin);
        }
        blocks[FIELDS * count] = tile.to();
    }

    private void cut(FrameRanges frames, int from, int to, int firstPivot, int origin) {
        int[] starts = frames.starts();
        int[] ends = frames.ends();
        int pivot = firstPivot;
        for (int row = from; row < to; count++) {
            pivot = starts[row] > pivot || ends[row] < pivot ? nextPivot(starts[row], ends[row], lastEnd) : pivot;
            blocks[FIELDS * count] = row;
            int least = pivot;
            int greatest = pivot;
            for (; row < to && starts[row] <= pivot && ends[row] >= pivot; row++) {
                int start = starts[row];
                int end = ends[row];
                least = Math.min(least, start);
                greatest = Math.max(greatest, end);
                tails[row] = (origin + start - pivot) & ((start - pivot) >> 31);
                heads[row] = (origin + end - 1 - pivot) & ((pivot - end) >> 31);
            }
            lastEnd = ends[row - 1];
            blocks[FIELDS * count + 1] = pivot;
            blocks[FIELDS * count + 2] = pivot - least;
            blocks[FIELDS * count + 3] = greatest - pivot;
        }
        lastPivot = pivot;
    }

    /**
     * Where the pivot moves for a frame: to its end, or to its start if it has no row of the frame before. After such a
     * gap a partition goes on as a new one would, so a stream can forget it.
     */
    public static int nextPivot(int start, int end, int previousEnd) {
        return start >= previousEnd ? start : end;
    }

    public int lastEnd() {
        return lastEnd;
    }

    public int count() {
        return count;
    }

    /** The first row of a block, or after the last one the end of the rows. */
    public int firstRow(int block) {
        return blocks[FIELDS * block];
    }

    public int pivot(int block) {
        return blocks[FIELDS * block + 1];
    }

    /** The number of rows in the block's longest tail. */
    public int longestTail(int block) {
        return blocks[FIELDS * block + 2];
    }

    public int longestHead(int block) {
        return blocks[FIELDS * block + 3];
    }

    public int lastPivot() {
        return lastPivot;
    }

    /** For each row, where its tail starts, as the origin plus a distance from the pivot; 0 if the tail is empty. */
    public int[] tails() {
        return tails;
    }

    /** The same for the last row of its head. */
    public int[] heads() {
        return heads;
    }
}
