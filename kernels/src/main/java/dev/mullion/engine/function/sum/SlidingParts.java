package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.simd.Sums;
import org.jspecify.annotations.Nullable;

/**
 * The totals of frames so wide that {@link PrefixSums} would leave the cache. The parts of a value on the {@link Grid}
 * are added as it enters, and taken away as it leaves, which rounds nothing either.
 */
final class SlidingParts {
    private static final int FEWEST_ROWS = 1 << 14;

    private final Lane lane;
    private final Tile tile;
    private final Grid grid;
    private final long toStart;
    private final long toEnd;
    private int start;
    private int end;
    private double high;
    private double low;
    private long count;

    private SlidingParts(Lane lane, Tile tile, Grid grid, FrameRule rule) {
        this.lane = lane;
        this.tile = tile;
        this.grid = grid;
        toStart = rule.firstOffset();
        toEnd = rule.lastOffset() + 1;
        start = inTile(tile.from() + toStart);
        end = start;
    }

    /** Null unless the frames are a wide range of rows in one partition, whose values all lie on a grid. */
    static @Nullable SlidingParts of(Lane lane, Tile tile, FrameRule rule) {
        if (!rule.countsRows()
                || rule.startsUnbounded()
                || tile.partitions() > 1
                || Math.min(tile.rows(), rule.lastOffset() - rule.firstOffset()) < FEWEST_ROWS) {
            return null;
        }
        lane.clearNulls(tile.first(), tile.rows());
        Grid.Magnitudes magnitudes = Grid.Magnitudes.of(lane.values(), tile.first(), tile.rows());
        Grid grid = magnitudes.canBeSplit() ? Grid.of(magnitudes, tile.rows(), 0) : null;
        return grid != null && grid.holdsAll() ? new SlidingParts(lane, tile, grid, rule) : null;
    }

    /** Puts in the batch the totals of the next rows' frames. */
    void advance(int from, int rows, Sums batch) {
        if (start == from - 1 + toStart && end == from - 1 + toEnd && (long) end + rows <= tile.rows()) {
            slide(rows, batch);
            return;
        }
        for (int i = 0; i < rows; i++) {
            for (int to = inTile(from + i + toEnd); end < to; end++) {
                add(end, 1);
            }
            for (int to = inTile(from + i + toStart); start < to; start++) {
                add(start, -1);
            }
            batch.highs()[i] = high;
            batch.lows()[i] = low;
            batch.counts()[i] = Lane.countAsDouble(count);
        }
    }

    private int inTile(long row) {
        return (int) Math.max(tile.first(), Math.min(tile.rows(), row));
    }

    private void add(int row, int sign) {
        double value = Lane.toDouble(lane.values()[row]);
        high += sign * grid.high(value);
        low += sign * (value - grid.high(value));
        count += (long) sign * lane.valid()[row];
    }

    /** One row enters and one leaves at each step. */
    private void slide(int rows, Sums batch) {
        long[] values = lane.values();
        byte[] valid = lane.valid();
        double[] highs = batch.highs();
        double[] lows = batch.lows();
        double[] counts = batch.counts();
        double coarse = grid.coarse();
        double highSoFar = high;
        double lowSoFar = low;
        long countSoFar = count;
        for (int i = 0, first = start, next = end; i < rows; i++) {
            double entering = Lane.toDouble(values[next + i]);
            double leaving = Lane.toDouble(values[first + i]);
            double enteringHigh = (entering + coarse) - coarse;
            double leavingHigh = (leaving + coarse) - coarse;
            highSoFar += enteringHigh - leavingHigh;
            lowSoFar += (entering - enteringHigh) - (leaving - leavingHigh);
            countSoFar += valid[next + i] - valid[first + i];
            highs[i] = highSoFar;
            lows[i] = lowSoFar;
            counts[i] = Lane.countAsDouble(countSoFar);
        }
        high = highSoFar;
        low = lowSoFar;
        count = countSoFar;
        start += rows;
        end += rows;
    }
}
