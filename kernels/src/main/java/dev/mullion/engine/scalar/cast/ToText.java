package dev.mullion.engine.scalar.cast;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.Rowwise;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.number.Divisor;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.engine.scalar.text.TextWriter;
import dev.mullion.engine.scalar.text.TextWriter.Literal;
import dev.mullion.engine.scalar.time.Strftime;
import org.jspecify.annotations.Nullable;

/** The fast paths of casts to text, which write what {@link Texts#format} does. */
public final class ToText {
    private static final Literal[] BOOLEANS = {Literal.of("false"), Literal.of("true")};
    private static final int FRACTION_BITS = 52;

    /** From here up, a float needs at most 17 digits after the point, which a long holds. */
    private static final double LEAST_FLOAT = 0x1p-4;

    private static final double FLOAT_LIMIT = 1e15;

    private ToText() {}

    static @Nullable ScalarKernel fastPath(ValueType from) {
        return switch (from.kind()) {
            case BOOLEAN -> ToText::booleans;
            case INTEGER, UNSIGNED, DECIMAL ->
                from.scale() >= 0 && from.scale() <= Int128.LONG_DIGITS ? exact(from) : null;
            case FLOAT -> from.bitWidth() == Double.SIZE ? ToText::floats : null;
            case DATE, TIMESTAMP -> Strftime.iso(from);
            default -> null;
        };
    }

    private static void booleans(Lane[] in, int rows, Lane out) {
        TextWriter text = new TextWriter(out);
        for (int i = 0; i < rows; i++) {
            text.put(BOOLEANS[(int) in[0].values()[i] & 1]).endRow(i);
        }
    }

    /** For the values that a long holds. */
    private static ScalarKernel exact(ValueType type) {
        int scale = type.scale();
        Divisor unit = new Divisor(Int128.powerOfTen(scale));
        return (in, rows, out) -> {
            Int128.deferWide(type.kind(), in[0], rows, out);
            long[] values = in[0].values();
            TextWriter text = new TextWriter(out);
            for (int i = 0; i < rows; i++) {
                if (values[i] == Long.MIN_VALUE) {
                    Rowwise.defer(out, i);
                    continue;
                }
                text.sign(values[i]);
                long size = Math.abs(values[i]);
                if (scale == 0) {
                    text.digits(size, 1);
                } else {
                    text.digits(unit.divide(size), 1).put('.').digits(unit.remainder(size), scale);
                }
                text.endRow(i);
            }
        };
    }

    private static void floats(Lane[] in, int rows, Lane out) {
        long[] values = in[0].values();
        TextWriter text = new TextWriter(out);
        for (int i = 0; i < rows; i++) {
            if (writeFloat(values[i], text)) {
                text.endRow(i);
            } else {
                Rowwise.defer(out, i);
            }
        }
    }

    /** Writes the bits of a float64 that is zero or of everyday size, and returns false for any other. */
    public static boolean writeFloat(long bits, TextWriter text) {
        double size = Math.abs(Lane.toDouble(bits));
        boolean isEveryday = size == 0 || (size >= LEAST_FLOAT && size < FLOAT_LIMIT);
        if (isEveryday) {
            text.sign(bits);
            writeFraction(size, text.digits((long) size, 1).put('.'));
        }
        return isEveryday;
    }

    /**
     * The fewest digits that tell a float from its neighbours, counted in halves of its last bit. Among decimals whose
     * step is at least that bit, at most one reads back as the float; with one more digit, the nearest does.
     */
    private static void writeFraction(double size, TextWriter text) {
        int point = FRACTION_BITS + 1 - Math.getExponent(size);
        long one = 1L << point;
        long significand = (Lane.toBits(size) & ((1L << FRACTION_BITS) - 1)) | (1L << FRACTION_BITS);
        long fraction = (significand << 1) & (one - 1);
        if (size == 0 || fraction == 0) {
            text.put('0');
            return;
        }
        int coarse = Math.max(1, ((point - 1) * 1233) >> 12); // Multiplies by log10(2).
        long margin = Int128.powerOfTen(coarse);
        long missed = (fraction * margin) & (one - 1);
        int count = coarse + (int) (~((missed - margin) | (one - missed - margin)) >>> 63);
        long unit = Int128.powerOfTen(count);
        long digits = (Math.multiplyHigh(fraction, unit) << (Long.SIZE - point)) | ((fraction * unit) >>> point);
        long rest = (fraction * unit) & (one - 1);
        long roundsUp = (one - 2 * rest - (digits & 1)) >>> 63;
        text.digits(digits + roundsUp, count).dropZeros();
    }
}
