package dev.mullion.oracle;

/**
 * The statistics of central moments, from exact sums of powers by the textbook's formulas. Each is held to a share of
 * its exact value or, if it can cancel, of what it would be for perfectly correlated data of the same spread.
 */
final class SlowMoments {
    static final double TOLERANCE = 1e-12;
    private static final double SHAPE_TOLERANCE = 1e-10;

    private final SlowNumbers y;
    private final SlowNumbers x;
    private final FrameTotal products;

    /** As in SQL, the dependent variable comes first. A statistic of one variable reads only that. */
    SlowMoments(SlowNumbers y, SlowNumbers x) {
        this.y = y;
        this.x = x;
        this.products = FrameTotal.sum(i -> y.at(i).times(x.at(i)));
    }

    Object of(String function, int[] frame) {
        if (frame.length < fewestValues(function) || isUndefined(function, frame)) {
            return null;
        } else if (!y.areFinite(frame) || !x.areFinite(frame)) {
            return Double.NaN;
        }
        long n = frame.length;
        return switch (function) {
            case "var_pop" -> dispersion(scatter(y, frame).dividedBy(n * n));
            case "var_samp" -> dispersion(scatter(y, frame).dividedBy(n * (n - 1)));
            case "stddev_pop" -> dispersion(scatter(y, frame).dividedBy(n * n).sqrt());
            case "stddev_samp" ->
                dispersion(scatter(y, frame).dividedBy(n * (n - 1)).sqrt());
            case "sem" ->
                dispersion(scatter(y, frame).dividedBy(n * n * (n - 1)).sqrt());
            case "skewness" -> shape(skewness(frame));
            case "kurtosis" -> shape(kurtosis(frame));
            default -> ofPairs(function, frame);
        };
    }

    private static int fewestValues(String function) {
        return switch (function) {
            case "var_samp", "stddev_samp", "sem", "covar_samp" -> 2;
            case "skewness" -> 3;
            case "kurtosis" -> 4;
            default -> 1;
        };
    }

    /** Dividing by the spread of a finite constant gives null, even if the other variable holds NaN. */
    private boolean isUndefined(String function, int[] frame) {
        return switch (function) {
            case "skewness", "kurtosis" -> isConstant(y, frame);
            case "corr" -> isConstant(y, frame) || isConstant(x, frame);
            case "regr_slope", "regr_intercept", "regr_r2" -> isConstant(x, frame);
            default -> false;
        };
    }

    private static boolean isConstant(SlowNumbers values, int[] frame) {
        return values.areFinite(frame) && scatter(values, frame).signum() == 0;
    }

    /** The population's variance times n^2. */
    private static Rational scatter(SlowNumbers values, int[] frame) {
        return values.powerSum(2, frame)
                .times(frame.length)
                .minus(values.powerSum(1, frame).pow(2));
    }

    private static Object dispersion(Rational exact) {
        return exact.signum() == 0
                ? (Object) 0.0
                : Estimate.around(exact, TOLERANCE, exact).clamped(0, Double.POSITIVE_INFINITY);
    }

    private static Estimate shape(Rational exact) {
        return Estimate.around(exact, SHAPE_TOLERANCE, exact.abs().max(Rational.ONE));
    }

    private Rational skewness(int[] frame) {
        long n = frame.length;
        Rational sum = y.powerSum(1, frame);
        Rational third = y.powerSum(3, frame)
                .times(n * n)
                .minus(y.powerSum(2, frame).times(sum).times(3 * n))
                .plus(sum.pow(3).times(2));
        return third.dividedBy(scatter(y, frame).sqrt().pow(3))
                .times(Rational.of(n * (n - 1)).sqrt())
                .dividedBy(n - 2);
    }

    private Rational kurtosis(int[] frame) {
        long n = frame.length;
        Rational sum = y.powerSum(1, frame);
        Rational fourth = y.powerSum(4, frame)
                .times(n * n * n)
                .minus(y.powerSum(3, frame).times(sum).times(4 * n * n))
                .plus(y.powerSum(2, frame).times(sum.pow(2)).times(6 * n))
                .minus(sum.pow(4).times(3));
        return fourth.dividedBy(scatter(y, frame).pow(2))
                .times(n + 1)
                .minus(Rational.of(3 * (n - 1)))
                .times(n - 1)
                .dividedBy((n - 2) * (n - 3));
    }

    private Object ofPairs(String function, int[] frame) {
        long n = frame.length;
        Rational yy = scatter(y, frame);
        Rational xx = scatter(x, frame);
        Rational xy = products.over(frame).times(n).minus(y.powerSum(1, frame).times(x.powerSum(1, frame)));
        Rational greatestXy = xx.times(yy).sqrt();
        return switch (function) {
            case "covar_pop" -> Estimate.around(xy.dividedBy(n * n), TOLERANCE, greatestXy.dividedBy(n * n));
            case "covar_samp" ->
                Estimate.around(xy.dividedBy(n * (n - 1)), TOLERANCE, greatestXy.dividedBy(n * (n - 1)));
            case "corr" ->
                Estimate.around(xy.dividedBy(greatestXy), TOLERANCE, Rational.ONE)
                        .clamped(-1, 1);
            case "regr_r2" ->
                yy.signum() == 0
                        ? (Object) 1.0
                        : Estimate.around(xy.pow(2).dividedBy(xx.times(yy)), TOLERANCE, Rational.ONE)
                                .clamped(0, 1);
            case "regr_slope" -> Estimate.around(xy.dividedBy(xx), TOLERANCE, greatestXy.dividedBy(xx));
            case "regr_intercept" -> intercept(xy.dividedBy(xx), greatestXy.dividedBy(xx), frame);
            default -> throw new IllegalArgumentException("no slow form of " + function);
        };
    }

    /** The line is carried from the data to x = 0, and the slope's error with it, over the root mean square of x. */
    private Estimate intercept(Rational slope, Rational greatestSlope, int[] frame) {
        Rational exact =
                y.powerSum(1, frame).minus(slope.times(x.powerSum(1, frame))).dividedBy(frame.length);
        Rational distance = x.powerSum(2, frame).dividedBy(frame.length).sqrt();
        return Estimate.around(exact, TOLERANCE, exact.abs().max(greatestSlope.times(distance)));
    }
}
