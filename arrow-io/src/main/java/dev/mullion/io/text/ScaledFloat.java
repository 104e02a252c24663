package dev.mullion.io.text;

/**
 * A number times a power of ten, as the sum of two floats, which is right to about 90 bits (after Dekker, 1971). That
 * settles nearly every conversion between digits and floats, and shows which it does not.
 */
public final class ScaledFloat {
    /** Up to here, no part of a product of a long and a power overflows or loses bits. */
    public static final int MAX_EXPONENT = 270;

    /** Less than a half by far more than any error here. */
    static final double UNDER_HALF = 0.5 - 0x1p-20;

    private static final double[] HIGH = new double[2 * MAX_EXPONENT + 1];
    private static final double[] LOW = new double[HIGH.length];

    static {
        HIGH[MAX_EXPONENT] = 1;
        for (int up = MAX_EXPONENT, down = MAX_EXPONENT; down > 0; up++, down--) {
            double times = HIGH[up] * 10;
            setPower(up + 1, times, Math.fma(HIGH[up], 10, -times) + LOW[up] * 10);
            double part = HIGH[down] / 10;
            setPower(down - 1, part, (Math.fma(-part, 10, HIGH[down]) + LOW[down]) / 10);
        }
    }

    private double nearest;
    private double rest;

    private static void setPower(int index, double large, double small) {
        HIGH[index] = large + small;
        LOW[index] = large - HIGH[index] + small;
    }

    static double powerOfTen(int exponent) {
        return HIGH[MAX_EXPONENT + exponent];
    }

    /** Becomes an unsigned long times a power of ten. */
    public void set(long digits, int exponent) {
        long beyondFloat = digits & 0x7FF & (-(digits >>> 53) >> 63);
        double large = digits < 0 ? 2.0 * (double) ((digits - beyondFloat) >>> 1) : (double) (digits - beyondFloat);
        set(large, (double) beyondFloat, exponent);
    }

    void set(double large, double small, int exponent) {
        double power = powerOfTen(exponent);
        double product = large * power;
        double error = Math.fma(large, power, -product) + (large * LOW[MAX_EXPONENT + exponent] + small * power);
        nearest = product + error;
        rest = product - nearest + error;
    }

    public double nearest() {
        return nearest;
    }

    /** What the product has more than {@link #nearest}. */
    double rest() {
        return rest;
    }

    /** Whether {@link #nearest} is sure to be less than half a power of ten from the product. */
    public boolean isWithinHalfOf(int exponent) {
        return Math.abs(rest) < UNDER_HALF * powerOfTen(exponent);
    }

    /** False if the product is about as near to another float. */
    public boolean isSurelyNearest() {
        return nearest + rest * (0.5 / UNDER_HALF) == nearest;
    }
}
