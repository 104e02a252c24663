package dev.mullion.engine.function.moment;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.function.aggregate.SlidingAccumulator;
import dev.mullion.engine.function.sum.Quotients;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The loops of a {@link Variance} for values that need no exponent, and whose distances are one subtraction: nearly
 * all. The arithmetic is the same, step for step.
 */
record UnscaledVariance(Variance general) implements SlidingAccumulator {
    private static final int WIDTH = Variance.WIDTH;
    private static final int ORIGIN = 1 + Axis.ORIGIN;
    private static final int EXPONENT = 1 + Axis.EXPONENT;
    private static final int MEAN = 1 + Axis.MEAN;
    private static final int SQUARES = 1 + Axis.SQUARES;
    private static final long LEAST = Lane.toBits(0x1p-128);
    private static final long BEYOND = Lane.toBits(0x1p128);

    private static final double[] RECIPROCALS =
            IntStream.range(0, 1024).mapToDouble(count -> 1.0 / count).toArray();

    static boolean suits(Kind kind, Lane lane, int rows) {
        long[] values = lane.values();
        byte[] valid = lane.valid();
        if (kind == Kind.FLOAT) {
            for (int i = 0; i < rows; i++) {
                long magnitude = values[i] & Long.MAX_VALUE;
                if (magnitude - LEAST + Long.MIN_VALUE >= BEYOND - LEAST + Long.MIN_VALUE
                        && valid[i] != 0
                        && Axis.exponentOf(Lane.toDouble(magnitude)) != 0) {
                    return false;
                }
            }
            return true;
        }
        long large = 0;
        for (int i = 0; i < rows; i++) {
            large |= (values[i] ^ (values[i] << 1)) & -valid[i];
        }
        return large >= 0 && (kind == Kind.INTEGER || kind == Kind.DURATION);
    }

    private boolean isFloat() {
        return general.axis().kind() == Kind.FLOAT;
    }

    private static double distance(boolean isFloat, long value, long origin) {
        return isFloat ? Lane.toDouble(value) - Lane.toDouble(origin) : (double) (value - origin);
    }

    /** Whether a state, which may come from other rows, suits these loops too. */
    private static boolean suits(boolean isFloat, long[] states, int state) {
        long origin = states[state + ORIGIN];
        return states[state] == 0 || (isFloat ? states[state + EXPONENT] == 0 : (origin ^ (origin << 1)) >= 0);
    }

    @Override
    public int width() {
        return WIDTH;
    }

    @Override
    public void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base) {
        if (!suits(isFloat(), states, WIDTH * seed)) {
            general.scan(operands, first, count, step, states, seed, base);
            return;
        }
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        boolean isFloat = isFloat();
        boolean isEmpty = states[WIDTH * seed] == 0;
        long origin = isEmpty ? firstValue(operands[0], first, count, step) : states[WIDTH * seed + ORIGIN];
        Running running = new Running();
        if (!isEmpty) {
            running.load(states, WIDTH * seed);
        }
        for (int k = 0, row = first; k < count; k++, row += step) {
            if (valid[row] != 0) {
                running.add(distance(isFloat, values[row], origin));
            }
            running.store(origin, states, WIDTH * (base + row));
        }
    }

    /** A state on its way through a loop, which the JIT compiler keeps in registers. */
    private static final class Running {
        long count;
        double mean;
        double squares;
        double meanBefore;
        double squaresBefore;

        void add(double distance) {
            double gap = distance - meanBefore - mean;
            double shift = gap * reciprocal(count + 1);
            mean += shift;
            squares += increase(distance, gap, shift, Lane.countAsDouble(count++));
            if ((count & (Axis.STEPS - 1)) == 0) {
                double settledMean = meanBefore + mean;
                mean = Quotients.errorOfSum(meanBefore, mean, settledMean);
                meanBefore = settledMean;
                double settledSquares = squaresBefore + squares;
                squares = Quotients.errorOfSum(squaresBefore, squares, settledSquares);
                squaresBefore = settledSquares;
            }
        }

        void load(long[] states, int state) {
            count = states[state];
            mean = Lane.toDouble(states[state + MEAN]);
            meanBefore = Lane.toDouble(states[state + MEAN + 1]);
            squares = Lane.toDouble(states[state + SQUARES]);
            squaresBefore = Lane.toDouble(states[state + SQUARES + 1]);
        }

        void store(long origin, long[] states, int state) {
            states[state] = count;
            states[state + ORIGIN] = origin;
            states[state + EXPONENT] = 0;
            states[state + MEAN] = Lane.toBits(mean);
            states[state + MEAN + 1] = Lane.toBits(meanBefore);
            states[state + SQUARES] = Lane.toBits(squares);
            states[state + SQUARES + 1] = Lane.toBits(squaresBefore);
        }
    }

    private static double reciprocal(long count) {
        return count < RECIPROCALS.length ? RECIPROCALS[(int) count] : 1 / Lane.countAsDouble(count);
    }

    /** What a value adds to the squares. Its distance less itself is 0, or NaN if it is not finite. */
    @SuppressWarnings("IdentityBinaryExpression")
    private static double increase(double distance, double gap, double shift, double countBefore) {
        return gap * shift * countBefore + (distance - distance);
    }

    private static long firstValue(Lane lane, int first, int count, int step) {
        for (int k = 0, row = first; k < count; k++, row += step) {
            if (lane.valid()[row] != 0) {
                return lane.values()[row];
            }
        }
        return 0;
    }

    @Override
    public void slide(Lane operand, int pivot, int end, boolean alsoRowBefore, long[] tails, int least, Lane out) {
        long[] values = operand.values();
        byte[] given = operand.valid();
        long[] results = out.values();
        byte[] valid = out.valid();
        boolean isFloat = isFloat();
        long tooFew = Math.max(least - 1, general.correction());
        if (alsoRowBefore) {
            out.setDouble(pivot - 1, tails[0] > tooFew, general.resultOf(Axis.total(tails, SQUARES), tails[0]));
        }
        long origin = firstValue(operand, pivot, end - pivot, 1);
        Running head = new Running();
        for (int row = pivot, tail = WIDTH; row < end; row++, tail += WIDTH) {
            if (given[row] != 0) {
                head.add(distance(isFloat, values[row], origin));
            }
            long n = head.count;
            long earlier = tails[tail];
            double all = Lane.toDouble(tails[tail + SQUARES]) + head.squares;
            if (earlier != 0 && n != 0) {
                double gap = distance(isFloat, origin, tails[tail + ORIGIN])
                        + (head.meanBefore - Lane.toDouble(tails[tail + MEAN + 1]))
                        + (head.mean - Lane.toDouble(tails[tail + MEAN]));
                double shift = gap * (Lane.countAsDouble(n) / Lane.countAsDouble(earlier + n));
                all += gap * shift * Lane.countAsDouble(earlier);
            }
            all += Lane.toDouble(tails[tail + SQUARES + 1]) + head.squaresBefore;
            results[row] = Double.doubleToLongBits(general.resultOf(all, earlier + n));
            valid[row] = (byte) ((tooFew - earlier - n) >>> 63);
        }
    }

    @Override
    public void combine(long[] states, int[] earlier, int[] later, int from, int to, int base) {
        for (int i = from; i < to; i++) {
            int a = WIDTH * earlier[i];
            int b = WIDTH * later[i];
            long count = states[a] + states[b];
            if (states[a] == 0 || states[b] == 0) {
                System.arraycopy(states, states[a] == 0 ? b : a, states, WIDTH * (base + i), WIDTH);
            } else {
                general.merge(states, a, b, WIDTH * (base + i));
                states[WIDTH * (base + i)] = count;
            }
        }
    }

    @Override
    public void finish(long[] states, int[] at, int from, int to, Lane out) {
        for (int i = from; i < to; i++) {
            general.result(states, WIDTH * at[i], out, i);
        }
    }

    @Override
    public void addEach(Lane[] operands, int[] targets, int rows, long[] states, long @Nullable [] after) {
        int spare = states.length - WIDTH;
        for (int i = addPlain(operands[0], targets, 0, rows, states, after); i < rows; ) {
            general.scan(operands, i, 1, 1, states, targets[i], spare / WIDTH - i);
            System.arraycopy(states, spare, states, WIDTH * targets[i], WIDTH);
            if (after != null) {
                System.arraycopy(states, spare, after, WIDTH * (i + 1), WIDTH);
            }
            i = addPlain(operands[0], targets, i + 1, rows, states, after);
        }
    }

    /** Stops at a row that starts or settles its state, and returns it. A loop without a call keeps its registers. */
    private int addPlain(Lane lane, int[] targets, int from, int to, long[] states, long @Nullable [] after) {
        long[] values = lane.values();
        byte[] valid = lane.valid();
        boolean isFloat = isFloat();
        for (int i = from; i < to; i++) {
            int state = WIDTH * targets[i];
            if (valid[i] != 0) {
                long before = states[state];
                long origin = states[state + ORIGIN];
                if (before == 0 || ((before + 1) & (Axis.STEPS - 1)) == 0 || !suits(isFloat, states, state)) {
                    return i;
                }
                double distance = distance(isFloat, values[i], origin);
                double mean = Lane.toDouble(states[state + MEAN]);
                double gap = distance - Lane.toDouble(states[state + MEAN + 1]) - mean;
                double count = Lane.countAsDouble(before);
                double shift = gap * (1 / (count + 1));
                states[state] = before + 1;
                states[state + MEAN] = Lane.toBits(mean + shift);
                states[state + SQUARES] =
                        Lane.toBits(Lane.toDouble(states[state + SQUARES]) + increase(distance, gap, shift, count));
            }
            if (after != null) {
                System.arraycopy(states, state, after, WIDTH * (i + 1), WIDTH);
            }
        }
        return to;
    }
}
