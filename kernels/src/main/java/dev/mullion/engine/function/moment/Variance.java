package dev.mullion.engine.function.moment;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.aggregate.Accumulator;
import dev.mullion.engine.function.aggregate.StepwiseAccumulator;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.List;
import java.util.Locale;

/** The variance and its relatives. A state is a count and an {@link Axis}. */
public record Variance(Statistic statistic, Axis axis) implements StepwiseAccumulator {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            of(Statistic.VAR_SAMP, "The sample variance; null for one value.").alias("variance"),
            of(Statistic.VAR_POP, "The population variance."),
            of(Statistic.STDDEV_SAMP, "The sample standard deviation; null for one value.")
                    .alias("stddev"),
            of(Statistic.STDDEV_POP, "The population standard deviation."),
            of(Statistic.SEM, "The standard error of the mean: stddev_samp / sqrt(count)."));

    static final int WIDTH = 1 + Axis.WIDTH;

    enum Statistic {
        VAR_SAMP,
        VAR_POP,
        STDDEV_SAMP,
        STDDEV_POP,
        SEM
    }

    private static WindowFunction of(Statistic statistic, String summary) {
        return WindowFunction.of(statistic.name().toLowerCase(Locale.ROOT), "x", "float64", summary, call -> {
            BoundExpr value = call.unrounded(0);
            return call.aggregate(new Variance(statistic, Axis.of(value)), ValueType.FLOAT64, value);
        });
    }

    @Override
    public int width() {
        return WIDTH;
    }

    @Override
    public boolean commutes() {
        return true;
    }

    @Override
    public void lift(Lane[] operands, int row, long[] states, int target) {
        axis.lift(operands[0], row, states, target + 1);
    }

    @Override
    public void merge(long[] states, int a, int b, int target) {
        int exponent = Axis.commonExponent(states, a + 1, b + 1);
        double gap = axis.gap(states, a + 1, b + 1, exponent);
        double shift = gap * (Lane.countAsDouble(states[b]) / Lane.countAsDouble(states[a] + states[b]));
        Axis.merge(states, a + 1, b + 1, target + 1, exponent, gap, shift, states[a], states[a] + states[b]);
    }

    @Override
    public void result(long[] states, int state, Lane out, int row) {
        double result = resultOf(Axis.total(states, state + 1 + Axis.SQUARES), states[state]);
        int exponent = (int) states[state + 1 + Axis.EXPONENT] * (isRoot() ? 1 : 2);
        out.setDouble(row, states[state] > correction(), Axis.scaled(result, exponent));
    }

    /** What is taken from the count before dividing by it. */
    int correction() {
        return statistic == Statistic.VAR_POP || statistic == Statistic.STDDEV_POP ? 0 : 1;
    }

    private boolean isRoot() {
        return statistic != Statistic.VAR_SAMP && statistic != Statistic.VAR_POP;
    }

    double resultOf(double squares, long count) {
        double divisor = Lane.countAsDouble(count - correction()) * (axis.unit() * axis.unit());
        double variance = squares / (statistic == Statistic.SEM ? divisor * Lane.countAsDouble(count) : divisor);
        return isRoot() ? Math.sqrt(variance) : variance;
    }

    @Override
    public Accumulator specializedFor(Lane[] operands, int rows) {
        return UnscaledVariance.suits(axis.kind(), operands[0], rows) ? new UnscaledVariance(this) : this;
    }
}
