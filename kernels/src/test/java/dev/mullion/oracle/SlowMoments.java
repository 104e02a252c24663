package dev.mullion.oracle;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The statistics of central moments, in two passes. A stable one-pass method errs in proportion to the values' size over
 * their spread; one that sums squares errs by the square of that, and fails these estimates.
 */
final class SlowMoments {
    private SlowMoments() {}

    /** Each value's distance from the mean. A constant's are exactly 0, and all are NaN if a value is not finite. */
    private static final class Deviations {
        final double[] each;
        final double mean;
        final double spread;
        final double size;

        Deviations(double[] values) {
            double shift = DoubleStream.of(values)
                    .map(value -> value - values[0])
                    .average()
                    .orElseThrow();
            each = DoubleStream.of(values)
                    .map(value -> value - values[0] - shift)
                    .toArray();
            mean = values[0] + shift;
            spread = Math.sqrt(moment(2));
            size = DoubleStream.of(values).map(Math::abs).max().orElseThrow();
        }

        double moment(int power) {
            return DoubleStream.of(each)
                    .map(value -> Math.pow(value, power))
                    .average()
                    .orElseThrow();
        }

        double covariance(Deviations other) {
            return IntStream.range(0, each.length)
                    .mapToDouble(i -> each[i] * other.each[i])
                    .average()
                    .orElseThrow();
        }

        double condition() {
            return spread == 0 ? 1 : size / spread;
        }
    }

    /** Whether the fourth powers of the finite values are floats too. */
    static boolean inRange(double[] values) {
        return DoubleStream.of(values)
                .filter(value -> Double.isFinite(value) && value != 0)
                .allMatch(value -> Math.abs(Math.log10(Math.abs(value))) < 70);
    }

    /** As in SQL, the regressions take the dependent variable first. */
    static Estimate of(String function, double[] first, double[] second) {
        int n = first.length;
        int fewest = switch (function) {
            case "var_samp", "stddev_samp", "sem", "covar_samp" -> 2;
            case "skewness" -> 3;
            case "kurtosis" -> 4;
            default -> 1;
        };
        if (n < fewest) {
            return null;
        } else if (!inRange(first) || !inRange(second)) {
            return Estimate.UNKNOWABLE;
        }
        Deviations y = new Deviations(first);
        Deviations x = new Deviations(second);
        double covariance = y.covariance(x);
        double condition = 10 * (x.condition() + y.condition());
        if (condition * Estimate.ROUNDING > 0.1 && !function.matches("(co)?var_.*|stddev_.*|sem")) {
            return Estimate.UNKNOWABLE;
        }
        if (Double.isNaN(covariance)
                && (x.spread == 0 || y.spread == 0 || n == 1)
                && function.matches("corr|regr_.*")) {
            return Estimate.UNKNOWABLE; // Both "undefined is null" and "a moment over NaN follows IEEE" apply.
        }
        Estimate population = Double.isNaN(covariance)
                ? Estimate.NAN
                : new Estimate(covariance, Estimate.ROUNDING * condition * x.spread * y.spread);
        Estimate sample = population.dividedBy((n - 1.0) / n);
        double slope = covariance / x.moment(2);
        double slopeSize = condition * y.spread / x.spread;
        double correlation = covariance / x.spread / y.spread;
        return switch (function) {
            case "var_pop", "covar_pop" -> population;
            case "var_samp", "covar_samp" -> sample;
            case "stddev_pop" -> population.sqrt();
            case "stddev_samp" -> sample.sqrt();
            case "sem" -> sample.dividedBy(n).sqrt();
            case "skewness" ->
                y.spread == 0
                        ? null
                        : Estimate.of(
                                Math.sqrt(n * (n - 1.0)) / (n - 2) * y.moment(3) / Math.pow(y.spread, 3),
                                condition * n);
            case "kurtosis" ->
                y.spread == 0
                        ? null
                        : Estimate.of(
                                (n - 1.0)
                                        / (n - 2)
                                        / (n - 3)
                                        * ((n + 1) * y.moment(4) / Math.pow(y.spread, 4) - 3.0 * (n - 1)),
                                condition * n);
            case "corr" -> x.spread == 0 || y.spread == 0 ? null : Estimate.of(correlation, condition);
            case "regr_slope" -> x.spread == 0 ? null : Estimate.of(slope, slopeSize);
            case "regr_intercept" ->
                x.spread == 0 ? null : Estimate.of(y.mean - slope * x.mean, y.size + slopeSize * x.size);
            case "regr_r2" ->
                x.spread == 0 ? null : Estimate.of(y.spread == 0 ? 1 : correlation * correlation, condition);
            default -> throw new IllegalArgumentException("no slow form of " + function);
        };
    }
}
