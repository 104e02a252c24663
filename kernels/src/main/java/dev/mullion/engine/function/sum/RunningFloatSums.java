package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.function.PartitionRanges;
import dev.mullion.engine.function.Recurrence;
import dev.mullion.engine.function.Totalizer;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.simd.Loops;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The exact totals or means of floats in many partitions at once. A partition has a count and two doubles: the rounded
 * total, and the total of what that lost. In the rare case that the second loses something too, or a value is not
 * finite, that goes to an {@link ExactSum}, and a fourth long bounds its size.
 */
record RunningFloatSums(boolean mean, long minCount) implements Recurrence, Totalizer {
    static final int WIDTH = 4;
    private static final int HIGH = 1;
    private static final int LOW = 2;
    private static final int SLACK = 3;

    /** With so many rows of each partition at hand, it pays to total their parts first. */
    private static final int FEWEST_ROWS_TO_SPLIT = 8;

    @Override
    public Summary start(int partitions) {
        return new Summary(partitions, WIDTH);
    }

    @Override
    public void add(Lane[] operands, int[] partitions, int rows, Summary summary) {
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        long[] states = summary.words();
        Grid grid = null;
        if (summary.partitions() <= rows / FEWEST_ROWS_TO_SPLIT) {
            operands[0].clearNulls(0, rows);
            grid = gridOf(values, 0, rows);
        }
        if (grid == null) {
            for (int i = 0; i < rows; i++) {
                add(values[i], valid[i], partitions[i], states, summary);
            }
            return;
        }
        values = withoutSmall(values, 0, rows, grid, row -> partitions[row], summary);
        double[] parts = sumParts(values, partitions, rows, grid.coarse(), summary.partitions());
        int[] counts = new int[summary.partitions()];
        if (needsCounts(summary)) {
            count(valid, partitions, rows, counts);
        }
        for (int partition = 0; partition < counts.length; partition++) {
            addParts(parts[2 * partition], parts[2 * partition + 1], counts[partition], partition, summary);
        }
    }

    /** A total, unlike a mean, need count only until every partition has enough values. */
    private boolean needsCounts(Summary summary) {
        boolean needs = mean;
        for (int partition = 0; partition < summary.partitions() && !needs; partition++) {
            needs = summary.words()[WIDTH * partition] < Math.max(1, minCount);
        }
        return needs;
    }

    private static void count(byte[] valid, int[] partitions, int rows, int[] counts) {
        for (int i = 0; i < rows; i++) {
            counts[partitions[i]] += valid[i];
        }
    }

    /** A grid for these values, if they can be split. Nulls must be 0. */
    private static @Nullable Grid gridOf(long[] values, int from, int to) {
        Grid.Magnitudes magnitudes = Grid.Magnitudes.of(values, from, to);
        return magnitudes.canBeSplit() ? Grid.of(magnitudes, to - from, 0) : null;
    }

    /**
     * Adds the values that may be finer than the grid one by one, uncounted. If there can be any, it returns a copy of
     * the range with 0 for them, and else the array itself.
     */
    private static long[] withoutSmall(
            long[] values, int from, int to, Grid grid, IntUnaryOperator partitionOf, Summary summary) {
        if (grid.holdsAll()) {
            return values;
        }
        long[] others = Arrays.copyOfRange(values, from, to);
        long least = Lane.toBits(grid.fine());
        for (int row = from; row < to; row++) {
            if ((values[row] & Long.MAX_VALUE) < least && values[row] != 0) {
                addParts(Lane.toDouble(values[row]), 0, 0, partitionOf.applyAsInt(row), summary);
                others[row - from] = 0;
            }
        }
        return others;
    }

    /** For each partition, the totals of its high and its low parts. */
    private static double[] sumParts(long[] values, int[] partitions, int rows, double coarse, int count) {
        double[] parts = new double[2 * count];
        for (int i = 0; i < rows; i++) {
            int at = 2 * partitions[i];
            double value = Lane.toDouble(values[i]);
            double high = (value + coarse) - coarse;
            parts[at] += high;
            parts[at + 1] += value - high;
        }
        return parts;
    }

    private static void addParts(double high, double low, long count, int partition, Summary summary) {
        long[] states = summary.words();
        add(Lane.toBits(high), (byte) 1, partition, states, summary);
        add(Lane.toBits(low), (byte) 1, partition, states, summary);
        states[WIDTH * partition] += count - 2;
    }

    @Override
    public void add(Lane[] operands, PartitionRanges runs, Summary summary, Scratch scratch) {
        long[] values = operands[0].values();
        double[] parts = scratch.doubles(2);
        for (int run = 0; run < runs.count(); run++) {
            int from = runs.starts()[run];
            int to = runs.starts()[run + 1];
            int partition = runs.partitions()[run];
            int count = to - from - operands[0].clearNulls(from, to);
            Grid grid = gridOf(values, from, to);
            if (grid == null) {
                for (int i = from; i < to; i++) {
                    add(values[i], operands[0].valid()[i], partition, summary.words(), summary);
                }
                continue;
            }
            long[] large = withoutSmall(values, from, to, grid, row -> partition, summary);
            int first = large == values ? from : 0;
            Loops.ACTIVE.sumParts(large, first, first + to - from, grid.coarse(), parts);
            addParts(parts[0], parts[1], count, partition, summary);
        }
    }

    @Override
    public void advance(Lane[] operands, int[] partitions, int rows, Summary summary, Lane out, Scratch scratch) {
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        long[] states = summary.words();
        for (int i = 0; i < rows; i++) {
            add(values[i], valid[i], partitions[i], states, summary);
            result(partitions[i], states, summary, out, i);
        }
    }

    @Override
    public boolean isExact() {
        return true;
    }

    @Override
    public void merge(Summary earlier, Summary later) {
        long[] states = later.words();
        for (int partition = 0; partition < earlier.partitions(); partition++) {
            int state = WIDTH * partition;
            addParts(
                    Lane.toDouble(states[state + HIGH]),
                    Lane.toDouble(states[state + LOW]),
                    states[state],
                    partition,
                    earlier);
            if (later.object(partition) != null) {
                widenSlack(Lane.toDouble(states[state + SLACK]), partition, earlier)
                        .add(rest(partition, later));
            }
        }
    }

    @Override
    public void finish(Summary summary, Lane out) {
        for (int partition = 0; partition < summary.partitions(); partition++) {
            result(partition, summary.words(), summary, out, partition);
        }
    }

    private static void add(long bits, byte valid, int partition, long[] states, Summary summary) {
        add(bits, valid, 1, partition, states, summary);
    }

    /** @param sign 1 to add the value, and -1 to take it away */
    static void add(long bits, byte valid, int sign, int partition, long[] states, Summary summary) {
        int state = WIDTH * partition;
        double given = Lane.toDouble(bits & -valid);
        double value = sign < 0 ? -given : given;
        double high = Lane.toDouble(states[state + HIGH]);
        double low = Lane.toDouble(states[state + LOW]);
        double newHigh = high + value;
        double error = Quotients.errorOfSum(high, value, newHigh);
        double newLow = low + error;
        double lost = Quotients.errorOfSum(low, error, newLow);
        states[state] += (long) sign * valid;
        if (lost != 0) {
            double aside = Double.isFinite(lost) ? lost : given;
            widenSlack(Math.abs(aside), partition, summary).add(aside, Double.isFinite(lost) ? 1 : sign);
            if (!Double.isFinite(lost)) {
                return;
            }
        }
        states[state + HIGH] = Lane.toBits(newHigh);
        states[state + LOW] = Lane.toBits(newLow);
    }

    static void clear(int partition, Summary summary) {
        Arrays.fill(summary.words(), WIDTH * partition, WIDTH * (partition + 1), 0);
        summary.setObject(partition, null);
    }

    /** Where values also leave: lets the rounded total take what it can, and drops a rest that has come back to 0. */
    static void settle(int partition, Summary summary) {
        long[] states = summary.words();
        int state = WIDTH * partition;
        double high = Lane.toDouble(states[state + HIGH]);
        double low = Lane.toDouble(states[state + LOW]);
        double error = Quotients.errorOfSum(high, low, high + low);
        if (Double.isFinite(error)) {
            states[state + HIGH] = Lane.toBits(high + low);
            states[state + LOW] = Lane.toBits(error);
        }
        if (summary.object(partition) != null && rest(partition, summary).dividedBy(1) == 0) {
            summary.setObject(partition, null);
            states[state + SLACK] = 0;
        }
    }

    /** Returns the sum that takes what the two doubles lack, which is about to grow by at most this much. */
    private static ExactSum widenSlack(double size, int partition, Summary summary) {
        if (summary.object(partition) == null) {
            summary.setObject(partition, ExactSum.zero().words());
        }
        int slack = WIDTH * partition + SLACK;
        summary.words()[slack] = Lane.toBits(Math.nextUp(Lane.toDouble(summary.words()[slack]) + size));
        return rest(partition, summary);
    }

    private static ExactSum rest(int partition, Summary summary) {
        return new ExactSum((long[]) Objects.requireNonNull(summary.object(partition)));
    }

    void result(int partition, long[] states, Summary summary, Lane out, int row) {
        int state = WIDTH * partition;
        long count = states[state];
        double high = Lane.toDouble(states[state + HIGH]);
        double low = Lane.toDouble(states[state + LOW]);
        double result = high + low;
        if (count > 0 && (mean || states[state + SLACK] != 0)) {
            long divisor = mean ? count : 1;
            result = Quotients.ifCertain(high, low, Lane.toDouble(states[state + SLACK]), Lane.countAsDouble(divisor));
            result = Double.isNaN(result) ? exactly(high, low, divisor, partition, summary) : result;
        }
        out.setDouble(row, count > 0 && count >= minCount, result);
    }

    private static double exactly(double high, double low, long divisor, int partition, Summary summary) {
        ExactSum total = summary.object(partition) == null ? ExactSum.zero() : rest(partition, summary);
        total.add(high, 1);
        total.add(low, 1);
        double result = total.dividedBy(divisor);
        total.add(high, -1);
        total.add(low, -1);
        return result;
    }
}
