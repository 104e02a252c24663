package dev.mullion.io.csv;

import static dev.mullion.io.csv.CellBytes.isDigit;
import static dev.mullion.io.csv.CellBytes.twoDigits;

import dev.mullion.engine.column.lane.Bytes;
import java.nio.charset.StandardCharsets;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** Reads times of day on the 24-hour or the 12-hour clock: {@code 8:45}, {@code 08:45:10.5}, {@code 1:15 PM}. */
final class TimeScanner {
    static final long NANOS_PER_SECOND = 1_000_000_000;

    private static final DigitTemplate WITH_SECONDS = DigitTemplate.of("00:00:00");

    /** What may stand before AM and PM: the horizontal white space of Unicode. */
    private static final String SPACES = " \t\u00A0\u1680\u180E\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008"
            + "\u2009\u200A\u202F\u205F\u3000";

    private long nanoOfDay;

    /** Null if the text is no time. */
    static @Nullable LocalTime parse(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        TimeScanner time = new TimeScanner();
        return time.scan(bytes, 0, bytes.length) ? LocalTime.ofNanoOfDay(time.nanoOfDay) : null;
    }

    boolean scan(byte[] bytes, int from, int to) {
        return scanStart(bytes, from, to) == to;
    }

    /** Returns the end of the time that the text starts with, or -1. */
    int scanStart(byte[] bytes, int from, int to) {
        long pairs = to - from >= Long.BYTES ? WITH_SECONDS.pairs(bytes, from) : -1;
        int hour;
        int minute;
        int second;
        int at;
        if (pairs >= 0) {
            hour = DigitTemplate.pair(pairs, 0);
            minute = DigitTemplate.pair(pairs, 3);
            second = DigitTemplate.pair(pairs, 6);
            at = from + Long.BYTES;
        } else if (to - from >= "0:00".length() && isDigit(bytes[from])) {
            int colon = bytes[from + 1] == ':' ? from + 1 : from + 2;
            hour = colon == from + 1 ? bytes[from] - '0' : twoDigits(bytes, from, to);
            minute = bytes[colon] == ':' ? twoDigits(bytes, colon + 1, to) : -1;
            boolean hasSeconds = colon + 3 < to && bytes[colon + 3] == ':';
            second = hasSeconds ? twoDigits(bytes, colon + 4, to) : 0;
            at = colon + (hasSeconds ? 6 : 3);
        } else {
            return -1;
        }
        if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
            return -1;
        }
        nanoOfDay = ((hour * 60L + minute) * 60 + second) * NANOS_PER_SECOND;
        if (at + 1 < to
                && at - from > "00:00".length()
                && (bytes[at] == '.' || bytes[at] == ',')
                && isDigit(bytes[at + 1])) {
            at = scanFraction(bytes, at + 1, to);
        }
        return at + 2 <= to && hour <= 12 ? scanHalfOfDay(bytes, at, to, hour) : at;
    }

    private int scanFraction(byte[] bytes, int from, int to) {
        long word = CellBytes.digitValues(bytes, from);
        int count = Math.min(CellBytes.countDigits(word), to - from);
        nanoOfDay += 10 * Bytes.valueOfDigits(word & Bytes.mask(count));
        if (count == Long.BYTES && from + count < to && isDigit(bytes[from + count])) {
            nanoOfDay += bytes[from + count++] - '0';
        }
        return from + count;
    }

    private int scanHalfOfDay(byte[] bytes, int from, int to, int hour) {
        int at = from + (SPACES.indexOf(CellBytes.codePoint(bytes, from)) >= 0 ? CellBytes.width(bytes[from]) : 0);
        boolean afternoon = CellBytes.startsWithWord(bytes, at, to, "pm");
        if (!afternoon && !CellBytes.startsWithWord(bytes, at, to, "am")) {
            return from;
        }
        nanoOfDay += (hour % 12 + (afternoon ? 12 : 0) - hour) * 3600L * NANOS_PER_SECOND;
        return at + 2;
    }

    /** Of the last time that was read. */
    long nanoOfDay() {
        return nanoOfDay;
    }
}
