package dev.mullion.engine.scalar.time;

/**
 * The calendar of the years 1 to 9999 as arithmetic (after Neri and Schneider, 2022). Days count from 1970, and months
 * from January of the year 0. Years start in March inside the formulas, which puts the leap day last.
 */
public final class Gregorian {
    /** What {@link #days} gives for a date that does not exist or is out of range. */
    public static final long NO_DATE = Long.MIN_VALUE;

    static final long FIRST_MONTH = 12;
    static final long END_MONTH = 12 * 10_000;

    private static final int DAYS_FROM_MARCH_OF_0 = 719_468;

    private Gregorian() {}

    /** The month and the day of the month in one value, for {@link #monthOf} and {@link #dayOf}. */
    public static long date(long days) {
        long quarterDays = 4 * (days + DAYS_FROM_MARCH_OF_0) + 3;
        long century = (quarterDays * 963_315_389) >>> 47; // Divides by 146,097.
        long ofCentury = (quarterDays - century * 146_097) | 3;
        long year = (ofCentury * 2_939_745) >>> 32; // Divides by 1,461.
        long monthAndDay = 2141 * ((ofCentury - year * 1461) >>> 2) + 197_913;
        return (((100 * century + year) * 12 - 1) << 16) + monthAndDay;
    }

    public static int monthOf(long date) {
        return (int) (date >>> 16);
    }

    public static int dayOf(long date) {
        return (int) (date & 0xFFFF) / 2141 + 1;
    }

    static int month(long days) {
        return monthOf(date(days));
    }

    /** The first day of a month. One out of range counts as the nearest January that a {@link WallClock} defers. */
    static long firstDay(long month) {
        int fromMarch = (int) (month < FIRST_MONTH ? FIRST_MONTH : month > END_MONTH ? END_MONTH : month) - 2;
        int year = fromMarch / 12;
        int century = year / 100;
        int daysOfYear = (979 * (fromMarch - 12 * year) + 18) >> 5;
        return (long) (((1461 * year) >> 2) - century + (century >> 2) + daysOfYear) - DAYS_FROM_MARCH_OF_0;
    }

    /** The days of a date, or {@link #NO_DATE}. */
    public static long days(long year, long month, long day) {
        if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) {
            return NO_DATE;
        }
        long days = firstDay(12 * year + month - 1) + day - 1;
        return day <= 28 || days < firstDay(12 * year + month) ? days : NO_DATE;
    }

    /** 0 for Monday to 6 for Sunday. */
    static int weekday(long days) {
        return (int) (days + DAYS_FROM_MARCH_OF_0 + 2) % 7;
    }

    static int year(long days) {
        return month(days) / 12;
    }

    static long dayOfYear(long days) {
        return days - firstDay(12L * year(days)) + 1;
    }

    /** The year of a week is that of its Thursday. */
    static int isoYear(long days) {
        return year(days - weekday(days) + 3);
    }

    static int isoWeek(long days) {
        return (int) (dayOfYear(days - weekday(days) + 3) + 6) / 7;
    }
}
