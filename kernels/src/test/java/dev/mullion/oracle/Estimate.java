package dev.mullion.oracle;

import java.util.Objects;

/** A float result that rounding may move by up to {@code error}. */
record Estimate(double value, double error) {
    /** Some dozens of roundings, relative to the size of what was rounded. */
    static final double ROUNDING = 1e-13;

    /** Where an intermediate result leaves the range of floats, the order of operations decides what comes out. */
    static final Estimate UNKNOWABLE = new Estimate(0, Double.POSITIVE_INFINITY);

    static final Estimate NAN = new Estimate(Double.NaN, 0);

    /** A value computed from terms as large as {@code magnitude}. */
    static Estimate of(double value, double magnitude) {
        return new Estimate(value, Double.isFinite(value) ? ROUNDING * Math.abs(magnitude) + Double.MIN_NORMAL : 0);
    }

    Estimate dividedBy(double divisor) {
        return new Estimate(value / divisor, error / Math.abs(divisor));
    }

    Estimate sqrt() {
        double root = Math.sqrt(value);
        return new Estimate(root, root > 0 ? error / root : Math.sqrt(error));
    }

    /** Whether a result is an exact expected value, or within an estimate. */
    static boolean admits(Object expected, Object actual) {
        if (!(expected instanceof Estimate estimate)) {
            return Objects.equals(expected, actual);
        }
        return estimate.error == Double.POSITIVE_INFINITY
                || (actual instanceof Double found
                        && (found.equals(estimate.value) || Math.abs(found - estimate.value) <= estimate.error));
    }
}
