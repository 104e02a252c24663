package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.ValueType;
import java.util.List;
import java.util.Locale;

/** The statistics of pairs. A state is a count, the means of y and x, and the sums of the deviations' products. */
record Covariance(Statistic statistic) implements StepFold {
    static final List<WindowFunction> FUNCTIONS = List.of(
            of(Statistic.COVAR_SAMP, "The sample covariance; null for one pair."),
            of(Statistic.COVAR_POP, "The population covariance."),
            of(Statistic.CORR, "Pearson's correlation; null if either side is constant."),
            of(Statistic.REGR_SLOPE, "The slope of the least-squares line; null if x is constant."),
            of(Statistic.REGR_INTERCEPT, "That line's value where x is 0."),
            of(Statistic.REGR_R2, "The share of y's variance that the line explains; 1 if y is constant."));

    private static final int MEAN_Y = 1;
    private static final int MEAN_X = 2;
    private static final int YY = 3;
    private static final int XX = 4;
    private static final int XY = 5;

    enum Statistic {
        COVAR_SAMP,
        COVAR_POP,
        CORR,
        REGR_SLOPE,
        REGR_INTERCEPT,
        REGR_R2
    }

    private static WindowFunction of(Statistic statistic, String summary) {
        return WindowFunction.of(
                statistic.name().toLowerCase(Locale.ROOT),
                "y, x",
                "float64",
                summary,
                call -> call.aggregate(new Covariance(statistic), ValueType.FLOAT64, call.float64(0), call.float64(1)));
    }

    @Override
    public int width() {
        return 6;
    }

    @Override
    public int arity() {
        return 2;
    }

    @Override
    public void lift(Lane[] operands, int row, long[] states, int target) {
        states[target + MEAN_Y] = operands[0].values()[row];
        states[target + MEAN_X] = operands[1].values()[row];
        double spreadY = Double.isFinite(Lane.toDouble(states[target + MEAN_Y])) ? 0 : Double.NaN;
        double spreadX = Double.isFinite(Lane.toDouble(states[target + MEAN_X])) ? 0 : Double.NaN;
        states[target + YY] = Lane.toBits(spreadY);
        states[target + XX] = Lane.toBits(spreadX);
        states[target + XY] = Lane.toBits(spreadY + spreadX);
    }

    @Override
    public void merge(long[] states, int a, int b, int target) {
        double share = states[b] / ((double) states[a] + states[b]);
        double weight = share * states[a];
        double gapY = Lane.toDouble(states[b + MEAN_Y]) - Lane.toDouble(states[a + MEAN_Y]);
        double gapX = Lane.toDouble(states[b + MEAN_X]) - Lane.toDouble(states[a + MEAN_X]);
        states[target + MEAN_Y] = Lane.toBits(Lane.toDouble(states[a + MEAN_Y]) + gapY * share);
        states[target + MEAN_X] = Lane.toBits(Lane.toDouble(states[a + MEAN_X]) + gapX * share);
        states[target + YY] = sum(states[a + YY], states[b + YY], gapY * gapY * weight);
        states[target + XX] = sum(states[a + XX], states[b + XX], gapX * gapX * weight);
        states[target + XY] = sum(states[a + XY], states[b + XY], gapX * gapY * weight);
    }

    private static long sum(long a, long b, double between) {
        return Lane.toBits(Lane.toDouble(a) + Lane.toDouble(b) + between);
    }

    @Override
    public void result(long[] states, int state, Lane out, int row) {
        long n = states[state];
        double yy = Lane.toDouble(states[state + YY]);
        double xx = Lane.toDouble(states[state + XX]);
        double xy = Lane.toDouble(states[state + XY]);
        switch (statistic) {
            case COVAR_SAMP -> StepFold.set(out, row, n > 1, xy / (n - 1));
            case COVAR_POP -> StepFold.set(out, row, true, xy / n);
            case CORR ->
                StepFold.set(
                        out, row, xx != 0 && yy != 0, Math.max(-1, Math.min(1, xy / (Math.sqrt(xx) * Math.sqrt(yy)))));
            case REGR_SLOPE -> StepFold.set(out, row, xx != 0, xy / xx);
            case REGR_INTERCEPT ->
                StepFold.set(
                        out,
                        row,
                        xx != 0,
                        Lane.toDouble(states[state + MEAN_Y]) - xy / xx * Lane.toDouble(states[state + MEAN_X]));
            case REGR_R2 ->
                StepFold.set(out, row, xx != 0, yy == 0 && !Double.isNaN(xx) ? 1 : Math.min(1, (xy / xx) * (xy / yy)));
        }
    }
}
