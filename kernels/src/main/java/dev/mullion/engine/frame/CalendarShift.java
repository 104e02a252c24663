package dev.mullion.engine.frame;

import dev.mullion.engine.column.type.ValueType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;

/**
 * Moves dates or timestamps by calendar months and days in their time zone, clamping to the month's end and saturating
 * at the type's limits. Sorted keys come many to a day, so the shift of a day without a clock change is worked out
 * once.
 */
final class CalendarShift {
    private final long nanosPerTick;
    private final ZoneId zone;
    private final long months;
    private final long days;

    private long sameFrom;
    private long sameTo;
    private long shift;

    /** The months and the days do not differ in sign. */
    CalendarShift(ValueType type, long months, long days) {
        this.nanosPerTick = type.nanosPerTick();
        this.zone = type.zone();
        this.months = months;
        this.days = days;
    }

    long apply(long ticks) {
        try {
            if (ticks < sameFrom || ticks >= sameTo) {
                learn(ticks);
            }
            return Math.addExact(ticks, shift);
        } catch (DateTimeException | ArithmeticException beyondCalendar) {
            return limit();
        }
    }

    /** Moves by a multiple of the shift, which is not negative. */
    long apply(long ticks, long times) {
        try {
            ZonedDateTime time = timeOf(ticks);
            return Math.addExact(ticks, toTicks(moved(time, times).toEpochSecond() - time.toEpochSecond()));
        } catch (DateTimeException | ArithmeticException beyondCalendar) {
            return times == 0 ? ticks : limit();
        }
    }

    private long limit() {
        return months < 0 || days < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    private ZonedDateTime timeOf(long ticks) {
        long seconds = nanosPerTick == ValueType.NANOS_PER_DAY
                ? Math.multiplyExact(ticks, 86_400L)
                : Math.floorDiv(ticks, ValueType.NANOS_PER_SECOND / nanosPerTick);
        return Instant.ofEpochSecond(seconds).atZone(zone);
    }

    private ZonedDateTime moved(ZonedDateTime time, long times) {
        return ZonedDateTime.ofLocal(
                time.toLocalDateTime()
                        .plusMonths(Math.multiplyExact(months, times))
                        .plusDays(Math.multiplyExact(days, times)),
                zone,
                time.getOffset());
    }

    private void learn(long ticks) {
        ZonedDateTime time = timeOf(ticks);
        long seconds = time.toEpochSecond();
        ZonedDateTime moved = moved(time, 1);
        long learned = toTicks(moved.toEpochSecond() - seconds);
        long dayStart = seconds - time.toLocalTime().toSecondOfDay();
        boolean steady = isSteady(time) && isSteady(moved);
        shift = learned;
        sameFrom = ticks;
        sameTo = ticks;
        if (steady
                && ticks > Long.MIN_VALUE + ValueType.NANOS_PER_DAY
                && ticks < Long.MAX_VALUE - ValueType.NANOS_PER_DAY) {
            sameFrom = toTicks(dayStart);
            sameTo = toTicks(dayStart + 86_400);
        }
    }

    private boolean isSteady(ZonedDateTime time) {
        return time.minusHours(26).getOffset().equals(time.plusHours(26).getOffset());
    }

    private long toTicks(long seconds) {
        return nanosPerTick == ValueType.NANOS_PER_DAY
                ? seconds / 86_400
                : Math.multiplyExact(seconds, ValueType.NANOS_PER_SECOND / nanosPerTick);
    }
}
