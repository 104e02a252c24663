package dev.mullion.engine.function;

import static dev.mullion.engine.column.Lane.countAsDouble;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.ValueType;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.Term;
import java.util.List;

/**
 * A state is a count, a mean and the sum of squared deviations from it, updated as Welford does and combined as Chan,
 * Golub and LeVeque do. Equal values leave that sum at exactly 0.
 *
 * @param correction what is taken from the count before dividing by it: 1 for a sample, 0 for a population
 */
record Variance(int correction, boolean root) implements SlidingFold, GroupingFold {
    static final List<WindowFunction> FUNCTIONS = List.of(
            of("var_samp", 1, false, "The sample variance; null for one value.").alias("variance"),
            of("var_pop", 0, false, "The population variance."),
            of("stddev_samp", 1, true, "The sample standard deviation; null for one value.")
                    .alias("stddev"),
            of("stddev_pop", 0, true, "The population standard deviation."),
            WindowFunction.of(
                    "sem",
                    "x",
                    "float64",
                    "The standard error of the mean: stddev_samp / sqrt(count).",
                    Variance::standardError));

    private static Term standardError(CallSite call) {
        Term count = call.aggregate(new Count(), ValueType.INT64, call.float64(0));
        return Scalars.apply(
                "/",
                call.aggregate(new Variance(1, true), ValueType.FLOAT64, call.float64(0)),
                Scalars.apply("sqrt", count));
    }

    private static WindowFunction of(String name, int correction, boolean root, String summary) {
        return WindowFunction.of(
                name,
                "x",
                "float64",
                summary,
                call -> call.aggregate(new Variance(correction, root), ValueType.FLOAT64, call.float64(0)));
    }

    @Override
    public int width() {
        return 3;
    }

    @Override
    public void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base) {
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        int n = (int) states[3 * seed];
        double mean = Lane.toDouble(states[3 * seed + 1]);
        double squares = Lane.toDouble(states[3 * seed + 2]);
        for (int k = 0, row = first; k < count; k++, row += step) {
            if (valid[row] != 0) {
                double value = Lane.toDouble(values[row]);
                double deviation = value - mean;
                mean += deviation * (1 / countAsDouble(++n));
                squares += deviation * (value - mean);
            }
            states[3 * (base + row)] = n;
            states[3 * (base + row) + 1] = Lane.toBits(mean);
            states[3 * (base + row) + 2] = Lane.toBits(squares);
        }
    }

    @Override
    public void combine(long[] states, int[] earlier, int[] later, int count, int base) {
        for (int i = 0; i < count; i++) {
            int a = 3 * earlier[i];
            int b = 3 * later[i];
            int target = 3 * (base + i);
            int countA = (int) states[a];
            int countB = (int) states[b];
            if (countA == 0 || countB == 0) {
                int other = countA == 0 ? b : a;
                states[target + 1] = states[other + 1];
                states[target + 2] = states[other + 2];
            } else {
                double meanA = Lane.toDouble(states[a + 1]);
                double gap = Lane.toDouble(states[b + 1]) - meanA;
                double shift = gap * (countAsDouble(countB) / countAsDouble(countA + countB));
                states[target + 2] = Lane.toBits(Lane.toDouble(states[a + 2])
                        + Lane.toDouble(states[b + 2])
                        + gap * shift * countAsDouble(countA));
                states[target + 1] = Lane.toBits(meanA + shift);
            }
            states[target] = (long) countA + countB;
        }
    }

    @Override
    public void finish(long[] states, int[] at, int count, Lane out) {
        long[] values = out.values();
        byte[] valid = out.valid();
        for (int i = 0; i < count; i++) {
            int divisor = (int) states[3 * at[i]] - correction;
            values[i] = result(Lane.toDouble(states[3 * at[i] + 2]), divisor);
            valid[i] = (byte) (-divisor >>> 31);
        }
    }

    @Override
    public void slide(Lane operand, int first, int count, long[] states, int least, Lane out) {
        long[] values = operand.values();
        byte[] given = operand.valid();
        long[] results = out.values();
        byte[] valid = out.valid();
        int tooFew = Math.max(least - 1, correction);
        int n = 0;
        double mean = 0;
        double squares = 0;
        for (int k = 0; k < count; k++) {
            if (given[first + k] != 0) {
                double value = Lane.toDouble(values[first + k]);
                double deviation = value - mean;
                mean += deviation * (1 / countAsDouble(++n));
                squares += deviation * (value - mean);
            }
            int tail = (int) states[3 * k];
            double all = Lane.toDouble(states[3 * k + 2]) + squares;
            if (tail != 0 && n != 0) {
                double gap = mean - Lane.toDouble(states[3 * k + 1]);
                all += gap * (gap * (countAsDouble(n) / countAsDouble(tail + n))) * countAsDouble(tail);
            }
            results[first + k] = result(all, tail + n - correction);
            valid[first + k] = (byte) ((tooFew - tail - n) >>> 31);
        }
    }

    @Override
    public void add(Lane operand, int[] groups, int count, long[] states) {
        Lane[] operands = {operand};
        for (int i = 0; i < count; i++) {
            scan(operands, i, 1, 1, states, groups[i], groups[i] - i);
        }
    }

    private long result(double squares, int divisor) {
        double variance = Math.abs(squares) / countAsDouble(divisor);
        return Double.doubleToLongBits(root ? Math.sqrt(variance) : variance);
    }
}
