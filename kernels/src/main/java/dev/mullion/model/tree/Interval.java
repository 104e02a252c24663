package dev.mullion.model.tree;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A length of time: months and days of the calendar, which keep the time of day, and then a fixed duration.
 *
 * @param hasPlainDays whether some of the duration was written as whole days or weeks, which count 24 hours a day
 */
public record Interval(long months, long calendarDays, Duration time, boolean hasPlainDays) implements Serializable {
    private static final Pattern PART =
            Pattern.compile("\\G\\s*+(?:([+-]?\\d{1,19}(?:\\.\\d{1,9})?)\\s*+((?:calendar\\s++)?[a-z]++)"
                    + "|(-?)(\\d{1,9}):(\\d\\d)(?::(\\d\\d(?:\\.\\d{1,9})?))?)");

    /** Reads amounts with their units and perhaps a clock's reading, such as {@code 1 day 02:30}. */
    public static Optional<Interval> parse(String written) {
        String text = written.strip().toLowerCase(Locale.ROOT);
        if (text.equals("0")) {
            return Optional.of(of(Duration.ZERO));
        }
        BigDecimal months = BigDecimal.ZERO;
        BigDecimal days = BigDecimal.ZERO;
        BigDecimal seconds = BigDecimal.ZERO;
        boolean hasPlainDays = false;
        int end = -1;
        try {
            for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
                if (part.group(1) == null) {
                    BigDecimal clock = new BigDecimal(Objects.requireNonNullElse(part.group(6), "0"))
                            .add(BigDecimal.valueOf(
                                    3600 * Long.parseLong(part.group(4)) + 60 * Long.parseLong(part.group(5))));
                    seconds = seconds.add(part.group(3).isEmpty() ? clock : clock.negate());
                } else {
                    Interval unit = unit(part.group(2));
                    BigDecimal amount = new BigDecimal(part.group(1));
                    months = months.add(amount.multiply(BigDecimal.valueOf(unit.months)));
                    days = days.add(amount.multiply(BigDecimal.valueOf(unit.calendarDays)));
                    seconds = seconds.add(amount.multiply(BigDecimal.valueOf(unit.time.toNanos(), 9)));
                    hasPlainDays |= unit.hasPlainDays
                            && amount.signum() != 0
                            && amount.stripTrailingZeros().scale() <= 0;
                }
            }
            Duration time = Duration.ofSeconds(
                    seconds.toBigInteger().longValueExact(),
                    seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
            return end == text.length()
                    ? Optional.of(new Interval(months.intValueExact(), days.intValueExact(), time, hasPlainDays))
                    : Optional.empty();
        } catch (ArithmeticException | NoSuchElementException e) {
            return Optional.empty();
        }
    }

    private static Interval unit(String name) {
        String[] words = name.split("\\s+", 2);
        if (words.length == 2) {
            Interval plain = unit(words[1]);
            if (plain.months == 0 && !plain.hasPlainDays) {
                throw new NoSuchElementException(name);
            }
            return new Interval(plain.months, plain.time.toDays(), Duration.ZERO, false);
        }
        return switch (name) {
            case "year", "years", "y" -> of(Period.ofYears(1));
            case "quarter", "quarters" -> of(Period.ofMonths(3));
            case "month", "months", "mon", "mons" -> of(Period.ofMonths(1));
            case "week", "weeks", "w" -> of(Period.ofWeeks(1));
            case "day", "days", "d" -> of(Period.ofDays(1));
            case "hour", "hours", "h", "hr", "hrs" -> of(Duration.ofHours(1));
            case "minute", "minutes", "m", "min", "mins" -> of(Duration.ofMinutes(1));
            case "second", "seconds", "s", "sec", "secs" -> of(Duration.ofSeconds(1));
            case "millisecond", "milliseconds", "ms" -> of(Duration.ofMillis(1));
            case "microsecond", "microseconds", "us" -> of(Duration.ofNanos(1000));
            case "nanosecond", "nanoseconds", "ns" -> of(Duration.ofNanos(1));
            default -> throw new NoSuchElementException(name);
        };
    }

    public static Interval of(Duration time) {
        return new Interval(0, 0, time, false);
    }

    /** The period with days of 24 hours. */
    public static Interval of(Period period) {
        return new Interval(period.toTotalMonths(), 0, Duration.ofDays(period.getDays()), period.getDays() != 0);
    }

    /** The period with days of the calendar. */
    public static Interval ofCalendar(Period period) {
        return new Interval(period.toTotalMonths(), period.getDays(), Duration.ZERO, false);
    }

    public Interval negated() {
        return new Interval(-months, -calendarDays, time.negated(), hasPlainDays);
    }

    /** Whether its length depends on where it starts. */
    public boolean followsCalendar() {
        return months != 0 || calendarDays != 0;
    }

    /** The fixed part. */
    public BigDecimal seconds() {
        return BigDecimal.valueOf(time.getSeconds()).add(BigDecimal.valueOf(time.getNano(), 9));
    }

    public boolean hasNegativePart() {
        return months < 0 || calendarDays < 0 || time.isNegative();
    }

    /** Text that {@link #parse} reads. */
    @Override
    public String toString() {
        return (months == 0 ? "" : months + " months ")
                + (calendarDays == 0 ? "" : calendarDays + " calendar days ")
                + seconds().stripTrailingZeros().toPlainString() + " seconds";
    }
}
