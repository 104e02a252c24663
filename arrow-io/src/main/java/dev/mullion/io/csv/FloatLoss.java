package dev.mullion.io.csv;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first of a column's numbers that has more digits than a float64 holds, and a type that would hold them all.
 */
final class FloatLoss {
    private static final int EXACT_DIGITS = 15;
    private static final int DECIMAL_DIGITS = 38;

    /** Any float64 can be written out in fewer characters, and parsing a BigDecimal is quadratic. */
    private static final int MAX_LENGTH = 2000;

    private final String column;
    private int wholeDigits;
    private int scale;
    private boolean decimals = true;
    private long line;
    private @Nullable String loss;

    FloatLoss(String column) {
        this.column = column;
    }

    /** Whether {@link #add} is sure to learn nothing from a number. */
    boolean covers(NumberScanner number) {
        if (number.isSpecial()) {
            return !decimals;
        } else if (number.hasExponent() || number.plainLength() > EXACT_DIGITS) {
            return number.magnitude() <= wholeDigits
                    && number.scale() <= scale
                    && (loss != null || number.survivesFloat());
        }
        int beforePoint = number.plainLength() - (number.hasMark() ? number.fractionDigits() + 1 : 0);
        return beforePoint <= wholeDigits && number.fractionDigits() <= scale;
    }

    boolean covers(PlainNumber number) {
        boolean isShort = number.length() <= EXACT_DIGITS;
        return number.wholeDigits() + (isShort && number.isNegative() ? 1 : 0) <= wholeDigits
                && number.scale() <= scale
                && (isShort || loss != null || number.survivesFloat());
    }

    /** Takes in what other rows have shown. */
    void merge(FloatLoss other) {
        wholeDigits = Math.max(wholeDigits, other.wholeDigits);
        scale = Math.max(scale, other.scale);
        decimals &= other.decimals;
        if (other.loss != null && (loss == null || other.line < line)) {
            line = other.line;
            loss = other.loss;
        }
    }

    /** @param plain the text as {@link Notation#plain} gives it */
    void add(long line, String text, String plain) {
        if (Character.isLetter(plain.charAt(plain.length() - 1))) {
            decimals = false;
            return;
        }
        boolean exponent = plain.indexOf('e') >= 0 || plain.indexOf('E') >= 0;
        if (exponent || plain.length() > EXACT_DIGITS) {
            addLong(line, text, plain);
        } else {
            int point = plain.indexOf('.');
            wholeDigits = Math.max(wholeDigits, point < 0 ? plain.length() : point);
            scale = Math.max(scale, point < 0 ? 0 : plain.length() - point - 1);
        }
    }

    private void addLong(long at, String text, String plain) {
        BigDecimal typed = plain.length() > MAX_LENGTH ? null : new BigDecimal(plain).stripTrailingZeros();
        if (typed == null) {
            decimals = false;
        } else {
            wholeDigits = Math.max(wholeDigits, typed.precision() - typed.scale());
            scale = Math.max(scale, typed.scale());
        }
        double value = Double.parseDouble(plain);
        if (loss == null && Double.isFinite(value) && (typed == null || !spells(typed, value))) {
            line = at;
            loss = Refusals.quote(text) + " loses digits as a float64, and is read as " + value;
        }
    }

    /** Whether the number is the float as some program prints it: to any number of digits, or as Java does. */
    private static boolean spells(BigDecimal typed, double value) {
        // Floats lie further apart above a power of two, whose shortest spelling may therefore be rounded up.
        boolean powerOfTwo = Math.abs(value) == Math.scalb(1.0, Math.getExponent(value));
        return isRounded(typed, value, RoundingMode.HALF_EVEN)
                || (powerOfTwo && isRounded(typed, value, RoundingMode.UP))
                || BigDecimal.valueOf(value).compareTo(typed) == 0;
    }

    private static boolean isRounded(BigDecimal typed, double value, RoundingMode mode) {
        BigDecimal rounded = new BigDecimal(value).round(new MathContext(typed.precision(), mode));
        return rounded.compareTo(typed) == 0;
    }

    Optional<String> warning(String file) {
        String type = decimals && wholeDigits + scale <= DECIMAL_DIGITS ? "decimal(38," + scale + ")" : "text";
        String fix = "; keep them with " + Refusals.typesFlag(column, type);
        return Optional.ofNullable(loss).map(found -> Refusals.warning(file, line, column, found + fix));
    }
}
