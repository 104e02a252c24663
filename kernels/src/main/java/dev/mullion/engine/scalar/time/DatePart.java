package dev.mullion.engine.scalar.time;

import java.time.LocalDate;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What can be read off a date. For the years in which most dates fall, a part is looked up and not computed. */
enum DatePart {
    YEAR,
    QUARTER,
    MONTH,
    WEEK,
    DAY,
    DOW,
    ISODOW,
    DOY,
    ISOYEAR,
    /** Counted from January of the year 0. */
    PROLEPTIC_MONTH;

    /** From 1900 to 2079, in 128 KB for each part that is used. */
    private static final int TABULATED_DAYS = 1 << 16;

    private static final long FIRST_TABULATED = LocalDate.of(1900, 1, 1).toEpochDay();
    private static final Map<DatePart, char[]> TABLES = new ConcurrentHashMap<>();

    static DatePart named(String name) {
        return name.equals("dayofweek") ? DOW : name.equals("dayofyear") ? DOY : valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** Replaces days from 1970, in the range of {@link Gregorian}, by this part of them. */
    void replace(long[] days, int rows) {
        char[] table = TABLES.computeIfAbsent(this, DatePart::tabulate);
        for (int i = 0; i < rows; i++) {
            long index = days[i] - FIRST_TABULATED;
            days[i] = (index & -TABULATED_DAYS) == 0 ? table[(int) index] : of(days[i]);
        }
    }

    private char[] tabulate() {
        char[] table = new char[TABULATED_DAYS];
        for (int i = 0; i < table.length; i++) {
            table[i] = (char) of(FIRST_TABULATED + i);
        }
        return table;
    }

    private long of(long days) {
        return switch (this) {
            case YEAR -> Gregorian.year(days);
            case QUARTER -> Gregorian.month(days) % 12 / 3 + 1;
            case MONTH -> Gregorian.month(days) % 12 + 1;
            case WEEK -> Gregorian.isoWeek(days);
            case DAY -> Gregorian.dayOf(Gregorian.date(days));
            case DOW -> Gregorian.weekday(days + 1);
            case ISODOW -> Gregorian.weekday(days) + 1;
            case DOY -> Gregorian.dayOfYear(days);
            case ISOYEAR -> Gregorian.isoYear(days);
            case PROLEPTIC_MONTH -> Gregorian.month(days);
        };
    }
}
