package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.ValueType;
import java.util.Arrays;
import java.util.List;

/** A state is a count, a mean and the sums of the deviations' second to fourth powers, combined as Pébay does. */
record Shape(boolean kurtosis) implements StepFold {
    static final List<WindowFunction> FUNCTIONS = List.of(
            of("skewness", false, "The sample skewness, corrected for bias; null below 3 values or if all are equal."),
            of(
                    "kurtosis",
                    true,
                    "The sample excess kurtosis, corrected for bias; null below 4 values or if all are equal."));

    private static WindowFunction of(String name, boolean kurtosis, String summary) {
        return WindowFunction.of(
                name,
                "x",
                "float64",
                summary,
                call -> call.aggregate(new Shape(kurtosis), ValueType.FLOAT64, call.float64(0)));
    }

    @Override
    public int width() {
        return 5;
    }

    @Override
    public void lift(Lane[] operands, int row, long[] states, int target) {
        states[target + 1] = operands[0].values()[row];
        Arrays.fill(
                states,
                target + 2,
                target + 5,
                Lane.toBits(Double.isFinite(Lane.toDouble(states[target + 1])) ? 0 : Double.NaN));
    }

    @Override
    public void merge(long[] states, int a, int b, int target) {
        double count = (double) states[a] + states[b];
        double p = states[a] / count;
        double q = states[b] / count;
        double gap = Lane.toDouble(states[b + 1]) - Lane.toDouble(states[a + 1]);
        double a2 = Lane.toDouble(states[a + 2]);
        double b2 = Lane.toDouble(states[b + 2]);
        double a3 = Lane.toDouble(states[a + 3]);
        double b3 = Lane.toDouble(states[b + 3]);
        double between = gap * gap * p * q * count;
        states[target + 4] = Lane.toBits(Lane.toDouble(states[a + 4])
                + Lane.toDouble(states[b + 4])
                + gap * gap * (between * (p * p - p * q + q * q) + 6 * (p * p * b2 + q * q * a2))
                + 4 * gap * (p * b3 - q * a3));
        states[target + 3] = Lane.toBits(a3 + b3 + gap * (between * (p - q) + 3 * (p * b2 - q * a2)));
        states[target + 2] = Lane.toBits(a2 + b2 + between);
        states[target + 1] = Lane.toBits(Lane.toDouble(states[a + 1]) + gap * q);
    }

    @Override
    public void result(long[] states, int state, Lane out, int row) {
        double n = (double) states[state];
        double variance = Lane.toDouble(states[state + 2]) / n;
        double value = kurtosis
                ? (n - 1)
                        / ((n - 2) * (n - 3))
                        * ((n + 1) * (Lane.toDouble(states[state + 4]) / n / variance / variance) - 3 * (n - 1))
                : Math.sqrt(n * (n - 1))
                        / (n - 2)
                        * (Lane.toDouble(states[state + 3]) / n / variance / Math.sqrt(variance));
        StepFold.set(out, row, n > (kurtosis ? 3 : 2) && variance != 0, value);
    }
}
