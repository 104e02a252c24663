package dev.mullion.engine.function.moment;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Scalars;
import java.util.List;
import java.util.function.Function;

/** The exponentially weighted statistics of one variable. */
public record Exponential(Statistic statistic, Decay decay, Axis axis) implements DecayKernel {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            of(
                    "ewm_mean",
                    "The mean in which each new value weighs alpha; an interval instead is a half-life over the sort key.",
                    call -> bind(call, Statistic.MEAN)),
            of(
                    "ewm_stddev",
                    "The standard deviation with those weights, corrected for bias.",
                    call -> bind(call, Statistic.DEVIATION)),
            of("ewm_var", "The square of ewm_stddev.", Exponential::variance),
            of(
                    "ewm_sum",
                    "The decayed total: each new value counts in full, and the earlier ones lose the share alpha.",
                    call -> bind(call, Statistic.SUM)));

    /** The mean, or the sum. */
    private static final int MEAN = Decay.WIDTH;
    /**
     * For a deviation the mean counts from the last value, in two halves, so that a shared offset costs no precision.
     */
    private static final int LAST = 3;

    private static final int LAST_HIGH = 4;

    /** The root of the weighted squares of the deviations, which unlike those stays in the range of doubles. */
    private static final int SPREAD = 5;

    /** 1 less the squares of the weights. */
    private static final int FREEDOM = 6;

    /** A factor that both of those lack, which cancels in the result and after a long gap rounds to 0. */
    private static final int KEPT = 7;

    private static final int WIDTH = 8;

    /** Distances are scaled by this, so that subnormal ones are rounded only once. */
    private static final double MAGNIFIED = 0x1p20;

    enum Statistic {
        MEAN,
        DEVIATION,
        SUM
    }

    private static WindowFunction of(String name, String summary, Function<CallSite, BoundExpr> binder) {
        return WindowFunction.of(name, "x, alpha = by name", "float64", summary, binder);
    }

    private static BoundExpr bind(CallSite call, Statistic statistic) {
        BoundExpr value = statistic == Statistic.DEVIATION ? call.unrounded(0) : call.float64(0);
        Decay decay = statistic == Statistic.SUM ? Decay.unadjusted(call, 1) : Decay.of(call, 1);
        return decay.evaluate(call, new Exponential(statistic, decay, Axis.of(value)), value);
    }

    private static BoundExpr variance(CallSite call) {
        BoundExpr deviation = bind(call, Statistic.DEVIATION);
        return Scalars.apply("*", deviation, deviation);
    }

    @Override
    public int width() {
        return WIDTH;
    }

    @Override
    public void run(Lane[] operands, int from, int to, long[] states, int at, Decay.Shares shares, Lane out) {
        Lane values = operands[0];
        Lane times = operands[operands.length - 1];
        double mean = Lane.toDouble(states[at + MEAN]);
        for (int i = from; i < to; i++) {
            if ((values.valid()[i] & times.valid()[i]) == 0) {
                out.valid()[i] = 0;
                continue;
            }
            boolean isAlone = decay.startsAfresh(states, at);
            decay.step(times.values()[i], states, at, shares);
            if (statistic == Statistic.DEVIATION) {
                mean = deviate(values, i, mean, shares, isAlone, states, at, out);
                continue;
            }
            double value = Lane.toDouble(values.values()[i]);
            double weight = shares.latest;
            double kept = shares.kept;
            if (statistic == Statistic.SUM) {
                mean = kept == 0 ? value : kept * mean + value;
            } else {
                mean = kept == 0 ? value : weight == 0 || value == mean ? mean : kept * mean + weight * value;
            }
            out.setDouble(i, true, mean);
        }
        states[at + MEAN] = Lane.toBits(mean);
    }

    /** Gives a row its deviation, and returns the new mean. */
    private double deviate(
            Lane values, int row, double mean, Decay.Shares shares, boolean isAlone, long[] states, int at, Lane out) {
        double weight = shares.latest;
        double kept = shares.kept;
        double spread = Lane.toDouble(states[at + SPREAD]);
        double freedom = Lane.toDouble(states[at + FREEDOM]);
        double newMean = mean;
        if (weight > 0) {
            long low = values.values()[row];
            long high = axis.kind() == Kind.DECIMAL ? values.high()[row] : 0;
            double distance = axis.distance(high, low, states[at + LAST_HIGH], states[at + LAST]) * MAGNIFIED;
            double gap = distance - mean;
            double keptBefore = Lane.toDouble(states[at + KEPT]);
            spread = hypotenuse(keptBefore == 0 ? 0 : Math.sqrt(keptBefore) * spread, Math.sqrt(weight) * gap);
            freedom = isAlone ? 0 : kept * keptBefore * freedom + 2 * weight;
            if (kept == 0 || Double.isFinite(gap)) {
                newMean = kept == 0 ? axis.distance(high, low, high, low) : -kept * gap;
                states[at + LAST] = low;
                states[at + LAST_HIGH] = high;
            } else {
                newMean = mean + distance; // An infinite mean stays so.
            }
            states[at + SPREAD] = Lane.toBits(spread);
            states[at + FREEDOM] = Lane.toBits(freedom);
            states[at + KEPT] = Lane.toBits(kept);
        }
        out.setDouble(row, freedom > 0, spread / Math.sqrt(freedom) / (MAGNIFIED * axis.unit()));
        return newMean;
    }

    /** The library's is slow, and needed only where squares leave the range. */
    private static double hypotenuse(double a, double b) {
        double squares = a * a + b * b;
        if (squares > 0x1p-900 && squares < 0x1p900) {
            return Math.sqrt(squares);
        }
        return Double.isFinite(a) && Double.isFinite(b) ? Math.hypot(a, b) : Math.sqrt(squares);
    }
}
