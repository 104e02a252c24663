package dev.mullion.oracle;

import java.util.Objects;

/** A float result that rounding may leave anywhere from {@code low} to {@code high}. Zeros of either sign are alike. */
record Estimate(double low, double high) {
    /** Some hundreds of roundings, relative to the size of what was rounded. */
    static final double ROUNDING = 1e-13;

    /**
     * What lies within {@code tolerance * scale} of the exact value, or a step of the subnormals further. An end that
     * overflows is infinite, and a scale of zero leaves no room.
     */
    static Estimate around(Rational exact, double tolerance, Rational scale) {
        Rational centre = exact.truncated();
        Rational error = scale.truncated().abs().times(Rational.exact(tolerance));
        double grain = scale.signum() == 0 ? 0 : Double.MIN_VALUE;
        return new Estimate(
                centre.minus(error).toDouble() - grain, centre.plus(error).toDouble() + grain);
    }

    /** A value that took a few operations on floats, none of which cancels. */
    static Estimate near(double value) {
        return Double.isFinite(value)
                ? around(Rational.exact(value), ROUNDING, Rational.exact(value))
                : new Estimate(value, value);
    }

    /** The part of this that the statistic can take at all. */
    Estimate clamped(double least, double most) {
        return new Estimate(Math.max(low, least), Math.min(high, most));
    }

    /** Whether a result is an exact expected value, bit for bit, or within an estimate. */
    static boolean admits(Object expected, Object actual) {
        if (expected instanceof SlowExponential.MayOverflow excuse) {
            return admits(excuse.otherwise(), actual) || (actual instanceof Double found && !Double.isFinite(found));
        } else if (expected instanceof Estimate estimate) {
            return actual instanceof Double found
                    && (found.equals(estimate.low) || (estimate.low <= found && found <= estimate.high));
        }
        return Objects.equals(expected, actual);
    }
}
