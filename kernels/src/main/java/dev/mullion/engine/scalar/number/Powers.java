package dev.mullion.engine.scalar.number;

import static dev.mullion.engine.column.lane.Lane.toBits;
import static dev.mullion.engine.column.lane.Lane.toDouble;
import static dev.mullion.engine.scalar.number.Logarithms.LN_2_HIGH;
import static dev.mullion.engine.scalar.number.Logarithms.LN_2_LOW;
import static java.lang.Math.fma;

import java.util.Arrays;

/** {@code exp} and {@code pow} of doubles, by a table of the powers of two between 1 and 2 and a short series. */
final class Powers {
    private static final int STEP_BITS = 7;
    private static final int STEPS = 1 << STEP_BITS;

    /** Up to this size, an exponent gives a normal double. The JDK takes the rest. */
    private static final double GREATEST_EXPONENT = 700;

    /** Adding this leaves the nearest whole number in a double's last bits. */
    private static final double WHOLE = 0x1.8p52;

    /** Two for each step: two to its power, and the relative error of that. */
    private static final double[] TABLE = table();

    private Powers() {}

    private static double[] table() {
        long[] powers = new long[STEPS];
        long[] highs = new long[STEPS];
        long[] lows = new long[STEPS];
        Arrays.setAll(powers, step -> toBits(StrictMath.pow(2, (double) step / STEPS)));
        Logarithms.split(powers, STEPS, highs, lows);
        double[] table = new double[2 * STEPS];
        for (int step = 0; step < STEPS; step++) {
            double twos = (double) step / STEPS;
            table[2 * step] = toDouble(powers[step]);
            table[2 * step + 1] =
                    fma(twos, LN_2_HIGH, -toDouble(highs[step])) + fma(twos, LN_2_LOW, -toDouble(lows[step]));
        }
        return table;
    }

    static void exp(long[] values, int rows, long[] results) {
        for (int i = 0; i < rows; i++) {
            double x = toDouble(values[i]);
            results[i] = Math.abs(x) < GREATEST_EXPONENT ? exp(x, 0) : Double.doubleToLongBits(Math.exp(x));
        }
    }

    static void pow(long[] bases, long[] exponents, int rows, long[] results, long[] spare) {
        for (int i = 0; i < rows; i++) {
            results[i] = bases[i] & Long.MAX_VALUE;
        }
        Logarithms.split(results, rows, results, spare);
        for (int i = 0; i < rows; i++) {
            double x = toDouble(bases[i]);
            double y = toDouble(exponents[i]);
            double log = toDouble(results[i]);
            double high = y * log;
            boolean isUsual =
                    Logarithms.isPositiveNormal(bases[i] & Long.MAX_VALUE) && Math.abs(high) < GREATEST_EXPONENT;
            // A square is the product, to the last bit.
            long size = isUsual && y != 2
                    ? exp(high, fma(y, toDouble(spare[i]), fma(y, log, -high)))
                    : Double.doubleToLongBits(Math.abs(x) == 1 ? 1 : Math.pow(Math.abs(x), y));
            results[i] = bases[i] >= 0 ? size : withSign(size, x, y);
        }
    }

    /** A power of a negative base, from that of its magnitude. */
    private static long withSign(long size, double base, double exponent) {
        if (exponent != Math.rint(exponent)) {
            return base != 0 && Double.isFinite(base) ? Double.doubleToLongBits(Double.NaN) : size;
        }
        return exponent / 2 == Math.rint(exponent / 2) || Double.isNaN(base) ? size : size | Long.MIN_VALUE;
    }

    /** The bits of e to the power of a sum whose second part is small. */
    private static long exp(double high, double low) {
        double shifted = fma(high + low, STEPS / (LN_2_HIGH + LN_2_LOW), WHOLE);
        long steps = toBits(shifted);
        double count = shifted - WHOLE;
        double r = fma(count, -LN_2_HIGH / STEPS, high) + fma(count, -LN_2_LOW / STEPS, low);
        int at = 2 * ((int) steps & (STEPS - 1));
        double square = r * r;
        double series = fma(square, fma(r, 1.0 / 120, 1.0 / 24), fma(r, 1.0 / 6, 0.5));
        double power = TABLE[at];
        return toBits(fma(power, fma(square, series, r + TABLE[at + 1]), power)) + (steps >> STEP_BITS << 52);
    }
}
