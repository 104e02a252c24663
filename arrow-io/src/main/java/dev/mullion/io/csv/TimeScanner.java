package dev.mullion.io.csv;

import static dev.mullion.io.csv.CellBytes.isDigit;
import static dev.mullion.io.csv.CellBytes.twoDigits;

import dev.mullion.engine.scalar.number.Int128;
import java.nio.charset.StandardCharsets;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** Reads times of day on the 24-hour or the 12-hour clock: {@code 8:45}, {@code 08:45:10.5}, {@code 1:15 PM}. */
final class TimeScanner {
    static final long NANOS_PER_SECOND = 1_000_000_000;
    static final int NANO_DIGITS = 9;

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
        if (to - from < "0:00".length() || !isDigit(bytes[from])) {
            return -1;
        }
        int at = bytes[from + 1] == ':' ? from + 1 : from + 2;
        int hour = at == from + 1 ? bytes[from] - '0' : twoDigits(bytes, from, to);
        int minute = bytes[at] == ':' ? twoDigits(bytes, at + 1, to) : -1;
        at += 3;
        int second = 0;
        long nanos = 0;
        if (at < to && bytes[at] == ':') {
            second = twoDigits(bytes, at + 1, to);
            at += 3;
            if (at + 1 < to && (bytes[at] == '.' || bytes[at] == ',') && isDigit(bytes[at + 1])) {
                int first = ++at;
                for (int last = Math.min(to, first + NANO_DIGITS); at < last && isDigit(bytes[at]); at++) {
                    nanos = 10 * nanos + bytes[at] - '0';
                }
                nanos *= Int128.powerOfTen(NANO_DIGITS - (at - first));
            }
        }
        if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
            return -1;
        }
        nanoOfDay = ((hour * 60L + minute) * 60 + second) * NANOS_PER_SECOND + nanos;
        return at + 2 <= to && hour <= 12 ? scanHalfOfDay(bytes, at, to, hour) : at;
    }

    private int scanHalfOfDay(byte[] bytes, int from, int to, int hour) {
        int at = from + (SPACES.indexOf(CellBytes.codePoint(bytes, from)) >= 0 ? CellBytes.width(bytes[from]) : 0);
        boolean afternoon = CellBytes.startsWithWord(bytes, at, to, "pm");
        if (!afternoon && !CellBytes.startsWithWord(bytes, at, to, "am")) {
            return from;
        }
        nanoOfDay += (hour % 12 + (afternoon ? 12 : 0) - hour) * 3600 * NANOS_PER_SECOND;
        return at + 2;
    }

    /** Of the last time that was read. */
    long nanoOfDay() {
        return nanoOfDay;
    }
}
