package dev.mullion.io.json;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/** Parses {@code 2024-03-11}, {@code 2024-03-11T09:30} and {@code 2024-03-11 09:30:15.25+01:00} without exceptions. */
final class IsoDates {
    private static final int DATE_LENGTH = 10;
    private static final int MAX_OFFSET_HOURS = 18;

    private final CharSequence text;
    private int at;
    private boolean sound = true;

    private IsoDates(CharSequence text) {
        this.text = text;
    }

    static @Nullable Moment parse(CharSequence text) {
        return text.length() < DATE_LENGTH ? null : new IsoDates(text).moment();
    }

    private @Nullable Moment moment() {
        int year = number(4, 9999);
        int month = numberAfter('-', 12);
        int day = numberAfter('-', 31);
        if (!sound || month == 0 || day == 0 || day > Month.of(month).length(Year.isLeap(year))) {
            return null;
        }
        long seconds = LocalDate.of(year, month, day).toEpochDay() * Moment.SECONDS_PER_DAY;
        if (isAtEnd()) {
            return new Moment(seconds, 0, false, false);
        }
        sound = take('T') || take(' ');
        seconds += 3600L * number(2, 23) + 60L * numberAfter(':', 59);
        int nanos = 0;
        if (take(':')) {
            seconds += number(2, 59);
            nanos = take('.') ? fraction() : 0;
        }
        boolean hasOffset = !isAtEnd();
        seconds -= hasOffset && !take('Z') ? offset() : 0;
        return sound && isAtEnd() ? new Moment(seconds, nanos, true, hasOffset) : null;
    }

    private int fraction() {
        int nanos = 100_000_000 * number(1, 9);
        for (int unit = 10_000_000; unit > 0 && isAtDigit(); unit /= 10) {
            nanos += unit * number(1, 9);
        }
        return nanos;
    }

    private int offset() {
        boolean west = take('-');
        sound &= west || take('+');
        int seconds = 3600 * number(2, MAX_OFFSET_HOURS);
        if (take(':') || !isAtEnd()) {
            seconds += 60 * number(2, 59);
        }
        return west ? -seconds : seconds;
    }

    private int numberAfter(char separator, int max) {
        sound &= take(separator);
        return number(2, max);
    }

    private int number(int digits, int max) {
        int end = at + digits;
        int value = 0;
        while (at < end && isAtDigit()) {
            value = 10 * value + (text.charAt(at++) - '0');
        }
        sound &= at == end && value <= max;
        return value;
    }

    private boolean take(char expected) {
        boolean found = !isAtEnd() && text.charAt(at) == expected;
        at += found ? 1 : 0;
        return found;
    }

    private boolean isAtDigit() {
        return !isAtEnd() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    private boolean isAtEnd() {
        return at == text.length();
    }
}
