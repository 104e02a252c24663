package dev.mullion.engine.function.sum;

import java.math.BigInteger;

/** Quotients that are rounded once, to the nearest double and on a tie to the even one. */
public final class Quotients {
    /** Between these magnitudes, no step below overflows or loses a bit to underflow. */
    static final double SMALLEST = 0x1p-800;

    static final double LARGEST = 0x1p960;

    private static final int SIGNIFICAND_BITS = 53;
    private static final int LEAST_EXPONENT = -1074;

    private Quotients() {}

    /** What {@code sum = a + b} lost to rounding, exactly: Knuth's TwoSum. */
    public static double errorOfSum(double a, double b, double sum) {
        double partOfB = sum - a;
        return (a - (sum - partOfB)) + (b - partOfB);
    }

    /**
     * The quotient of a total that lies within {@code slack} of {@code high + low}, or NaN if that does not settle it.
     *
     * <p>A first quotient leaves a remainder that a fused multiply-add finds exactly. The remainder's own quotient is
     * the correction, and only where that is inexact and all but half a unit in the last place can the sum round
     * wrongly.
     *
     * @param divisor a positive integer below 2^53
     */
    static double ifCertain(double high, double low, double slack, double divisor) {
        double sum = high + low;
        if (!(Math.abs(sum) >= SMALLEST && Math.abs(sum) <= LARGEST)) {
            return sum == 0 && slack == 0 ? 0 : Double.NaN;
        }
        double error = errorOfSum(high, low, sum);
        double quotient = sum / divisor;
        double remainder = Math.fma(-quotient, divisor, sum);
        double rest = remainder + error;
        double doubt = slack + Math.abs(errorOfSum(remainder, error, rest));
        if (doubt == 0) {
            return quotient + rest / divisor;
        }
        double margin = 2 * doubt + Math.abs(rest) * 0x1p-48;
        double upper = quotient + (rest + margin) / divisor;
        return upper == quotient + (rest - margin) / divisor ? upper : Double.NaN;
    }

    /** {@code numerator / denominator * 2^exponent}, for a positive denominator. */
    static double exactly(BigInteger numerator, BigInteger denominator, int exponent) {
        if (numerator.signum() == 0) {
            return 0;
        }
        // The quotient gets a few bits more than a double has.
        int shift =
                SIGNIFICAND_BITS + 3 + denominator.bitLength() - numerator.abs().bitLength();
        BigInteger[] division = numerator
                .abs()
                .shiftLeft(Math.max(0, shift))
                .divideAndRemainder(denominator.shiftLeft(Math.max(0, -shift)));
        long bits = division[0].longValue() | division[1].signum();
        int length = Long.SIZE - Long.numberOfLeadingZeros(bits);
        int dropped = Math.min(62, Math.max(length - SIGNIFICAND_BITS, LEAST_EXPONENT - (exponent - shift)));
        long rounded = (bits + (1L << (dropped - 1)) - 1 + ((bits >>> dropped) & 1)) >>> dropped;
        return numerator.signum() * Math.scalb((double) rounded, exponent - shift + dropped);
    }
}
