package dev.mullion.engine.scalar.time;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.Rowwise;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.number.Divisor;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The fast paths of the calendar's functions: each goes to local days or ticks, computes on longs, and goes back. */
final class CalendarLoops {
    private static final long A_MONDAY = 4;

    private CalendarLoops() {}

    static ScalarKernel datePart(String name, ValueType type) {
        DatePart part = DatePart.named(name);
        WallClock clock = new WallClock(type);
        return (in, rows, out) -> {
            clock.toDays(in[0].values(), rows, out.values(), out);
            part.replace(out.values(), rows);
        };
    }

    /** The hour or a smaller part. Those of a negative time or duration are negative, and a duration has days. */
    static ScalarKernel timePart(ChronoUnit unit, ValueType type) {
        WallClock clock = new WallClock(type);
        Divisor whole = ticksIn(
                unit == ChronoUnit.HOURS
                        ? ChronoUnit.DAYS
                        : unit == ChronoUnit.MINUTES ? ChronoUnit.HOURS : ChronoUnit.MINUTES,
                type);
        Divisor part = ticksIn(unit, type);
        long factor = unitsInTick(unit, type);
        boolean isSigned = type.kind() == Kind.TIME || type.kind() == Kind.DURATION;
        boolean isDays = unit == ChronoUnit.DAYS;
        return (in, rows, out) -> {
            long[] values = out.values();
            clock.toLocal(in[0].values(), rows, values, out);
            for (int i = 0; i < rows; i++) {
                long ticks = values[i];
                long rest = isDays ? ticks : isSigned ? whole.remainder(ticks) : whole.floorMod(ticks);
                values[i] = part.divide(rest) * factor;
            }
        };
    }

    /** @param fixed the unit, if it is a day or less */
    static ScalarKernel truncate(String unit, @Nullable ChronoUnit fixed, ValueType type) {
        if (fixed == null) {
            return unit.equals("week") ? dayBuckets(7, A_MONDAY, type) : monthBuckets(monthsIn(unit), 0, type);
        }
        WallClock clock = new WallClock(type);
        Divisor step = ticksIn(fixed, type);
        return (in, rows, out) -> clock.floor(step, in[0].values(), rows, out.values(), out);
    }

    static ScalarKernel dayBuckets(long width, long originDay, ValueType type) {
        WallClock clock = new WallClock(type);
        Divisor step = new Divisor(width);
        return (in, rows, out) -> {
            long[] days = out.values();
            clock.toDays(in[0].values(), rows, days, out);
            for (int i = 0; i < rows; i++) {
                days[i] -= step.floorMod(days[i] - originDay);
            }
            clock.fromDays(rows, out);
        };
    }

    static ScalarKernel monthBuckets(long width, long originMonth, ValueType type) {
        WallClock clock = new WallClock(type);
        Divisor step = new Divisor(width);
        return (in, rows, out) -> {
            long[] days = out.values();
            clock.toDays(in[0].values(), rows, days, out);
            DatePart.PROLEPTIC_MONTH.replace(days, rows);
            for (int i = 0; i < rows; i++) {
                days[i] = Gregorian.firstDay(days[i] - step.floorMod(days[i] - originMonth));
            }
            clock.fromDays(rows, out);
        };
    }

    /** Buckets of a fixed number of ticks, from the origin in the second operand. */
    static ScalarKernel tickBuckets(long width) {
        Divisor step = new Divisor(width);
        return (in, rows, out) -> {
            long[] ticks = in[0].values();
            long[] origins = in[1].values();
            long[] starts = out.values();
            for (int i = 0; i < rows; i++) {
                starts[i] = ticks[i] - step.floorMod(ticks[i] - origins[i]);
                if (differenceOverflows(ticks[i], origins[i]) || starts[i] > ticks[i]) {
                    Rowwise.defer(out, i);
                }
            }
        };
    }

    static ScalarKernel difference(String unit, @Nullable ChronoUnit fixed, ValueType type) {
        WallClock clock = new WallClock(type);
        if (fixed != null && fixed != ChronoUnit.DAYS) {
            return tickDifference(clock, ticksIn(fixed, type), unitsInTick(fixed, type));
        }
        boolean inDays = fixed != null || unit.equals("week");
        Divisor step = new Divisor(fixed != null ? 1 : inDays ? 7 : monthsIn(unit));
        return (in, rows, out) -> {
            long[] from = out.high();
            long[] to = out.values();
            clock.toDays(in[0].values(), rows, from, out);
            clock.toDays(in[1].values(), rows, to, out);
            if (!inDays) {
                DatePart.PROLEPTIC_MONTH.replace(from, rows);
                DatePart.PROLEPTIC_MONTH.replace(to, rows);
            }
            for (int i = 0; i < rows; i++) {
                to[i] = inDays ? step.divide(to[i] - from[i]) : step.divide(to[i]) - step.divide(from[i]);
            }
        };
    }

    private static ScalarKernel tickDifference(WallClock clock, Divisor step, long factor) {
        return (in, rows, out) -> {
            long[] from = out.high();
            long[] to = out.values();
            clock.floor(step, in[0].values(), rows, from, out);
            clock.floor(step, in[1].values(), rows, to, out);
            for (int i = 0; i < rows; i++) {
                if (differenceOverflows(to[i], from[i])) {
                    Rowwise.defer(out, i);
                }
                to[i] = step.divide(to[i] - from[i]) * factor;
            }
        };
    }

    /** Adds the months of the second operand, and the days of the third if there is one. */
    static ScalarKernel add(ValueType from, ValueType to) {
        WallClock source = new WallClock(from);
        WallClock target = new WallClock(to);
        long factor = from.nanosPerTick() / to.nanosPerTick();
        return (in, rows, out) -> {
            long[] values = out.values();
            long[] months = in[1].values();
            long[] extraDays = in.length > 2 ? in[2].values() : null;
            source.toLocal(in[0].values(), rows, values, out);
            for (int i = 0; i < rows; i++) {
                long days = source.day().floorDiv(values[i]);
                long date = Gregorian.date(days);
                long month = Gregorian.monthOf(date) + months[i];
                long extra = extraDays == null ? 0 : extraDays[i];
                if (month < Gregorian.FIRST_MONTH || month >= Gregorian.END_MONTH || extra != (int) extra) {
                    Rowwise.defer(out, i);
                }
                long moved = Math.min((int) Gregorian.firstDay(month) + Gregorian.dayOf(date), (int)
                                Gregorian.firstDay(month + 1))
                        - 1L;
                values[i] = target.localTicks(
                        moved + extra, (values[i] - days * source.day().value()) * factor);
            }
            target.fromLocal(values, rows, out);
        };
    }

    /** Adds a number of days to a date32, times 1 or -1. */
    static ScalarKernel addDays(long sign) {
        return (in, rows, out) -> {
            long[] dates = in[0].values();
            long[] days = in[1].values();
            long[] results = out.values();
            for (int i = 0; i < rows; i++) {
                results[i] = dates[i] + sign * days[i];
                if (results[i] != (int) results[i]) {
                    Rowwise.defer(out, i);
                }
            }
        };
    }

    static ScalarKernel lastDay(ValueType type) {
        WallClock clock = new WallClock(type);
        return (in, rows, out) -> {
            long[] days = out.values();
            clock.toDays(in[0].values(), rows, days, out);
            DatePart.PROLEPTIC_MONTH.replace(days, rows);
            for (int i = 0; i < rows; i++) {
                days[i] = Gregorian.firstDay(days[i] + 1) - 1;
            }
        };
    }

    /** The whole steps of so many months between two values without a zone. */
    static ScalarKernel wholeMonths(int months, ValueType type) {
        WallClock clock = new WallClock(type);
        Divisor day = clock.day();
        Divisor step = new Divisor(months);
        return (in, rows, out) -> {
            long[] from = out.high();
            long[] to = out.values();
            clock.toLocal(in[0].values(), rows, from, out);
            clock.toLocal(in[1].values(), rows, to, out);
            for (int i = 0; i < rows; i++) {
                long later = Math.max(from[i], to[i]);
                long earlier = Math.min(from[i], to[i]);
                long date = Gregorian.date(day.floorDiv(earlier));
                int month = Gregorian.month(day.floorDiv(later));
                long sameDay =
                        Math.min(Gregorian.firstDay(month) + Gregorian.dayOf(date), Gregorian.firstDay(month + 1L)) - 1;
                long isShort = (later - (sameDay * day.value() + day.floorMod(earlier))) >>> 63;
                long count = step.divide(month - isShort - Gregorian.monthOf(date));
                to[i] = to[i] < from[i] ? -count : count;
            }
        };
    }

    static void makeDate(Lane[] in, int rows, Lane out) {
        long[] days = out.values();
        for (int i = 0; i < rows; i++) {
            days[i] = Gregorian.days(in[0].values()[i], in[1].values()[i], in[2].values()[i]);
            if (days[i] == Gregorian.NO_DATE) {
                Rowwise.defer(out, i);
            }
        }
    }

    private static boolean differenceOverflows(long a, long b) {
        return ((a ^ b) & (a ^ (a - b))) < 0;
    }

    static int monthsIn(String unit) {
        return unit.equals("year") ? 12 : unit.equals("quarter") ? 3 : 1;
    }

    static Divisor ticksIn(ChronoUnit unit, ValueType type) {
        return new Divisor(Math.max(1, unit.getDuration().toNanos() / type.nanosPerTick()));
    }

    static long unitsInTick(ChronoUnit unit, ValueType type) {
        return Math.max(1, type.nanosPerTick() / unit.getDuration().toNanos());
    }
}
