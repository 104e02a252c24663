package dev.mullion.engine.scalar.number;

import static dev.mullion.engine.column.lane.Lane.toBits;
import static dev.mullion.engine.column.lane.Lane.toDouble;
import static java.lang.Math.fma;

/**
 * Logarithms of doubles by a table and a short series, as in Tang (1990). A logarithm is first found as a high and a low
 * double, about 68 bits in all, and rounded once. So it is exact for the powers of its base.
 */
final class Logarithms {
    /** One over the natural logarithm of a base, as a high and a low part. */
    enum Base {
        E(1, 0),
        TWO(0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56),
        TEN(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57);

        private final double high;
        private final double low;

        Base(double high, double low) {
            this.high = high;
            this.low = low;
        }
    }

    private static final int STEPS = 256;
    private static final int SIGNIFICAND_BITS = 52;
    private static final int BITS_BELOW_STEP = SIGNIFICAND_BITS - 8;

    /** Adding this and taking it away rounds to a multiple of 2^-42. Any exponent times such a part of ln 2 is exact. */
    private static final double GRID = 0x1.8p10;

    /** Four for each step from 1 to 2: its reciprocal in eight bits, and minus the logarithm of that, high and low. */
    private static final double[] TABLE = table();

    static final double LN_2_HIGH = TABLE[4 * STEPS + 1];
    static final double LN_2_LOW = TABLE[4 * STEPS + 2];

    private Logarithms() {}

    /** Adds up {@code ln((m + 1) / m) = 2 atanh(1 / (2m + 1))}, as m falls from 255 to 128. */
    private static double[] table() {
        double[] table = new double[4 * (STEPS + 1)];
        double high = 0;
        double low = 0;
        for (int step = 0, m = STEPS; step <= STEPS; step++) {
            while (m > Math.rint((double) STEPS * STEPS / (STEPS + step))) {
                m--;
                double n = m + 0.5;
                double first = 1 / n;
                double square = first * first / 4;
                double others = first * square * (1.0 / 3 + square * (1.0 / 5 + square * (1.0 / 7 + square / 9)));
                double part = (first + others + low + GRID) - GRID;
                high += part;
                low += (first - part) + others + fma(-first, n, 1) / n;
            }
            table[4 * step] = (double) m / STEPS;
            table[4 * step + 1] = high;
            table[4 * step + 2] = low;
        }
        return table;
    }

    static void apply(Base base, long[] values, int rows, long[] results, long[] spare) {
        split(values, rows, results, spare);
        double factor = base.high;
        double factorLow = base.low;
        for (int i = 0; i < rows; i++) {
            double high = toDouble(results[i]);
            results[i] = isPositiveNormal(values[i])
                    ? toBits(fma(high, factor, fma(high, factorLow, toDouble(spare[i]) * factor)))
                    : unusual(base, toDouble(values[i]));
        }
    }

    static boolean isPositiveNormal(long bits) {
        return bits >= 1L << SIGNIFICAND_BITS && bits < Numbers.INFINITY;
    }

    private static long unusual(Base base, double x) {
        if (!(x > 0 && x < Double.MIN_NORMAL)) {
            return Double.doubleToLongBits(x == 0 ? Double.NEGATIVE_INFINITY : x > 0 ? x : Double.NaN);
        }
        long[] scaled = {toBits(x * 0x1p64)};
        long[] low = {0};
        split(scaled, 1, scaled, low);
        double high = toDouble(scaled[0]) - 64 * LN_2_HIGH;
        double rest = (toDouble(scaled[0]) - (high + 64 * LN_2_HIGH)) + (toDouble(low[0]) - 64 * LN_2_LOW);
        return toBits(fma(high, base.high, fma(high, base.low, rest * base.high)));
    }

    /** The natural logarithms of the values that are {@linkplain #isPositiveNormal positive and normal}, in two parts. */
    static void split(long[] values, int rows, long[] highs, long[] lows) {
        for (int i = 0; i < rows; i++) {
            // Rounding to the nearest step may carry into the exponent, so values on both sides of 1 have step 0.
            long rounded = values[i] + (1L << (BITS_BELOW_STEP - 1)) - toBits(1);
            int at = 4 * ((int) (rounded >>> BITS_BELOW_STEP) & (STEPS - 1));
            long exponent = rounded >> SIGNIFICAND_BITS;
            double twos = toDouble(toBits(0x1.8p52) + exponent) - 0x1.8p52;
            // Both of these are exact.
            double r = fma(toDouble(values[i] - (exponent << SIGNIFICAND_BITS)), TABLE[at], -1);
            double coarse = fma(twos, LN_2_HIGH, TABLE[at + 1]);
            // The series' first two terms, r - r^2 / 2, are added with their rounding errors.
            double half = -0.5 * r;
            double leading = fma(half, r, r);
            double high = coarse + leading;
            double errors = fma(half, r, r - leading) + ((coarse - high) + leading);
            double square = r * r;
            double series = fma(
                    square,
                    fma(square, fma(square, 1.0 / 9, fma(r, -1.0 / 8, 1.0 / 7)), fma(r, -1.0 / 6, 1.0 / 5)),
                    fma(r, -1.0 / 4, 1.0 / 3));
            highs[i] = toBits(high);
            lows[i] = toBits(fma(square * r, series, errors + fma(twos, LN_2_LOW, TABLE[at + 2])));
        }
    }
}
