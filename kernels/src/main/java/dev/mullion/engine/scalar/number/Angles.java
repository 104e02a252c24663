package dev.mullion.engine.scalar.number;

import static dev.mullion.engine.column.lane.Lane.toBits;
import static dev.mullion.engine.column.lane.Lane.toDouble;
import static java.lang.Math.fma;

/**
 * The inverse trigonometric functions of doubles, which the JDK computes slowly. Each is some quarter turns plus a
 * multiple of the arctangent of at most 1 or the arcsine of at most a half, and those come from the Taylor series at the
 * nearest of some points. The cases are told apart by arithmetic, as no branch on them could be predicted.
 */
final class Angles {
    private static final int STEPS = 256;

    /** The doubles for one point: the function's value, high and low, its slope less 1, and the further coefficients. */
    private static final int WIDTH = 8;

    /** Adding this leaves the nearest point's number in a double's last bits. */
    private static final double POINTS = 0x1.8p52 / STEPS;

    /** Adding this and taking it away rounds to a multiple of 2^-50, whose sum with a multiple of pi / 2 is exact. */
    private static final double GRID = 6;

    /** What {@code Math.PI / 2} lacks of a quarter turn. */
    private static final double QUARTER_TURN_LOW = 0x1.1a62633145c07p-54;

    private static final double[] ARCTANGENTS = taylorSeries(1, -1, STEPS);
    private static final double[] ARCSINES = taylorSeries(-1, -0.5, STEPS / 2);

    // Quarter turns and a multiple, for four cases: a positive and then a negative x, each as it is and then reflected.
    private static final double[] ASIN = {0, 1, 1, -2, 0, 1, 1, -2};
    private static final double[] ACOS = {1, -1, 0, 2, 1, 1, 2, -2};
    private static final double[] ATAN2 = {0, 1, 1, -1, 2, -1, 1, 1};

    private Angles() {}

    /** Tabulates the integral from 0 of {@code (1 + sign * t^2)^power}, by adding each point's series to reach the next. */
    private static double[] taylorSeries(double sign, double power, int lastPoint) {
        double[] table = new double[WIDTH * (lastPoint + 1)];
        double[] slope = new double[WIDTH + 2];
        double high = 0;
        double low = 0;
        for (int point = 0; point <= lastPoint; point++) {
            double t = (double) point / STEPS;
            double excess = StrictMath.expm1(power * StrictMath.log1p(sign * t * t));
            slope[0] = 1 + excess;
            for (int n = 1; n < slope.length; n++) {
                double second = n < 2 ? 0 : (2 * power - n + 2) * slope[n - 2];
                slope[n] = sign * ((power - n + 1) * 2 * t * slope[n - 1] + second) / (n * (1 + sign * t * t));
            }
            table[WIDTH * point] = high;
            table[WIDTH * point + 1] = low;
            table[WIDTH * point + 2] = excess;
            for (int n = 1; n + 2 < WIDTH; n++) {
                table[WIDTH * point + n + 2] = slope[n] / (n + 1);
            }
            double rise = 0;
            for (int n = slope.length - 1; n >= 0; n--) {
                rise = (rise + (n == 0 ? excess : slope[n] / (n + 1))) / STEPS;
            }
            double part = (rise + low + GRID) - GRID;
            high += 1.0 / STEPS + part;
            low += rise - part;
        }
        return table;
    }

    static void asin(long[] values, int rows, long[] results) {
        arcsines(ASIN, Long.MIN_VALUE, values, rows, results);
    }

    static void acos(long[] values, int rows, long[] results) {
        arcsines(ACOS, 0, values, rows, results);
    }

    /** Above a half, {@code asin(x) = pi / 2 - 2 asin(sqrt((1 - x) / 2))}. */
    private static void arcsines(double[] cases, long keptSign, long[] values, int rows, long[] results) {
        for (int i = 0; i < rows; i++) {
            long size = values[i] & Long.MAX_VALUE;
            if (size > toBits(1)) {
                results[i] = Double.doubleToLongBits(Double.NaN);
                continue;
            }
            long reflected = (toBits(0.5) - size) >> 63;
            double square = fma(toDouble(size), -0.5, 0.5);
            double root = Math.sqrt(square);
            double rootLow = fma(-root, root, square) / fma(root, 2, Double.MIN_NORMAL);
            double t = toDouble(size ^ ((size ^ toBits(root)) & reflected));
            int at = (int) (values[i] >>> 63 << 2 | (reflected & 2));
            double angle = angle(ARCSINES, t, toDouble(toBits(rootLow) & reflected), cases[at], cases[at + 1]);
            results[i] = toBits(angle) | (values[i] & keptSign);
        }
    }

    /** Above 1, {@code atan(t) = pi / 2 - atan(1 / t)}. */
    static void atan2(long[] ys, long[] xs, int rows, long[] results) {
        for (int i = 0; i < rows; i++) {
            long y = ys[i] & Long.MAX_VALUE;
            long x = xs[i] & Long.MAX_VALUE;
            long reflected = (x - y) >> 63;
            long lesser = y ^ ((x ^ y) & reflected);
            long greater = x ^ y ^ lesser;
            // Within these bounds, no step overflows or loses bits to underflow.
            if (greater > toBits(0x1p400) || greater < toBits(0x1p-400) || (lesser < toBits(0x1p-400) && lesser != 0)) {
                results[i] = Double.doubleToLongBits(StrictMath.atan2(toDouble(ys[i]), toDouble(xs[i])));
                continue;
            }
            double reciprocal = 1 / toDouble(greater);
            double t = toDouble(lesser) * reciprocal;
            double low = fma(-t, toDouble(greater), toDouble(lesser)) * reciprocal;
            int at = (int) (xs[i] >>> 63 << 2 | (reflected & 2));
            results[i] = toBits(angle(ARCTANGENTS, t, low, ATAN2[at], ATAN2[at + 1])) | (ys[i] & Long.MIN_VALUE);
        }
    }

    /** So many quarter turns plus a multiple of a table's function at {@code t + low}, rounded once. */
    private static double angle(double[] table, double t, double low, double quarterTurns, double multiple) {
        double shifted = t + POINTS;
        int at = WIDTH * (int) toBits(shifted);
        double u = t - (shifted - POINTS);
        double square = u * u;
        double curve = fma(
                square,
                fma(square, table[at + 7], fma(u, table[at + 6], table[at + 5])),
                fma(u, table[at + 4], table[at + 3]));
        double rest = fma(square, curve, fma(u + low, table[at + 2], table[at + 1] + low));
        double coarse = fma(multiple, table[at], quarterTurns * (Math.PI / 2));
        double high = fma(multiple, u, coarse);
        return high + fma(multiple, rest, fma(quarterTurns, QUARTER_TURN_LOW, fma(multiple, u, coarse - high)));
    }
}
