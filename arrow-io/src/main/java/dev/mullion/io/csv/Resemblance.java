package dev.mullion.io.csv;

import static dev.mullion.io.csv.CellBytes.codePoint;
import static dev.mullion.io.csv.CellBytes.isDigit;
import static dev.mullion.io.csv.CellBytes.startsWithWord;
import static dev.mullion.io.csv.CellBytes.width;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.engine.column.lane.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * {@link Notation#resemblesNumber} and {@link DateSpelling#resemblesDate} for bytes. Most text is ruled out by its first
 * characters. For the rest, the answers are remembered by its shape: the text with its digits made alike.
 */
final class Resemblance {
    private static final int HASH_BITS = 12;

    /** Set at the hash of each month's first letters. */
    private static final boolean[] MONTH_STARTS = new boolean[1 << HASH_BITS];

    static {
        for (String start : DateSpelling.MONTH_STARTS.split("\\|", -1)) {
            byte[] letters = start.getBytes(UTF_8);
            MONTH_STARTS[hashOfThreeLetters(letters, 0, letters.length)] = true;
        }
    }

    /** The most bytes of a weekday and a comma. */
    private static final int WEEKDAY_BYTES = 41;

    private static final int MAX_SHAPE_BYTES = 256;

    private record Answers(byte[] shape, boolean number, boolean date) {
        static Answers of(byte[] shape) {
            String text = new String(shape, UTF_8);
            return new Answers(shape, Notation.resemblesNumber(text), DateSpelling.resemblesDate(text));
        }
    }

    private final @Nullable Answers[] remembered = new Answers[1 << 10];
    private final byte[] shape = new byte[MAX_SHAPE_BYTES];

    boolean toNumber(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at += width(bytes[at])) {
            if (Character.isLetter(codePoint(bytes, at)) && (bytes[at] | 0x20) != 'e') {
                return false;
            }
        }
        return answers(bytes, from, to).number();
    }

    boolean toDate(byte[] bytes, int from, int to) {
        int limit = Math.min(to, from + WEEKDAY_BYTES + 1);
        int space = Bytes.indexOf(bytes, from, limit, (byte) ' ');
        return (startsLikeDate(bytes, from, to) || (space < limit && startsLikeDate(bytes, space + 1, to)))
                && hasDigit(bytes, from, to)
                && answers(bytes, from, to).date();
    }

    /** With the name of a month, or with a short number before that or before another. */
    private static boolean startsLikeDate(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && isDigit(bytes[at])) {
            at++;
        }
        if (at - from > 4 || at == to) {
            return false;
        } else if (at > from) {
            at += isOrdinalSuffix(bytes, at, to) ? 2 : bytes[at] == '.' ? 1 : 0;
            at += at < to && (bytes[at] == ' ' || bytes[at] == '/' || bytes[at] == '-') ? 1 : 0;
            // What is beyond ASCII may be the sign for a year, or another case of a suffix.
            if (at < to && (isDigit(bytes[at]) || bytes[at] < 0)) {
                return true;
            }
        }
        return MONTH_STARTS[hashOfThreeLetters(bytes, at, to)];
    }

    private static boolean isOrdinalSuffix(byte[] bytes, int at, int to) {
        return startsWithWord(bytes, at, to, "st")
                || startsWithWord(bytes, at, to, "nd")
                || startsWithWord(bytes, at, to, "rd")
                || startsWithWord(bytes, at, to, "th");
    }

    /** The same whatever their case. */
    private static int hashOfThreeLetters(byte[] bytes, int from, int to) {
        int letters = (int) Bytes.word(bytes, from, 3) | 0x20_20_20;
        if ((letters & 0x80_80_80) != 0) {
            letters = 0;
            for (int at = from, shift = 0;
                    at < to && shift < 3 * Byte.SIZE;
                    at += width(bytes[at]), shift += Byte.SIZE) {
                letters ^= Character.toLowerCase(Character.toUpperCase(codePoint(bytes, at))) << shift;
            }
        }
        return (letters * 0x9E37_79B1) >>> (Integer.SIZE - HASH_BITS);
    }

    private static boolean hasDigit(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && !isDigit(bytes[at])) {
            at++;
        }
        return at < to;
    }

    private Answers answers(byte[] bytes, int from, int to) {
        int length = to - from;
        if (length > MAX_SHAPE_BYTES) {
            return Answers.of(Arrays.copyOfRange(bytes, from, to));
        }
        int hash = 0;
        for (int i = 0; i < length; i++) {
            // The century of a year such as that of 3/2024 is all that the digits' values can decide.
            boolean isCentury = i > 0 && (bytes[from + i - 1] == '/' || bytes[from + i - 1] == '-');
            int century = isCentury ? CellBytes.twoDigits(bytes, from + i, to) : -1;
            shape[i] =
                    !isDigit(bytes[from + i]) ? bytes[from + i] : (byte) (century == 19 || century == 20 ? '2' : '0');
            hash = 31 * hash + shape[i];
        }
        int slot = (hash ^ (hash >>> 16)) & (remembered.length - 1);
        Answers answers = remembered[slot];
        if (answers == null || !Arrays.equals(answers.shape(), 0, answers.shape().length, shape, 0, length)) {
            answers = Answers.of(Arrays.copyOf(shape, length));
            remembered[slot] = answers;
        }
        return answers;
    }
}
