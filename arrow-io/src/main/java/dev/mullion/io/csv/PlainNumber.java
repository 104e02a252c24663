package dev.mullion.io.csv;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.scalar.cast.FromText;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.io.text.ScaledFloat;

/**
 * Reads the numbers that most files are full of, such as -12 and 3.45 with up to 18 digits, in half the time of a {@link
 * NumberScanner}. It describes the last that it has read.
 */
final class PlainNumber {
    private final byte mark;
    private final ScaledFloat scaled = new ScaledFloat();
    private int length;
    private int minus;
    private int wholeDigits;
    private int scale;
    private long digits;

    PlainNumber(Notation notation) {
        this.mark = (byte) notation.mark();
    }

    boolean scan(byte[] bytes, long span) {
        length = Lane.spanLength(span);
        minus = (((bytes[CellBytes.start(span)] & 0xFF) ^ '-') - 1) >>> 31;
        int first = CellBytes.start(span) + minus;
        int count = length - minus;
        long marks = Bytes.zeros(Bytes.word(bytes, first) ^ (mark * Bytes.LOW_BITS));
        wholeDigits = marks == 0 ? count : Math.min(count, Long.numberOfTrailingZeros(marks) >> 3);
        scale = Math.max(0, count - wholeDigits - 1);
        if (wholeDigits <= 0 || wholeDigits + scale > Int128.LONG_DIGITS) {
            return false;
        }
        digits = FromText.digits(bytes, first, wholeDigits);
        if (wholeDigits == count || digits < 0) {
            return digits >= 0;
        }
        long fraction = FromText.digits(bytes, first + wholeDigits + 1, scale);
        digits = digits * Int128.powerOfTen(scale) + fraction;
        return scale > 0 && fraction >= 0;
    }

    int length() {
        return length;
    }

    boolean isNegative() {
        return minus != 0;
    }

    int wholeDigits() {
        return wholeDigits;
    }

    /** The digits after its decimal mark. */
    int scale() {
        return scale;
    }

    /** Of a whole number. */
    boolean hasLeadingZero() {
        return wholeDigits > 1 && digits < Int128.powerOfTen(wholeDigits - 1);
    }

    /** Of a whole number. */
    long toLong() {
        return (digits ^ -minus) + minus;
    }

    /** Whether the nearest float64 is sure to give its digits back. */
    boolean survivesFloat() {
        scaled.set(digits, -scale);
        return scaled.isWithinHalfOf(-scale);
    }

    /** NaN for the rare number that is about as near to two floats. */
    double toDouble() {
        scaled.set(digits, -scale);
        return scaled.isSurelyNearest()
                ? Lane.toDouble(Lane.toBits(scaled.nearest()) | (long) minus << 63)
                : Double.NaN;
    }
}
