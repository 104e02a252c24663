package dev.mullion.engine.function.moment;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.aggregate.StepwiseAccumulator;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.List;
import java.util.Locale;

/**
 * The statistics of pairs. A state is a count, an {@link Axis} each for y and x, and the sum of the deviations'
 * products.
 */
public record Covariance(Statistic statistic, Axis y, Axis x) implements StepwiseAccumulator {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            of(Statistic.COVAR_SAMP, "The sample covariance; null for one pair."),
            of(Statistic.COVAR_POP, "The population covariance."),
            of(Statistic.CORR, "Pearson's correlation; null if either side is constant."),
            of(Statistic.REGR_SLOPE, "The slope of the least-squares line; null if x is constant."),
            of(Statistic.REGR_INTERCEPT, "That line's value where x is 0."),
            of(Statistic.REGR_R2, "The share of y's variance that the line explains; 1 if y is constant."),
            of(Statistic.REGR_SXX, "The sum of the squared deviations of x, over the rows that have both."),
            of(Statistic.REGR_SYY, "The same of y."),
            of(Statistic.REGR_SXY, "The sum of the products of both deviations."));

    private static final int Y = 1;
    private static final int X = Y + Axis.WIDTH;
    private static final int PRODUCTS = X + Axis.WIDTH;

    enum Statistic {
        COVAR_SAMP,
        COVAR_POP,
        CORR,
        REGR_SLOPE,
        REGR_INTERCEPT,
        REGR_R2,
        REGR_SXX,
        REGR_SYY,
        REGR_SXY
    }

    private static WindowFunction of(Statistic statistic, String summary) {
        return WindowFunction.of(statistic.name().toLowerCase(Locale.ROOT), "y, x", "float64", summary, call -> {
            BoundExpr y = call.unrounded(0);
            BoundExpr x = call.unrounded(1);
            return call.aggregate(new Covariance(statistic, Axis.of(y), Axis.of(x)), ValueType.FLOAT64, y, x);
        });
    }

    @Override
    public int width() {
        return PRODUCTS + 2;
    }

    @Override
    public int arity() {
        return 2;
    }

    @Override
    public boolean commutes() {
        return true;
    }

    @Override
    public void lift(Lane[] operands, int row, long[] states, int target) {
        y.lift(operands[0], row, states, target + Y);
        x.lift(operands[1], row, states, target + X);
        states[target + PRODUCTS] = Lane.toBits(squares(states, target + Y) + squares(states, target + X));
        states[target + PRODUCTS + 1] = 0;
    }

    @Override
    public boolean appendIfPlain(Lane[] operands, int row, long[] states, int state) {
        double gapY = y.gapIfPlain(operands[0].values()[row], states, state + Y);
        double gapX = x.gapIfPlain(operands[1].values()[row], states, state + X);
        if (Double.isNaN(gapY + gapX) || ((states[state] + 1) & (Axis.STEPS - 1)) == 0) {
            return false;
        }
        double before = Lane.countAsDouble(states[state]);
        double share = 1 / (before + 1);
        Axis.increase(states, state + PRODUCTS, gapX * (gapY * share) * before);
        Axis.append(states, state + Y, gapY, gapY * share, before);
        Axis.append(states, state + X, gapX, gapX * share, before);
        return true;
    }

    private static double squares(long[] states, int axis) {
        return Axis.total(states, axis + Axis.SQUARES);
    }

    @Override
    public void merge(long[] states, int a, int b, int target) {
        long count = states[a] + states[b];
        double share = Lane.countAsDouble(states[b]) / Lane.countAsDouble(count);
        int exponentY = Axis.commonExponent(states, a + Y, b + Y);
        int exponentX = Axis.commonExponent(states, a + X, b + X);
        double gapY = y.gap(states, a + Y, b + Y, exponentY);
        double gapX = x.gap(states, a + X, b + X, exponentX);
        Axis.add(
                states,
                a + PRODUCTS,
                Axis.rescaling(states, a + Y, exponentY) + Axis.rescaling(states, a + X, exponentX),
                b + PRODUCTS,
                Axis.rescaling(states, b + Y, exponentY) + Axis.rescaling(states, b + X, exponentX),
                gapX * (gapY * share) * Lane.countAsDouble(states[a]),
                target + PRODUCTS,
                count);
        Axis.merge(states, a + Y, b + Y, target + Y, exponentY, gapY, gapY * share, states[a], count);
        Axis.merge(states, a + X, b + X, target + X, exponentX, gapX, gapX * share, states[a], count);
    }

    @Override
    public void result(long[] states, int state, Lane out, int row) {
        long n = states[state];
        double yy = squares(states, state + Y);
        double xx = squares(states, state + X);
        double xy = Axis.total(states, state + PRODUCTS);
        int exponentY = (int) states[state + Y + Axis.EXPONENT];
        int exponentX = (int) states[state + X + Axis.EXPONENT];
        switch (statistic) {
            case COVAR_SAMP, COVAR_POP -> {
                long divisor = statistic == Statistic.COVAR_SAMP ? n - 1 : n;
                double covariance = xy / (Lane.countAsDouble(divisor) * y.unit() * x.unit());
                out.setDouble(row, divisor > 0, Axis.scaled(covariance, exponentY + exponentX));
            }
            case REGR_SXX -> out.setDouble(row, true, Axis.scaled(xx / (x.unit() * x.unit()), 2 * exponentX));
            case REGR_SYY -> out.setDouble(row, true, Axis.scaled(yy / (y.unit() * y.unit()), 2 * exponentY));
            case REGR_SXY -> out.setDouble(row, true, Axis.scaled(xy / (y.unit() * x.unit()), exponentY + exponentX));
            case CORR ->
                out.setDouble(row, xx != 0 && yy != 0, Math.max(-1, Math.min(1, xy / (Math.sqrt(xx) * Math.sqrt(yy)))));
            case REGR_SLOPE ->
                out.setDouble(row, xx != 0, Axis.scaled(xy / xx * (x.unit() / y.unit()), exponentY - exponentX));
            case REGR_INTERCEPT -> {
                double intercept = y.mean(states, state + Y) - xy / xx * x.mean(states, state + X);
                out.setDouble(row, xx != 0, Axis.scaled(intercept / y.unit(), exponentY));
            }
            case REGR_R2 ->
                out.setDouble(row, xx != 0, yy == 0 && !Double.isNaN(xx) ? 1 : Math.min(1, (xy / xx) * (xy / yy)));
        }
    }
}
