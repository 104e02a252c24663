package dev.mullion.io.csv;

import static dev.mullion.io.csv.CellBytes.isDigit;
import static dev.mullion.io.csv.CellBytes.isWord;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.io.text.ScaledFloat;

/** Reads from bytes what {@link Notation#plain} reads from a string, and describes the last number that it has read. */
final class NumberScanner {
    /** As many as an unsigned long holds. */
    private static final int LONG_DIGITS = 19;

    private static final int EXACT_FLOAT_DIGITS = 15;
    private static final int MAX_GROUPS = 12;
    private static final int MAX_MODERATE_DIGITS = 60;
    private static final int MAX_MODERATE_EXPONENT = ScaledFloat.MAX_EXPONENT - 2 * MAX_MODERATE_DIGITS;

    private final byte mark;
    private final byte group;
    private final ScaledFloat scaled = new ScaledFloat();
    private final byte[] plain = new byte[2 * MAX_MODERATE_DIGITS];

    private byte[] bytes = {};
    private int start;
    private int digitsStart;
    private int digitsEnd;
    private int end;
    private int wholeDigits;
    private int fractionDigits;
    private int groups;
    private int exponent;
    private boolean hasMark;

    /** The digits as one unsigned number, if they are few enough. */
    private long significand;

    NumberScanner(Notation notation) {
        this.mark = (byte) notation.mark();
        this.group = (byte) notation.group();
    }

    /** Whether text that is not empty has the form of a number. */
    boolean scan(byte[] text, int from, int to) {
        if (bytes != text) {
            bytes = text;
        }
        start = from;
        end = to;
        digitsStart = from + (text[from] == '-' || text[from] == '+' ? 1 : 0);
        significand = 0;
        groups = 0;
        exponent = 0;
        int at = readDigits(digitsStart);
        wholeDigits = at - digitsStart;
        if (at < to && text[at] == group) {
            at = readGroups(at);
        }
        hasMark = at < to && text[at] == mark;
        digitsEnd = hasMark ? readDigits(at + 1) : at;
        fractionDigits = hasMark ? digitsEnd - at - 1 : 0;
        if (isSpecial()) {
            return isWord(text, digitsStart, to, "nan")
                    || isWord(text, digitsStart, to, "inf")
                    || isWord(text, digitsStart, to, "infinity");
        }
        return digitsEnd == to || readExponent();
    }

    /** Adds digits to the significand, up to eight at a time, and returns their end. */
    private int readDigits(int from) {
        int at = from;
        int count;
        do {
            long word = CellBytes.digitValues(bytes, at);
            count = Math.min(CellBytes.countDigits(word), end - at);
            // Two shifts, as one cannot clear a word.
            int half = (Long.BYTES - count) * Byte.SIZE / 2;
            significand = significand * Int128.powerOfTen(count) + Bytes.valueOfDigits(word << half << half);
            at += count;
        } while (count == Long.BYTES);
        return at;
    }

    /** Stops at a separator that starts no group of three, so that the scan fails there. */
    private int readGroups(int from) {
        int at = from;
        boolean mayGroup = wholeDigits >= 1 && wholeDigits <= 3 && bytes[digitsStart] != '0';
        while (mayGroup && groups < MAX_GROUPS && at < end && bytes[at] == group && readDigits(at + 1) == at + 4) {
            at += 4;
            groups++;
            wholeDigits += 3;
        }
        return at;
    }

    private boolean readExponent() {
        int sign = digitsEnd + 1;
        if ((bytes[digitsEnd] | 0x20) != 'e' || sign == end) {
            return false;
        }
        int first = sign + (bytes[sign] == '-' || bytes[sign] == '+' ? 1 : 0);
        int at = first;
        for (; at < end && at < first + 3 && isDigit(bytes[at]); at++) {
            exponent = 10 * exponent + bytes[at] - '0';
        }
        exponent = bytes[sign] == '-' ? -exponent : exponent;
        return at == end && at > first;
    }

    /** Whether it is NaN or an infinity. */
    boolean isSpecial() {
        return wholeDigits + fractionDigits == 0;
    }

    /** Whether it is far from the limits of a float64. Only then may its value be asked for. */
    boolean isModerate() {
        return wholeDigits + fractionDigits <= MAX_MODERATE_DIGITS && Math.abs(exponent) <= MAX_MODERATE_EXPONENT;
    }

    /** Whether it has neither a decimal mark nor an exponent. */
    boolean isWhole() {
        return !hasMark && !hasExponent();
    }

    boolean hasMark() {
        return hasMark;
    }

    boolean hasExponent() {
        return digitsEnd < end;
    }

    boolean isGrouped() {
        return groups > 0;
    }

    /** Whether it starts with a plus, or with a zero. */
    boolean startsWith(char first) {
        return bytes[start] == first;
    }

    /** Its characters but for the separators of thousands. */
    int plainLength() {
        return end - start - groups;
    }

    /** The digits as typed after the decimal mark. */
    int fractionDigits() {
        return fractionDigits;
    }

    /** The decimal place of its last digit that is not 0, which is negative for tens and more. */
    int scale() {
        int zeros = 0;
        for (int at = digitsEnd - 1; at >= digitsStart; at--) {
            if (bytes[at] > '0') {
                return fractionDigits - exponent - zeros;
            }
            zeros += bytes[at] == '0' ? 1 : 0;
        }
        return 0;
    }

    /** The digits before the decimal mark from the first that is not 0, which is 1 for zero and less for a fraction. */
    int magnitude() {
        int digits = significantDigits();
        return digits == 0 ? 1 : digits - fractionDigits + exponent;
    }

    private int significantDigits() {
        int zeros = 0;
        for (int at = digitsStart; at < digitsEnd && bytes[at] <= '0'; at++) {
            zeros += bytes[at] == '0' ? 1 : 0;
        }
        return wholeDigits + fractionDigits - zeros;
    }

    private boolean hasSignificand() {
        return wholeDigits + fractionDigits <= LONG_DIGITS || significantDigits() <= LONG_DIGITS;
    }

    /** Whether it is whole, and of a size that a long holds. */
    boolean isLong() {
        return isWhole() && hasSignificand() && significand >= 0;
    }

    long toLong() {
        return startsWith('-') ? -significand : significand;
    }

    /** Whether the nearest float64 is sure to give its digits back. */
    boolean survivesFloat() {
        int scale = scale();
        if (magnitude() + scale <= EXACT_FLOAT_DIGITS) {
            return true;
        } else if (!hasSignificand()) {
            return false;
        }
        scaled.set(significand, exponent - fractionDigits);
        return scaled.isWithinHalfOf(-scale);
    }

    double toDouble() {
        if (isSpecial()) {
            double infinity = startsWith('-') ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            return isWord(bytes, digitsStart, end, "nan") ? Double.NaN : infinity;
        } else if (hasSignificand()) {
            scaled.set(significand, exponent - fractionDigits);
            if (scaled.isSurelyNearest()) {
                return Lane.toDouble(Lane.toBits(scaled.nearest()) | (startsWith('-') ? Long.MIN_VALUE : 0));
            }
        }
        return JavaDoubleParser.parseDouble(plain, 0, copyPlain());
    }

    float toFloat() {
        return isSpecial() ? (float) toDouble() : JavaFloatParser.parseFloat(plain, 0, copyPlain());
    }

    private int copyPlain() {
        int length = 0;
        for (int at = start; at < end; at++) {
            if (bytes[at] != group) {
                plain[length++] = bytes[at] == mark ? (byte) '.' : bytes[at];
            }
        }
        return length;
    }

    /** Stores it as the 128 bits of a decimal, or returns false if one of this type cannot hold it exactly. */
    boolean toDecimal(int precision, int scale, Lane lane, int row) {
        if (isSpecial() || scale() > scale || magnitude() + scale > precision) {
            return false;
        }
        long low = 0;
        long high = 0;
        int at = digitsStart;
        for (int left = wholeDigits + exponent + scale; left > 0; left--) {
            at += at < digitsEnd && !isDigit(bytes[at]) ? 1 : 0;
            int digit = at < digitsEnd ? bytes[at++] - '0' : 0;
            high = 10 * high + Math.multiplyHigh(low, 10) + (low < 0 ? 10 : 0);
            low = 10 * low + digit;
            high += low >= 0 && low < digit ? 1 : 0;
        }
        lane.values()[row] = startsWith('-') ? -low : low;
        lane.high()[row] = startsWith('-') ? ~high + (low == 0 ? 1 : 0) : high;
        return true;
    }
}
