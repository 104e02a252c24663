package dev.mullion.io.csv;

import static dev.mullion.io.csv.CellBytes.isDigit;
import static dev.mullion.io.csv.CellBytes.startsWithWord;
import static dev.mullion.io.csv.CellBytes.twoDigits;
import static dev.mullion.io.csv.TimeScanner.NANOS_PER_SECOND;

import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.engine.scalar.time.Gregorian;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Reads from bytes the usual cases of what {@link DateSpelling#parse} reads from a string, and describes the last that
 * it has read. What it does not read may still be a date.
 */
final class DateScanner {
    private static final List<String> MONTHS = Stream.of(Month.values())
            .map(month -> month.name().toLowerCase(Locale.ROOT))
            .toList();
    private static final List<String> SHORT_MONTHS =
            MONTHS.stream().map(month -> month.substring(0, 3)).toList();
    private static final List<String> HALVES_OF_DAY = List.of("am", "pm");

    private static final DigitTemplate YEAR_AND_MONTH = DigitTemplate.of("0000-00-");
    private static final int NANO_DIGITS = 9;
    private static final int SHORTEST_BEFORE_TIME = 6;
    private static final int MAX_OFFSET_MINUTES = 18 * 60;

    private final TimeScanner time = new TimeScanner();
    private int at;
    private long days;
    private long nanoOfDay;
    private int offsetSeconds;
    private boolean hasTime;
    private boolean hasOffset;

    boolean scan(DateSpelling spelling, byte[] bytes, int from, int to) {
        DatePattern pattern = spelling.simplePattern();
        if (pattern == null) {
            return false;
        }
        at = from;
        nanoOfDay = 0;
        offsetSeconds = 0;
        hasOffset = false;
        hasTime = pattern.hasTime();
        if (!(spelling.isIso() && readIsoDate(bytes, to)) && !readSteps(pattern.steps(), bytes, to)) {
            return false;
        }
        return days != Gregorian.NO_DATE
                && (at == to || (!hasTime && at - from >= SHORTEST_BEFORE_TIME && readTime(bytes, to)));
    }

    /** A shortcut for {@code 2024-03-11}. */
    private boolean readIsoDate(byte[] bytes, int to) {
        long pairs = YEAR_AND_MONTH.pairs(bytes, at);
        int day = twoDigits(bytes, at + Long.BYTES, to);
        if (pairs < 0 || day < 0) {
            return false;
        }
        days = Gregorian.days(
                100L * DigitTemplate.pair(pairs, 0) + DigitTemplate.pair(pairs, 2), DigitTemplate.pair(pairs, 5), day);
        at += "2024-03-11".length();
        return true;
    }

    private boolean readSteps(String steps, byte[] bytes, int to) {
        int year = 0;
        int month = 0;
        int day = 1;
        for (int step = 0; step < steps.length(); step += 2) {
            char letter = steps.charAt(step);
            int width = steps.charAt(step + 1);
            int value = switch (letter) {
                case 'y', 'd', 'H', 'h', 'm', 's' -> number(bytes, to, width, Math.max(2, width));
                case 'M' ->
                    width <= 2 ? number(bytes, to, width, 2) : word(bytes, to, width == 3 ? SHORT_MONTHS : MONTHS);
                case 'S' -> number(bytes, to, width, width);
                case 'a' -> word(bytes, to, HALVES_OF_DAY);
                case '?' -> skip(bytes, to, ',') ? 1 : 0;
                default -> skip(bytes, to, letter) ? 0 : -1;
            };
            switch (letter) {
                case 'y' -> year = width == 2 ? 2000 + value : value;
                case 'M' -> month = value;
                case 'd' -> day = value;
                default -> value = value >= 0 && addToTime(letter, width, value) ? value : -1;
            }
            if (value < 0) {
                return false;
            }
        }
        days = Gregorian.days(year, month, day);
        return true;
    }

    /** Returns false for a value that its field of the time cannot have. */
    private boolean addToTime(char letter, int width, int value) {
        nanoOfDay += switch (letter) {
            case 'H' -> value * 3600L * NANOS_PER_SECOND;
            case 'h' -> value % 12 * 3600L * NANOS_PER_SECOND;
            case 'a' -> (value - 1L) * 12 * 3600 * NANOS_PER_SECOND;
            case 'm' -> value * 60L * NANOS_PER_SECOND;
            case 's' -> value * NANOS_PER_SECOND;
            case 'S' -> value * Int128.powerOfTen(NANO_DIGITS - width);
            default -> 0;
        };
        return letter == 'h' ? value >= 1 && value <= 12 : letter == 'S' || value < (letter == 'H' ? 24 : 60);
    }

    /** -1 if there are too few digits. */
    private int number(byte[] bytes, int to, int fewest, int most) {
        int first = at;
        int value = 0;
        for (; at < to && at - first < most && isDigit(bytes[at]); at++) {
            value = 10 * value + bytes[at] - '0';
        }
        return at - first < fewest ? -1 : value;
    }

    /** Which of the words comes next, counting from 1; or -1. */
    private int word(byte[] bytes, int to, List<String> words) {
        for (int i = 0; i < words.size(); i++) {
            if (startsWithWord(bytes, at, to, words.get(i))) {
                at += words.get(i).length();
                return i + 1;
            }
        }
        return -1;
    }

    private boolean skip(byte[] bytes, int to, char expected) {
        boolean isNext = at < to && bytes[at] == expected;
        at += isNext ? 1 : 0;
        return isNext;
    }

    /** Reads the rest as a time, with perhaps an offset. */
    private boolean readTime(byte[] bytes, int to) {
        skip(bytes, to, ',');
        if (!(skip(bytes, to, 'T') || skip(bytes, to, ' ')) || (at = time.scanStart(bytes, at, to)) < 0) {
            return false;
        }
        nanoOfDay = time.nanoOfDay();
        hasTime = true;
        hasOffset = at < to;
        return !hasOffset || (readOffset(bytes, to) && at == to);
    }

    private boolean readOffset(byte[] bytes, int to) {
        skip(bytes, to, ' ');
        boolean west = skip(bytes, to, '-');
        if (!west && !skip(bytes, to, '+')) {
            return skip(bytes, to, 'Z') || (skip(bytes, to, 'U') && skip(bytes, to, 'T') && skip(bytes, to, 'C'));
        }
        int hours = number(bytes, to, 2, 2);
        int minutes = skip(bytes, to, ':') || at < to ? number(bytes, to, 2, 2) : 0;
        offsetSeconds = (west ? -60 : 60) * (60 * hours + minutes);
        return (hours | minutes) >= 0 && minutes < 60 && 60 * hours + minutes <= MAX_OFFSET_MINUTES;
    }

    long days() {
        return days;
    }

    boolean hasTime() {
        return hasTime;
    }

    long nanoOfDay() {
        return nanoOfDay;
    }

    boolean hasOffset() {
        return hasOffset;
    }

    /** The second of the epoch at which its day starts. */
    long midnight() {
        return days * 86_400 - offsetSeconds;
    }
}
