package dev.mullion.engine.function.moment;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.aggregate.StepwiseAccumulator;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.List;

/**
 * A state is a count, an {@link Axis} and the sums of the deviations' third and fourth powers, combined as Pébay does.
 */
public record HigherMoments(boolean kurtosis, Axis axis) implements StepwiseAccumulator {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            of("skewness", false, "The sample skewness, corrected for bias; null below 3 values or if all are equal."),
            of(
                    "kurtosis",
                    true,
                    "The sample excess kurtosis, corrected for bias; null below 4 values or if all are equal."));

    /** Like the words of the axis, these count from its start. */
    private static final int CUBES = Axis.WIDTH;

    private static final int FOURTHS = CUBES + 2;

    private static WindowFunction of(String name, boolean kurtosis, String summary) {
        return WindowFunction.of(name, "x", "float64", summary, call -> {
            BoundExpr value = call.unrounded(0);
            return call.aggregate(new HigherMoments(kurtosis, Axis.of(value)), ValueType.FLOAT64, value);
        });
    }

    @Override
    public int width() {
        return FOURTHS + 3;
    }

    @Override
    public boolean commutes() {
        return true;
    }

    @Override
    public void lift(Lane[] operands, int row, long[] states, int target) {
        axis.lift(operands[0], row, states, target + 1);
        for (int word = CUBES; word <= FOURTHS + 1; word++) {
            states[target + 1 + word] = 0;
        }
    }

    @Override
    public void merge(long[] states, int earlier, int later, int target) {
        int a = earlier + 1;
        int b = later + 1;
        long both = states[earlier] + states[later];
        double count = Lane.countAsDouble(both);
        double p = Lane.countAsDouble(states[earlier]) / count;
        double q = Lane.countAsDouble(states[later]) / count;
        int exponent = Axis.commonExponent(states, a, b);
        int scaleOfA = Axis.rescaling(states, a, exponent);
        int scaleOfB = Axis.rescaling(states, b, exponent);
        double gap = axis.gap(states, a, b, exponent);
        double a2 = Axis.scaled(Axis.total(states, a + Axis.SQUARES), 2 * scaleOfA);
        double b2 = Axis.scaled(Axis.total(states, b + Axis.SQUARES), 2 * scaleOfB);
        double a3 = Axis.scaled(Axis.total(states, a + CUBES), 3 * scaleOfA);
        double b3 = Axis.scaled(Axis.total(states, b + CUBES), 3 * scaleOfB);
        double between = gap * gap * p * q * count;
        double fourths = gap * gap * (between * (p * p - p * q + q * q) + 6 * (p * p * b2 + q * q * a2))
                + 4 * gap * (p * b3 - q * a3);
        double cubes = gap * (between * (p - q) + 3 * (p * b2 - q * a2));
        Axis.add(states, a + FOURTHS, 4 * scaleOfA, b + FOURTHS, 4 * scaleOfB, fourths, target + 1 + FOURTHS, both);
        Axis.add(states, a + CUBES, 3 * scaleOfA, b + CUBES, 3 * scaleOfB, cubes, target + 1 + CUBES, both);
        Axis.merge(states, a, b, target + 1, exponent, gap, gap * q, states[earlier], both);
    }

    @Override
    public void result(long[] states, int state, Lane out, int row) {
        double n = Lane.countAsDouble(states[state]);
        double variance = Axis.total(states, state + 1 + Axis.SQUARES) / n;
        double value = kurtosis
                ? (n - 1)
                        / ((n - 2) * (n - 3))
                        * ((n + 1) * (Axis.total(states, state + 1 + FOURTHS) / n / variance / variance) - 3 * (n - 1))
                : Math.sqrt(n * (n - 1))
                        / (n - 2)
                        * (Axis.total(states, state + 1 + CUBES) / n / variance / Math.sqrt(variance));
        out.setDouble(row, n > (kurtosis ? 3 : 2) && variance != 0, value);
    }
}
