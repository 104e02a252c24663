package dev.mullion.io.json;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.CharBuffer;
import java.util.Optional;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Finds the type of some numbers, and the first that loses digits as a float64. */
final class NumberSurvey {
    static final ArrowType FLOAT64 = new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);

    private static final int EXACT_FLOAT_DIGITS = 15;
    private static final int DECIMAL_DIGITS = 38;

    private record Loss(Place place, String text, double value) {}

    private final KeyPath path;
    private boolean floats;
    private boolean beyondLong;
    private boolean beyondDecimals;
    private long wholeDigits;
    private long scale;
    private @Nullable Loss loss;
    private @Nullable Doubt hugeInteger;
    private @Nullable Doubt overflow;

    NumberSurvey(KeyPath path) {
        this.path = path;
    }

    void add(RowCursor cursor) throws IOException {
        CharBuffer text = cursor.chars();
        if (text.charAt(text.length() - 1) > '9') {
            addNonFinite();
            return;
        }
        boolean hasExponent = measure(text);
        if (cursor.token() == JsonToken.VALUE_NUMBER_FLOAT) {
            floats = true;
        } else if (!cursor.isShortInteger()) {
            beyondLong = beyondLong || new BigInteger(text.toString()).bitLength() >= Long.SIZE;
            if (hugeInteger == null && wholeDigits > DECIMAL_DIGITS) {
                String reason = " has more than " + DECIMAL_DIGITS + " digits; shorten it";
                hugeInteger = new Doubt(path, cursor.place(), cursor.shown() + reason);
            }
        }
        if (hasExponent || text.length() > EXACT_FLOAT_DIGITS) {
            checkAsFloat(text.toString(), cursor);
        }
    }

    /** Notes a NaN or an infinity. */
    void addNonFinite() {
        floats = true;
        beyondDecimals = true;
    }

    /** Notes the digits on each side of the point, and tells whether there is an exponent. */
    private boolean measure(CharSequence text) {
        int point = -1;
        int end = 0;
        for (; end < text.length() && text.charAt(end) <= '9'; end++) {
            point = text.charAt(end) == '.' ? end : point;
        }
        long exponent = end == text.length() ? 0 : exponent(text, end + 1);
        wholeDigits = Math.max(wholeDigits, (point < 0 ? end : point) - (text.charAt(0) == '-' ? 1 : 0) + exponent);
        scale = Math.max(scale, (point < 0 ? 0 : end - point - 1) - exponent);
        return end < text.length();
    }

    private static int exponent(CharSequence text, int start) {
        try {
            return Integer.parseInt(text, start, text.length(), 10);
        } catch (NumberFormatException vast) {
            return Integer.MAX_VALUE;
        }
    }

    private void checkAsFloat(String text, RowCursor cursor) throws IOException {
        double value = cursor.doubleValue();
        if (Double.isInfinite(value)) {
            if (overflow == null) {
                overflow = new Doubt(path, cursor.place(), cursor.shown() + " is too large for a float64; correct it");
            }
        } else if (loss == null && !spells(text, value)) {
            loss = new Loss(cursor.place(), cursor.shown(), value);
        }
    }

    /** Whether the text is the float as some program prints it: in the fewest digits, or rounded to any number. */
    private static boolean spells(String text, double value) {
        String shortest = NumberOutput.toString(value, true);
        if (shortest.equals(text)) {
            return true;
        } else if (value == 0) {
            return text.chars().takeWhile(c -> c <= '9').allMatch(c -> c <= '0');
        }
        BigDecimal typed = new BigDecimal(text).stripTrailingZeros();
        MathContext digits = new MathContext(typed.precision(), RoundingMode.HALF_EVEN);
        return typed.compareTo(new BigDecimal(shortest)) == 0
                || typed.compareTo(new BigDecimal(value, digits)) == 0
                || typed.compareTo(BigDecimal.valueOf(value)) == 0;
    }

    ArrowType type() {
        return floats
                ? FLOAT64
                : beyondLong ? new ArrowType.Decimal(DECIMAL_DIGITS, 0, 128) : new ArrowType.Int(64, true);
    }

    @Nullable
    Doubt doubt() {
        return floats ? overflow : hugeInteger;
    }

    Optional<String> lossWarning() {
        if (loss == null || !floats) {
            return Optional.empty();
        }
        boolean asDecimal = path.depth() == 1 && !beyondDecimals && wholeDigits + scale <= DECIMAL_DIGITS;
        String fix = Messages.typesFlag(path.column(), asDecimal ? "decimal(38," + scale + ")" : "text");
        return Optional.of(loss.place()
                .warning(path.label() + ": " + loss.text() + " loses digits as a float64, and is read as "
                        + loss.value() + "; keep them with " + fix));
    }
}
