package dev.mullion.io.text;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.scalar.cast.ToText;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.engine.scalar.text.TextWriter;

/**
 * Writes the fewest digits that read back as a float, for those that {@link ToText#writeFloat} leaves: a float32, or a
 * small float64. The rare ones that it leaves too give false, and nothing is written.
 */
final class ShortestDecimal {
    /** From here on, Java prints all the digits of a float32 that is whole. */
    private static final double LIMIT = 0x1p23;

    private static final double LEAST = 1e-250;
    private static final int LEAST_PLAIN_EXPONENT = -6;

    private final ScaledFloat scaled = new ScaledFloat();

    boolean write(float value, TextWriter text) {
        float size = Math.abs(value);
        return size == 0
                ? ToText.writeFloat(Lane.toBits(value), text)
                : size >= Float.MIN_NORMAL && write(value, size - Math.nextDown(size), text);
    }

    boolean write(double value, TextWriter text) {
        return write(value, Math.abs(value) - Math.nextDown(Math.abs(value)), text);
    }

    /** Of decimals whose step is more than the gap to the next float, at most one reads back; of finer ones, the nearest. */
    private boolean write(double value, double gap, TextWriter text) {
        double size = Math.abs(value);
        if (!(size >= LEAST && size < LIMIT)) {
            return false;
        }
        int coarse = (-Math.getExponent(gap) * 78_913) >> 18; // Multiplies by log10(2).
        boolean isPowerOfTwo = size == Math.scalb(1.0, Math.getExponent(size));
        for (int scale = coarse; scale <= coarse + 1; scale++) {
            scaled.set(size, 0, scale);
            double whole = Math.rint(scaled.nearest());
            double beyond = scaled.nearest() - whole + scaled.rest();
            double missed = Math.abs(beyond - Math.rint(beyond)) / (gap * ScaledFloat.powerOfTen(scale));
            if (isPowerOfTwo && (missed != 0 || scale != coarse)) {
                return false; // The gap above it is twice as wide, and may hold a shorter decimal.
            } else if (missed < ScaledFloat.UNDER_HALF) {
                text.sign(Lane.toBits(value));
                writeDigits((long) whole + (long) Math.rint(beyond), scale, text);
                return true;
            } else if (missed < 1 - ScaledFloat.UNDER_HALF) {
                return false;
            }
        }
        return false;
    }

    private static void writeDigits(long digits, int scale, TextWriter text) {
        int count = 1;
        while (digits >= Int128.powerOfTen(count)) {
            count++;
        }
        int exponent = count - 1 - scale;
        int places = exponent < LEAST_PLAIN_EXPONENT ? count - 1 : scale;
        long whole = places >= count ? 0 : digits / Int128.powerOfTen(places);
        long fraction = whole == 0 ? digits : digits - whole * Int128.powerOfTen(places);
        text.digits(whole, 1).put('.');
        if (fraction == 0) {
            text.put('0');
        } else {
            text.digits(fraction, places).dropZeros();
        }
        if (exponent < LEAST_PLAIN_EXPONENT) {
            text.put('E').put('-').digits(-exponent, 1);
        }
    }
}
