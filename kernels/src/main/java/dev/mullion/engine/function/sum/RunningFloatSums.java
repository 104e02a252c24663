package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.function.Recurrence;
import dev.mullion.engine.function.Totalizer;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.simd.Loops;
import java.util.Objects;

/**
 * The exact totals or means of floats in many partitions at once. A partition has a count and two doubles: the rounded
 * total, and the total of what that lost. In the rare case that the second loses something too, or a value is not
 * finite, that goes to an {@link ExactSum}, and a fourth long bounds its size.
 */
record RunningFloatSums(boolean mean, long minCount) implements Recurrence, Totalizer {
    private static final int WIDTH = 4;
    private static final int HIGH = 1;
    private static final int LOW = 2;
    private static final int SLACK = 3;

    @Override
    public Summary start(int partitions) {
        return new Summary(partitions, WIDTH);
    }

    @Override
    public void add(Lane[] operands, int[] partitions, int rows, Summary summary) {
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        long[] states = summary.words();
        for (int i = 0; i < rows; i++) {
            add(values[i], valid[i], partitions[i], states, summary);
        }
    }

    @Override
    public void addAll(Lane[] operands, int partition, int rows, Summary summary, Scratch scratch) {
        long[] values = operands[0].values();
        long[] states = summary.words();
        long count = states[WIDTH * partition] + rows - operands[0].clearNulls(0, rows);
        Grid.Magnitudes magnitudes = Grid.Magnitudes.of(values, 0, rows);
        Grid grid = magnitudes.canBeSplit() ? Grid.of(magnitudes, rows, 0) : null;
        if (grid != null && grid.holdsAll()) {
            double[] parts = scratch.doubles(2);
            Loops.ACTIVE.sumParts(values, rows, grid.coarse(), parts);
            add(Lane.toBits(parts[0]), (byte) 1, partition, states, summary);
            add(Lane.toBits(parts[1]), (byte) 1, partition, states, summary);
        } else {
            for (int i = 0; i < rows; i++) {
                add(values[i], (byte) 1, partition, states, summary);
            }
        }
        states[WIDTH * partition] = count;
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
        long[] states = earlier.words();
        for (int partition = 0; partition < earlier.partitions(); partition++) {
            int state = WIDTH * partition;
            add(later.words()[state + HIGH], (byte) 1, partition, states, earlier);
            add(later.words()[state + LOW], (byte) 1, partition, states, earlier);
            states[state] += later.words()[state] - 2;
            if (later.object(partition) != null) {
                widenSlack(Lane.toDouble(later.words()[state + SLACK]), partition, earlier)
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
        int state = WIDTH * partition;
        double value = Lane.toDouble(bits & -valid);
        double high = Lane.toDouble(states[state + HIGH]);
        double low = Lane.toDouble(states[state + LOW]);
        double newHigh = high + value;
        double error = Quotients.errorOfSum(high, value, newHigh);
        double newLow = low + error;
        double lost = Quotients.errorOfSum(low, error, newLow);
        states[state] += valid;
        if (lost != 0) {
            double aside = Double.isFinite(lost) ? lost : value;
            widenSlack(Math.abs(aside), partition, summary).add(aside, 1);
            if (!Double.isFinite(lost)) {
                return;
            }
        }
        states[state + HIGH] = Lane.toBits(newHigh);
        states[state + LOW] = Lane.toBits(newLow);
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

    private void result(int partition, long[] states, Summary summary, Lane out, int row) {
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
