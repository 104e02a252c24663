package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.FrameRanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.simd.Sums;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Running totals of a tile's floats, which are exact in plain doubles as those of their parts on a {@link Grid}.
 *
 * <p>Ordinary data has nothing below the fine grid. A value that has, is counted, which bounds the error of each frame;
 * so is one that cannot be split, and leaves no bound.
 */
final class PrefixSums {
    /** Added to a count of {@link #leftovers} for a value that is left out altogether. */
    private static final long LEFT_OUT = 1L << 32;

    static final Sums ZEROS =
            new Sums(new double[FloatSum.BATCH], new double[FloatSum.BATCH], new double[FloatSum.BATCH]);

    /** The counts of a tile without nulls. */
    private static final double[] ALL_ROWS =
            IntStream.rangeClosed(0, 1 << 16).asDoubleStream().toArray();

    private final Lane lane;
    private final Tile tile;
    private final ExactSum seed;
    private final int first;
    private final Grid grid;

    /** For each row and then the end: the totals of the rows before it, and before the tile. */
    private final double[] highs;

    private final double[] lows;

    /** Likewise the count of values, but from {@link #countAtOrigin} on. */
    private final double[] counts;

    private final double countAtOrigin;

    /** Likewise the count of values that the parts do not add up to; absent if there are none. */
    private final long @Nullable [] leftovers;

    /** A batch of copies of the totals before one row, at which a partition starts. */
    private final Sums repeated;

    private int repeatedRow = -1;

    /**
     * The rows from the tile's first consecutive one on are summed, once those that are null are set to 0.
     *
     * @param seed the total of so many values before the tile
     */
    PrefixSums(Lane lane, Tile tile, ExactSum seed, long seedCount, Scratch scratch) {
        this.lane = lane;
        this.tile = tile;
        this.seed = seed;
        first = tile.first();
        int rows = tile.rows();
        highs = scratch.doubles(rows + 1L);
        lows = scratch.doubles(rows + 1L);
        repeated = newBatch(scratch);
        boolean countsRows = lane.clearNulls(first, rows) == 0 && rows < ALL_ROWS.length;
        counts = countsRows ? ALL_ROWS : count(scratch.doubles(rows + 1L));
        countAtOrigin = counts[first] - (double) seedCount;

        long[] values = lane.values();
        Grid.Magnitudes magnitudes = Grid.Magnitudes.of(values, first, rows);
        boolean splitsAll = magnitudes.canBeSplit();
        if (!splitsAll) {
            values = withoutUnsplittable(scratch.longs(rows));
            magnitudes = Grid.Magnitudes.of(values, first, rows);
        }
        double before = seed.dividedBy(1);
        boolean seedFits = Math.abs(before) < Quotients.LARGEST;
        grid = Grid.of(magnitudes, rows, seedFits ? Math.abs(before) : 0);
        highs[first] = 0;
        lows[first] = 0;
        long seedLeftover = !seedFits ? LEFT_OUT : before == 0 ? 0 : splitSeed(before);
        if (splitsAll && seedLeftover == 0 && grid.holdsAll()) {
            split(values, first, rows, grid.coarse(), highs, lows);
            leftovers = null;
        } else {
            leftovers = splitWithLeftovers(values, seedLeftover, scratch.longs(rows + 1L));
        }
    }

    static Sums newBatch(Scratch scratch) {
        return new Sums(
                scratch.doubles(FloatSum.BATCH), scratch.doubles(FloatSum.BATCH), scratch.doubles(FloatSum.BATCH));
    }

    /** For values that their two parts add up to. */
    private static void split(long[] values, int from, int to, double coarse, double[] highs, double[] lows) {
        double high = highs[from];
        double low = lows[from];
        for (int i = from; i < to; i++) {
            double value = Lane.toDouble(values[i]);
            double upper = (value + coarse) - coarse;
            high += upper;
            low += value - upper;
            highs[i + 1] = high;
            lows[i + 1] = low;
        }
    }

    private double[] count(double[] totals) {
        byte[] valid = lane.valid();
        long count = 0;
        totals[first] = 0;
        for (int i = first, rows = tile.rows(); i < rows; i++) {
            count += valid[i];
            totals[i + 1] = Lane.countAsDouble(count);
        }
        return totals;
    }

    private long[] withoutUnsplittable(long[] into) {
        long[] values = lane.values();
        for (int i = first, rows = tile.rows(); i < rows; i++) {
            into[i] = Math.abs(Lane.toDouble(values[i])) < Grid.TOO_LARGE ? values[i] : 0;
        }
        return into;
    }

    private long splitSeed(double rounded) {
        ExactSum rest = seed.copy();
        highs[first] = grid.high(rounded);
        rest.add(highs[first], -1);
        lows[first] = grid.low(rest.dividedBy(1));
        rest.add(lows[first], -1);
        return rest.dividedBy(1) == 0 ? 0 : 1;
    }

    /** Returns the counts of leftovers, or null if there turn out to be none. */
    private long @Nullable [] splitWithLeftovers(long[] splittable, long ofSeed, long[] totals) {
        long[] values = lane.values();
        double high = highs[first];
        double low = lows[first];
        long left = ofSeed;
        totals[first] = left;
        for (int i = first, rows = tile.rows(); i < rows; i++) {
            double value = Lane.toDouble(splittable[i]);
            double upper = grid.high(value);
            double lower = grid.low(value - upper);
            high += upper;
            low += lower;
            left += splittable[i] != values[i] ? LEFT_OUT : value - upper == lower ? 0 : 1;
            highs[i + 1] = high;
            lows[i + 1] = low;
            totals[i + 1] = left;
        }
        return left == 0 ? null : totals;
    }

    boolean isExact() {
        return leftovers == null;
    }

    long countBefore(int row) {
        return (long) (counts[row] - countAtOrigin);
    }

    ExactSum totalBefore(int row) {
        ExactSum total = isExact() ? ExactSum.zero() : seed.copy();
        if (isExact()) {
            total.add(highs[row], 1);
            total.add(lows[row], 1);
        }
        for (int i = first; i < row && !isExact(); i++) {
            total.add(Lane.toDouble(lane.values()[i]), 1);
        }
        return total;
    }

    /**
     * The totals of consecutive rows' frames, which {@link FrameRule#countsRows}. Where no frame meets an edge of the
     * partition they are read in place, and otherwise gathered in the batch.
     *
     * @param firstPartition that of the first row
     */
    Sums.Differences ofRows(FrameRule rule, int firstPartition, int from, int rows, Sums batch) {
        int[] starts = tile.partitionStarts();
        long toStart = rule.firstOffset();
        long toEnd = rule.startsUnbounded() ? rule.lastOffset() + 1 : Math.max(toStart, rule.lastOffset() + 1);
        int opening = Math.max(first, starts[firstPartition]);
        if (from + (rule.startsUnbounded() ? toEnd : toStart) >= opening
                && from + rows + Math.max(1, toEnd) <= starts[firstPartition + 1] + 1L) {
            Sums all = new Sums(highs, lows, counts);
            if (!rule.startsUnbounded()) {
                return new Sums.Differences(all, (int) (from + toEnd), all, (int) (from + toStart));
            }
            return new Sums.Differences(all, (int) (from + toEnd), repeatedTotalsBefore(opening), 0);
        }
        for (int row = from, partition = firstPartition, to; row < from + rows; row = to, partition++) {
            int start = Math.max(first, starts[partition]);
            int end = starts[partition + 1];
            to = Math.min(end, from + rows);
            int endShift = (int) Math.max(start - to, Math.min(end - row, toEnd));
            if (rule.startsUnbounded()) {
                gatherPrefixes(endShift, start, end, row, to, from, batch);
            } else {
                int startShift = (int) Math.max(start - to, Math.min(end - row, toStart));
                gatherRanges(startShift, endShift, start, end, row, to, from, batch);
            }
        }
        return new Sums.Differences(batch, 0, ZEROS, 0);
    }

    private Sums repeatedTotalsBefore(int opening) {
        if (opening != repeatedRow) {
            repeatedRow = opening;
            Arrays.fill(repeated.highs(), 0, FloatSum.BATCH, opening == first ? 0 : highs[opening]);
            Arrays.fill(repeated.lows(), 0, FloatSum.BATCH, opening == first ? 0 : lows[opening]);
            Arrays.fill(repeated.counts(), 0, FloatSum.BATCH, opening == first ? countAtOrigin : counts[opening]);
        }
        return repeated;
    }

    private void gatherPrefixes(int endShift, int start, int end, int from, int to, int base, Sums batch) {
        double highBefore = start == first ? 0 : highs[start];
        double lowBefore = start == first ? 0 : lows[start];
        double countBefore = start == first ? countAtOrigin : counts[start];
        int i = from;
        do { // Never empty, and so it starts sooner than a counted loop: partitions may have one row.
            int last = Math.max(start, Math.min(end, i + endShift));
            batch.highs()[i - base] = highs[last] - highBefore;
            batch.lows()[i - base] = lows[last] - lowBefore;
            batch.counts()[i - base] = counts[last] - countBefore;
        } while (++i != to);
    }

    private void gatherRanges(
            int startShift, int endShift, int start, int end, int from, int to, int base, Sums batch) {
        double[] high = batch.highs();
        double[] low = batch.lows();
        double[] count = batch.counts();
        for (int i = from; i < to; i++) {
            int a = Math.max(start, Math.min(end, i + startShift));
            int b = Math.max(start, Math.min(end, i + endShift));
            high[i - base] = highs[b] - highs[a];
            low[i - base] = lows[b] - lows[a];
            count[i - base] = counts[b] - counts[a];
        }
    }

    /** The totals of consecutive rows' frames of any kind, gathered in the batch. */
    Sums.Differences ofPieces(List<FrameRanges> pieces, int from, int rows, Sums batch) {
        double[] high = batch.highs();
        double[] low = batch.lows();
        double[] count = batch.counts();
        // The seed is in every total, and so in no difference. It belongs to every frame if there is one.
        Arrays.fill(high, 0, rows, highs[first]);
        Arrays.fill(low, 0, rows, lows[first]);
        Arrays.fill(count, 0, rows, counts[first] - countAtOrigin);
        for (FrameRanges piece : pieces) {
            int[] starts = piece.starts();
            int[] ends = piece.ends();
            for (int i = 0; i < rows; i++) {
                int start = Math.max(first, starts[from + i]);
                int end = ends[from + i];
                high[i] += highs[end] - highs[start];
                low[i] += lows[end] - lows[start];
                count[i] += counts[end] - counts[start];
            }
        }
        return new Sums.Differences(batch, 0, ZEROS, 0);
    }

    /** How far the total of a row's frame may lie from that of its parts. */
    double slack(List<FrameRanges> pieces, int row) {
        long[] totals = Objects.requireNonNull(leftovers);
        long found = totals[first];
        for (int k = 0; k < pieces.size(); k++) {
            FrameRanges piece = pieces.get(k);
            found += totals[piece.ends()[row]] - totals[Math.max(first, piece.starts()[row])];
        }
        return found >= LEFT_OUT ? Double.POSITIVE_INFINITY : (double) found * Math.ulp(grid.fine());
    }
}
