package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.FrameRanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Tile;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Running totals of a tile's floats that are exact in plain doubles. Each value is split into a high part on a coarse
 * grid and a low part on a fine one, by adding and subtracting a number whose last place is the grid's step, as in
 * Rump, Ogita and Oishi's "Accurate floating-point summation". The steps are so large that no total of parts is
 * rounded.
 *
 * <p>Ordinary data has nothing below the fine grid. A value that has, is counted, which bounds the error of each frame;
 * so is one that is too large to split, or not finite, and leaves no bound.
 */
final class PrefixSums {
    private static final long TOO_LARGE = Lane.toBits(Quotients.LARGEST * 0x1p-34);

    /** Added to a count of {@link #leftovers} for a value that is left out altogether. */
    private static final long LEFT_OUT = 1L << 32;

    /** Fewer rows are not worth three copies. */
    private static final int FEWEST_IN_BULK = 64;

    private final Lane lane;
    private final Tile tile;
    private final ExactSum seed;
    private final int first;
    private final double coarse;
    private final double fine;

    /**
     * For each row and then the end: the totals and the count of the rows before it, those before the tile included.
     */
    private final double[] highs;

    private final double[] lows;
    private final double[] counts;
    private final double[] subtrahends;

    /** Likewise the count of values that the parts do not add up to; absent if there are none. */
    private long @Nullable [] leftovers;

    /**
     * The rows from the tile's first consecutive one on are summed.
     *
     * @param seed the total of so many values before the tile
     */
    PrefixSums(Lane lane, Tile tile, ExactSum seed, long seedCount) {
        this.lane = lane;
        this.tile = tile;
        this.seed = seed;
        first = tile.first();
        int rows = tile.rows();
        highs = tile.scratch().doubles(rows + 1L);
        lows = tile.scratch().doubles(rows + 1L);
        counts = tile.scratch().doubles(rows + 1L);
        subtrahends = tile.scratch().doubles(FloatSum.BATCH);

        double before = seed.dividedBy(1);
        boolean seedFits = Math.abs(before) < Quotients.LARGEST;
        byte[] splittable = lane.valid();
        Magnitudes magnitudes = magnitudes(splittable);
        if (magnitudes.greatest >= TOO_LARGE) {
            splittable = splittable();
            magnitudes = magnitudes(splittable);
        }
        double bound = Lane.toDouble(magnitudes.greatest) * rows + (seedFits ? Math.abs(before) : 0);
        int exponent = Math.max(Math.getExponent(bound), Math.getExponent(Quotients.SMALLEST) + 128);
        coarse = Math.scalb(1.5, exponent + 3);
        fine = Math.scalb(coarse, Integer.SIZE - Integer.numberOfLeadingZeros(rows) - 50);

        long seedLeftover = seedFits ? splitSeed(before) : LEFT_OUT;
        if (!seedFits) {
            highs[first] = 0;
            lows[first] = 0;
        }
        counts[first] = (double) seedCount;
        if (splittable == lane.valid()
                && seedLeftover == 0
                && Math.ulp(Lane.toDouble(magnitudes.least)) >= Math.ulp(fine)) {
            split();
        } else {
            leftovers = splitWithLeftovers(seedLeftover, splittable);
        }
    }

    /** The bits of the least magnitude other than 0, and of the greatest. */
    private record Magnitudes(long least, long greatest) {}

    private Magnitudes magnitudes(byte[] included) {
        long[] values = lane.values();
        long least = TOO_LARGE;
        long greatest = 0;
        for (int i = first, rows = tile.rows(); i < rows; i++) {
            long magnitude = values[i] & Long.MAX_VALUE;
            if (magnitude > greatest && included[i] != 0) {
                greatest = magnitude;
            }
            if (((magnitude - 1) & Long.MAX_VALUE) < least - 1 && included[i] != 0) {
                least = magnitude;
            }
        }
        return new Magnitudes(least, greatest);
    }

    private byte[] splittable() {
        byte[] flags = tile.scratch().bytes(tile.rows());
        for (int i = first, rows = tile.rows(); i < rows; i++) {
            flags[i] = (byte) (lane.valid()[i] & (((lane.values()[i] & Long.MAX_VALUE) - TOO_LARGE) >>> 63));
        }
        return flags;
    }

    private long splitSeed(double rounded) {
        highs[first] = (rounded + coarse) - coarse;
        lows[first] = 0;
        if (rounded == 0) {
            return 0;
        }
        ExactSum rest = seed.copy();
        rest.add(highs[first], -1);
        lows[first] = (rest.dividedBy(1) + fine) - fine;
        rest.add(lows[first], -1);
        return rest.dividedBy(1) == 0 ? 0 : 1;
    }

    /** For values whose last places lie on the fine grid. */
    private void split() {
        long[] values = lane.values();
        byte[] valid = lane.valid();
        double[] highTotals = highs;
        double[] lowTotals = lows;
        double[] countTotals = counts;
        double shift = coarse;
        double high = highTotals[first];
        double low = lowTotals[first];
        long count = (long) countTotals[first];
        for (int i = first, rows = tile.rows(); i < rows; i++) {
            double value = Lane.toDouble(values[i] & -valid[i]);
            double upper = (value + shift) - shift;
            high += upper;
            low += value - upper;
            count += valid[i];
            highTotals[i + 1] = high;
            lowTotals[i + 1] = low;
            countTotals[i + 1] = Lane.countAsDouble(count);
        }
    }

    /** Returns the counts of leftovers, or null if there turn out to be none. */
    private long @Nullable [] splitWithLeftovers(long ofSeed, byte[] included) {
        long[] totals = tile.scratch().longs(tile.rows() + 1L);
        long[] values = lane.values();
        byte[] valid = lane.valid();
        double high = highs[first];
        double low = lows[first];
        long count = (long) counts[first];
        long left = ofSeed;
        totals[first] = left;
        for (int i = first, rows = tile.rows(); i < rows; i++) {
            double value = Lane.toDouble(values[i] & -included[i]);
            double upper = (value + coarse) - coarse;
            double lower = (value - upper + fine) - fine;
            high += upper;
            low += lower;
            count += valid[i];
            left += (value - upper == lower ? 0 : 1) + (valid[i] - included[i]) * LEFT_OUT;
            highs[i + 1] = high;
            lows[i + 1] = low;
            counts[i + 1] = Lane.countAsDouble(count);
            totals[i + 1] = left;
        }
        return left == 0 ? null : totals;
    }

    boolean isExact() {
        return leftovers == null;
    }

    long countBefore(int row) {
        return (long) counts[row];
    }

    ExactSum totalBefore(int row) {
        ExactSum total = isExact() ? ExactSum.zero() : seed.copy();
        if (isExact()) {
            total.add(highs[row], 1);
            total.add(lows[row], 1);
        }
        for (int i = first; i < row && !isExact(); i++) {
            total.add(Lane.toDouble(lane.values()[i] & -lane.valid()[i]), 1);
        }
        return total;
    }

    /**
     * Gives consecutive rows the totals of their frames, which {@link FrameRule#countsRows}. Returns the last row's
     * partition, which like the first one's is a place to search from.
     */
    int ofRows(FrameRule rule, int firstPartition, int from, int rows, double[] high, double[] low, double[] count) {
        int[] starts = tile.partitionStarts();
        int partition = firstPartition;
        for (int row = from; row < from + rows; ) {
            while (starts[partition + 1] <= row) {
                partition++;
            }
            int start = Math.max(first, starts[partition]);
            int end = starts[partition + 1];
            int to = Math.min(end, from + rows);
            if (rule.startsUnbounded()) {
                ofPrefixes(rule.lastOffset() + 1, start, end, row, to, from, high, low, count);
            } else {
                ofRanges(rule.firstOffset(), rule.lastOffset() + 1, start, end, row, to, from, high, low, count);
            }
            row = to;
        }
        return partition;
    }

    private void ofPrefixes(
            long toEnd, int start, int end, int from, int to, int base, double[] high, double[] low, double[] count) {
        double highBefore = start == first ? 0 : highs[start];
        double lowBefore = start == first ? 0 : lows[start];
        double countBefore = start == first ? 0 : counts[start];
        int shift = (int) Math.max(start - to, Math.min(end - from, toEnd));
        if (start == first && from + shift >= start && to + shift <= end + 1) {
            System.arraycopy(highs, from + shift, high, from - base, to - from);
            System.arraycopy(lows, from + shift, low, from - base, to - from);
            System.arraycopy(counts, from + shift, count, from - base, to - from);
            return;
        }
        for (int i = from; i < to; i++) {
            int last = Math.max(start, Math.min(end, i + shift));
            high[i - base] = highs[last] - highBefore;
            low[i - base] = lows[last] - lowBefore;
            count[i - base] = counts[last] - countBefore;
        }
    }

    private void ofRanges(
            long toStart,
            long toEnd,
            int start,
            int end,
            int from,
            int to,
            int base,
            double[] high,
            double[] low,
            double[] count) {
        int startShift = (int) Math.max(start - to, Math.min(end - from, toStart));
        int endShift = (int) Math.max(startShift, Math.min(end - from, toEnd));
        if (to - from >= FEWEST_IN_BULK && from + startShift >= start && to + endShift <= end + 1) {
            subtractShifted(highs, from + endShift, from + startShift, high, from - base, to - from);
            subtractShifted(lows, from + endShift, from + startShift, low, from - base, to - from);
            subtractShifted(counts, from + endShift, from + startShift, count, from - base, to - from);
            return;
        }
        for (int i = from; i < to; i++) {
            int a = Math.max(start, Math.min(end, i + startShift));
            int b = Math.max(start, Math.min(end, i + endShift));
            high[i - base] = highs[b] - highs[a];
            low[i - base] = lows[b] - lows[a];
            count[i - base] = counts[b] - counts[a];
        }
    }

    /** The compiler makes vector instructions only of a loop that has the same index in every array. */
    private void subtractShifted(double[] totals, int later, int earlier, double[] into, int at, int count) {
        System.arraycopy(totals, later, into, at, count);
        System.arraycopy(totals, earlier, subtrahends, at, count);
        double[] less = subtrahends;
        for (int i = at; i < at + count; i++) {
            into[i] -= less[i];
        }
    }

    /** Gives consecutive rows the totals of frames of any kind. */
    void ofPieces(List<FrameRanges> pieces, int from, int rows, double[] high, double[] low, double[] count) {
        // The seed is in every total, and so in no difference. It belongs to every frame if there is one.
        Arrays.fill(high, 0, rows, highs[first]);
        Arrays.fill(low, 0, rows, lows[first]);
        Arrays.fill(count, 0, rows, counts[first]);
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
    }

    /** How far the total of a row's frame may lie from that of its parts. */
    double slack(List<FrameRanges> pieces, int row) {
        long[] totals = Objects.requireNonNull(leftovers);
        long found = totals[first];
        for (int k = 0; k < pieces.size(); k++) {
            FrameRanges piece = pieces.get(k);
            found += totals[piece.ends()[row]] - totals[Math.max(first, piece.starts()[row])];
        }
        return found >= LEFT_OUT ? Double.POSITIVE_INFINITY : (double) found * Math.ulp(fine);
    }
}
