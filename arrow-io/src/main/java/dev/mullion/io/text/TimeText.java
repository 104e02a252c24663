package dev.mullion.io.text;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.scalar.number.Divisor;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.engine.scalar.text.TextWriter;
import dev.mullion.engine.scalar.time.Gregorian;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Writes as bytes what {@link Times} writes as strings, for times of day and for the years 1 to 9999. */
final class TimeText {
    private static final int SECONDS_PER_DAY = 86_400;
    private static final long FIRST_DAY = Gregorian.days(1, 1, 1);
    private static final long LAST_DAY = Gregorian.days(9999, 12, 31);

    private TimeText() {}

    /** Replaces values by their text from a row on, and returns the first that it cannot write, or the end. */
    static int write(ArrowType type, Lane lane, int from, int to, TextWriter text) {
        if (type instanceof ArrowType.Date date) {
            return dates(date.getUnit() == DateUnit.DAY ? 1 : SECONDS_PER_DAY * 1000L, lane, from, to, text);
        } else if (type instanceof ArrowType.Time time) {
            return times(places(time.getUnit()), lane, from, to, text);
        }
        return timestamps((ArrowType.Timestamp) type, lane, from, to, text);
    }

    private static int dates(long ticksPerDay, Lane lane, int from, int to, TextWriter text) {
        for (int row = from; row < to; row++) {
            if (lane.valid()[row] != 0) {
                long days = ticksPerDay == 1 ? lane.values()[row] : Math.floorDiv(lane.values()[row], ticksPerDay);
                if (days < FIRST_DAY || days > LAST_DAY) {
                    return row;
                }
                writeDate(days, text);
                text.endRow(row);
            }
        }
        return to;
    }

    private static int times(int places, Lane lane, int from, int to, TextWriter text) {
        long perSecond = Int128.powerOfTen(places);
        Divisor second = new Divisor(perSecond);
        for (int row = from; row < to; row++) {
            if (lane.valid()[row] != 0) {
                long ticks = lane.values()[row];
                if (ticks < 0 || ticks >= SECONDS_PER_DAY * perSecond) {
                    return row;
                }
                writeTime((int) second.divide(ticks), second.remainder(ticks), places, text);
                text.endRow(row);
            }
        }
        return to;
    }

    private static int timestamps(ArrowType.Timestamp type, Lane lane, int from, int to, TextWriter text) {
        int places = places(type.getUnit());
        long perSecond = Int128.powerOfTen(places);
        boolean local = type.getTimezone() == null || type.getTimezone().isEmpty();
        ZoneRules zone = (local ? ZoneOffset.UTC : Times.zone(type.getTimezone())).getRules();
        for (int row = from; row < to; row++) {
            if (lane.valid()[row] != 0) {
                long ticks = lane.values()[row];
                long instant = Math.floorDiv(ticks, perSecond);
                if (instant < (FIRST_DAY + 1) * SECONDS_PER_DAY || instant >= LAST_DAY * SECONDS_PER_DAY) {
                    return row;
                }
                ZoneOffset offset = local ? ZoneOffset.UTC : zone.getOffset(Instant.ofEpochSecond(instant));
                long seconds = instant + offset.getTotalSeconds() - FIRST_DAY * SECONDS_PER_DAY;
                writeDate(seconds / SECONDS_PER_DAY + FIRST_DAY, text);
                writeTime((int) (seconds % SECONDS_PER_DAY), ticks - instant * perSecond, places, text.put('T'));
                for (int i = 0; !local && i < offset.getId().length(); i++) {
                    text.put(offset.getId().charAt(i));
                }
                text.endRow(row);
            }
        }
        return to;
    }

    private static void writeDate(long days, TextWriter text) {
        long date = Gregorian.date(days);
        int year = Gregorian.monthOf(date) / 12;
        int month = Gregorian.monthOf(date) % 12 + 1;
        long digits = TextWriter.eightDigits(year * 10_000L + month * 100L + Gregorian.dayOf(date));
        text.word((digits & 0xFFFF_FFFFL) | (digits & 0xFFFF_0000_0000L) << 8 | (long) '-' << 32 | (long) '-' << 56, 8);
        text.word(digits >>> 48, 2);
    }

    private static void writeTime(int second, long fraction, int places, TextWriter text) {
        // The hour, minute and second, with a spare digit for each colon.
        long digits = TextWriter.eightDigits(second / 3600 * 1_000_000L + second / 60 % 60 * 1000L + second % 60);
        text.word(digits + ((long) (':' - '0') << 16) + ((long) (':' - '0') << 40), 8);
        if (fraction != 0) {
            text.put('.').digits(fraction, places).dropZeros();
        }
    }

    private static int places(TimeUnit unit) {
        return switch (unit) {
            case SECOND -> 0;
            case MILLISECOND -> 3;
            case MICROSECOND -> 6;
            case NANOSECOND -> 9;
        };
    }
}
