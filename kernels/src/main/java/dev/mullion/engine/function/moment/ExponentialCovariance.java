package dev.mullion.engine.function.moment;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.List;

/**
 * The exponentially weighted statistics of pairs. As in {@link Exponential}, each mean counts from its last value, and
 * the sums lack the share that was last kept, which cancels in the result.
 */
public record ExponentialCovariance(boolean correlation, Decay decay, Axis y, Axis x) implements DecayKernel {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            of("ewm_cov", false, "The covariance with the weights of ewm_mean, corrected for bias."),
            of("ewm_corr", true, "The correlation with those weights; null if either side is constant."));

    /** For each variable: its last value in two halves, its mean, and its squared deviations. */
    private static final int LAST = 0;

    private static final int LAST_HIGH = 1;
    private static final int MEAN = 2;
    private static final int SQUARES = 3;

    private static final int Y = Decay.WIDTH;
    private static final int X = Y + SQUARES + 1;
    private static final int PRODUCTS = X + SQUARES + 1;
    /** 1 less the squares of the weights. */
    private static final int FREEDOM = PRODUCTS + 1;

    private static final int KEPT = FREEDOM + 1;

    private static WindowFunction of(String name, boolean correlation, String summary) {
        return WindowFunction.of(name, "y, x, alpha = by name", "float64", summary, call -> {
            BoundExpr y = call.unrounded(0);
            BoundExpr x = call.unrounded(1);
            Decay decay = Decay.of(call, 2);
            return decay.evaluate(call, new ExponentialCovariance(correlation, decay, Axis.of(y), Axis.of(x)), y, x);
        });
    }

    @Override
    public int width() {
        return KEPT + 1;
    }

    @Override
    public void run(Lane[] operands, int from, int to, long[] states, int at, Decay.Shares shares, Lane out) {
        Lane times = operands[operands.length - 1];
        for (int i = from; i < to; i++) {
            if ((operands[0].valid()[i] & operands[1].valid()[i] & times.valid()[i]) == 0) {
                out.valid()[i] = 0;
                continue;
            }
            boolean isAlone = decay.startsAfresh(states, at);
            decay.step(times.values()[i], states, at, shares);
            if (shares.latest > 0) {
                double gapY = enter(y, operands[0], i, shares.kept, states, at + Y);
                double gapX = enter(x, operands[1], i, shares.kept, states, at + X);
                double keptBefore = Lane.toDouble(states[at + KEPT]);
                add(states, at + Y + SQUARES, keptBefore, shares.latest * gapY * gapY);
                add(states, at + X + SQUARES, keptBefore, shares.latest * gapX * gapX);
                add(states, at + PRODUCTS, keptBefore, shares.latest * gapY * gapX);
                add(states, at + FREEDOM, shares.kept * keptBefore, isAlone ? 0 : 2 * shares.latest);
                states[at + KEPT] = Lane.toBits(shares.kept);
            }
            result(states, at, out, i);
        }
    }

    /** Moves a variable's mean towards a value, and returns how far the value was from it. */
    private static double enter(Axis axis, Lane lane, int row, double kept, long[] states, int at) {
        long low = lane.values()[row];
        long high = axis.kind() == Kind.DECIMAL ? lane.high()[row] : 0;
        double gap =
                axis.distance(high, low, states[at + LAST_HIGH], states[at + LAST]) - Lane.toDouble(states[at + MEAN]);
        states[at + LAST] = low;
        states[at + LAST_HIGH] = high;
        states[at + MEAN] = Lane.toBits(kept == 0 ? 0 : -kept * gap);
        return gap;
    }

    private static void add(long[] states, int word, double kept, double term) {
        states[word] = Lane.toBits(kept == 0 ? term : kept * Lane.toDouble(states[word]) + term);
    }

    private void result(long[] states, int at, Lane out, int row) {
        double freedom = Lane.toDouble(states[at + FREEDOM]);
        double products = Lane.toDouble(states[at + PRODUCTS]);
        if (correlation) {
            double spreads = Math.sqrt(Lane.toDouble(states[at + Y + SQUARES]))
                    * Math.sqrt(Lane.toDouble(states[at + X + SQUARES]));
            double ratio = Double.isFinite(spreads) ? products / spreads : Double.NaN;
            out.setDouble(row, freedom > 0 && spreads != 0, Math.max(-1, Math.min(1, ratio)));
        } else {
            out.setDouble(row, freedom > 0, products / (freedom * y.unit() * x.unit()));
        }
    }
}
