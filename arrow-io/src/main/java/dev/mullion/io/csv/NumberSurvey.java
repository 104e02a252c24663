package dev.mullion.io.csv;

import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** What a column's values say for its being numbers. */
final class NumberSurvey {
    private static final int LONG_DIGITS = 18;
    private static final int EXACT_FLOAT_DIGITS = 15;
    private static final int DECIMAL_DIGITS = 38;
    private static final int PHONE_DIGITS = 9;

    /** Postcodes, account numbers and telephone numbers, which a number would not give back as typed. */
    private static final Pattern CODE =
            Pattern.compile("0\\d+|\\+\\d{" + PHONE_DIGITS + ",}|\\d{" + (DECIMAL_DIGITS + 1) + ",}");

    private final String column;
    private final Notation notation;
    private final boolean notationUnsure;
    private final FloatLoss loss;
    private long numberLike;
    private boolean codes;
    private boolean fractions;
    private boolean beyondLong;
    private boolean notationProven;
    private @Nullable Doubt stranger;
    private @Nullable Doubt twoReadings;
    private @Nullable Doubt inexact;

    /** With {@code notationUnsure}, the file is of a kind that often has decimal commas. */
    NumberSurvey(String column, Notation notation, boolean notationUnsure) {
        this.column = column;
        this.notation = notation;
        this.notationUnsure = notationUnsure;
        this.loss = new FloatLoss(column);
    }

    /**
     * Counts a value that would change nothing else here. Any other is left for {@link #add}, and gives false.
     *
     * @param isNumber what the scanner of numbers has just said of it
     */
    boolean count(byte[] bytes, int from, int to, boolean isNumber, Scanners scanners) {
        if (codes) {
            return true; // No other value can make numbers of them.
        } else if (!isNumber) {
            numberLike += stranger != null && scanners.resemblance().toNumber(bytes, from, to) ? 1 : 0;
            return stranger != null;
        }
        NumberScanner number = scanners.number();
        boolean isKnown = number.isModerate()
                && (number.isWhole() ? isKnownWhole(number) : fractions)
                && loss.covers(number)
                && (notationProven
                        || notation != Notation.POINT
                        || (number.isWhole() && !number.isGrouped())
                        || (scanners.otherNotation().scan(bytes, from, to) && !addsSecondReading(number)));
        numberLike += isKnown ? 1 : 0;
        return isKnown;
    }

    /** Counts cells up to the first that is not such a value, or not like -12 or 3.45, and returns its row. */
    int countRun(byte[] bytes, long[] cells, int from, int to, PlainNumber number) {
        boolean takesFractions = fractions && (notationProven || notation != Notation.POINT);
        int row = from;
        while (row < to
                && number.scan(bytes, cells[row])
                && (number.scale() > 0 ? takesFractions : !number.hasLeadingZero() && cannotAddInexact(number.toLong()))
                && loss.covers(number)) {
            row++;
        }
        numberLike += row - from;
        return row;
    }

    boolean hasStranger() {
        return stranger != null;
    }

    private boolean isKnownWhole(NumberScanner number) {
        int length = number.plainLength();
        boolean mayBeCode = (number.startsWith('0') && length > 1)
                || (number.startsWith('+') && length > PHONE_DIGITS)
                || length > DECIMAL_DIGITS;
        return !mayBeCode
                && (length <= EXACT_FLOAT_DIGITS
                        || (number.isLong() ? cannotAddInexact(number.toLong()) : inexact != null && beyondLong));
    }

    private boolean cannotAddInexact(long whole) {
        return inexact != null || Math.abs(whole) <= 1L << 53;
    }

    private boolean addsSecondReading(NumberScanner number) {
        return twoReadings == null && (number.isGrouped() || (notationUnsure && number.hasMark()));
    }

    /** Takes in a survey of other rows. */
    void merge(NumberSurvey other) {
        numberLike += other.numberLike;
        codes |= other.codes;
        fractions |= other.fractions;
        beyondLong |= other.beyondLong;
        notationProven |= other.notationProven;
        stranger = Doubt.earlier(stranger, other.stranger);
        twoReadings = Doubt.earlier(twoReadings, other.twoReadings);
        inexact = Doubt.earlier(inexact, other.inexact);
        loss.merge(other.loss);
    }

    void add(long line, String text) {
        String plain = notation.plain(text);
        if (plain == null) {
            numberLike += Notation.resemblesNumber(text) ? 1 : 0;
            stranger = stranger != null ? stranger : new Doubt(line, text, whyNotNumber(text));
            return;
        }
        numberLike++;
        loss.add(line, text, plain);
        if (!Notation.isWhole(plain)) {
            fractions = true;
        } else if (CODE.matcher(text).matches() || plain.length() > DECIMAL_DIGITS + 1) {
            codes = true;
        } else if (plain.length() > EXACT_FLOAT_DIGITS) {
            BigDecimal whole = new BigDecimal(plain);
            beyondLong |= plain.length() > LONG_DIGITS && whole.toBigInteger().bitLength() >= Long.SIZE;
            if (inexact == null && new BigDecimal(whole.doubleValue()).compareTo(whole) != 0) {
                inexact = new Doubt(
                        line,
                        text,
                        "would be rounded among the column's fractions; accept that with "
                                + Refusals.typesFlag(column, "float64"));
            }
        }
        if (notation == Notation.POINT && !notationProven && (notationUnsure || notation.isGrouped(text))) {
            weighNotation(line, text, plain);
        } else if (notation == Notation.POINT && !Notation.isWhole(plain)) {
            notationProven |= notation.other().plain(text) == null;
        }
    }

    /** "1,234" and "1.234" are each a thousand in one notation, until another value rules that one out. */
    private void weighNotation(long line, String text, String plain) {
        String otherwise = notation.other().plain(text);
        if (otherwise == null) {
            notationProven = true;
        } else if (!otherwise.equals(plain) && twoReadings == null) {
            twoReadings = new Doubt(
                    line,
                    text,
                    "could be " + plain + " or " + otherwise + "; choose the first with "
                            + Refusals.typesFlag(column, "float64") + " or the second with --decimal-comma");
        }
    }

    private String whyNotNumber(String text) {
        if (notation.other().plain(text) == null) {
            return "is not a plain number, though the column seems to hold numbers; correct it";
        }
        return notation == Notation.POINT
                ? "has a decimal comma; read it with --decimal-comma"
                : "has a decimal point; leave out --decimal-comma";
    }

    /** Whether most of the values are numbers or look like them, and they are not codes. */
    boolean applies(long values) {
        return 2 * numberLike > values && !codes;
    }

    @Nullable
    Doubt doubt() {
        return stranger != null
                ? stranger
                : twoReadings != null && !notationProven ? twoReadings : fractions ? inexact : null;
    }

    FloatLoss loss() {
        return loss;
    }

    ArrowType type() {
        return fractions
                ? new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE)
                : beyondLong ? new ArrowType.Decimal(DECIMAL_DIGITS, 0, 128) : new ArrowType.Int(64, true);
    }
}
