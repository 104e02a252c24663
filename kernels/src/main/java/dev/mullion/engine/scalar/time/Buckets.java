package dev.mullion.engine.scalar.time;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.CommonType;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Interval;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.List;

/**
 * {@code time_bucket(width, time [, origin])}: the start of the bucket that holds a date or timestamp. Buckets of
 * months follow the calendar of its zone and start on a month's first day. Without an origin, buckets of whole days
 * start at its midnight, in summer too, and with one, buckets of calendar days start at the origin's time of day. All
 * others have a fixed length.
 */
public final class Buckets {
    private static final String NAME = "time_bucket";
    private static final LocalDate FIRST_MONTH = LocalDate.of(2000, 1, 1);
    /** A Monday, so that buckets of weeks start on one. */
    private static final LocalDate FIRST_DAY = LocalDate.of(2000, 1, 3);

    private Buckets() {}

    public static BoundExpr bind(List<BoundExpr> operands) {
        if (!(Constants.valueOf(CommonType.readAs(operands.get(0), Kind.DURATION)) instanceof Interval given)
                || given.hasNegativePart()
                || Long.signum(given.months())
                                + Long.signum(given.calendarDays())
                                + given.seconds().signum()
                        != 1) {
            throw new RequestException(
                    NAME + " needs a constant, positive interval: either months, or calendar days, or days and less");
        }
        Interval width = given.calendarDays() == 0 ? given : Interval.of(Duration.ofDays(given.calendarDays()));
        BoundExpr time = Calendar.moment(NAME, operands.get(1));
        BoundExpr origin = operands.size() > 2
                ? Calendar.moment(NAME, operands.get(2))
                : Constants.of(width.months() == 0 ? FIRST_DAY : FIRST_MONTH);
        ValueType own = TimeArithmetic.asTimestamp(time);
        ValueType type = width.time().getNano() % own.nanosPerTick() == 0
                ? own
                : own.withUnit(Constants.of(width).type().unit());
        if (operands.size() == 2 && isWholeDays(width) && !(type.zone() instanceof ZoneOffset)) {
            return daily(width.time().toDays(), time, type);
        }
        List<BoundExpr> moments = List.of(Casts.asLanesOf(time, type), Casts.asLanesOf(origin, type));
        if (given.calendarDays() != 0 && !(type.zone() instanceof ZoneOffset)) {
            return dailyFromOrigin(given.calendarDays(), moments, type);
        }
        BoundExpr start =
                width.months() == 0 ? fixed(width.time(), moments, type) : monthly(width.months(), moments, type);
        return time.kind() == Kind.DATE ? Casts.to(start, time.type().decoded()) : start;
    }

    private static boolean isWholeDays(Interval width) {
        return width.months() == 0
                && width.time().equals(Duration.ofDays(width.time().toDays()));
    }

    private static BoundExpr daily(long days, BoundExpr time, ValueType type) {
        ZoneId zone = type.zone();
        ScalarKernel fastPath = CalendarLoops.dayBuckets(days, FIRST_DAY.toEpochDay(), type);
        return Kernels.rowwise(NAME + "[" + days + " days]", type, List.of(time), fastPath, (in, row, out) -> {
            LocalDate date = Values.zoned(type, zone, in[0].values()[row]).toLocalDate();
            long sinceOrigin = date.toEpochDay() - FIRST_DAY.toEpochDay();
            out.values()[row] = Values.ticks(
                    date.minusDays(Math.floorMod(sinceOrigin, days)).atStartOfDay(zone), type);
        });
    }

    private static BoundExpr dailyFromOrigin(long days, List<BoundExpr> moments, ValueType type) {
        ZoneId zone = type.zone();
        return Kernels.rowwise(NAME + "[" + days + " days]", type, moments, (in, row, out) -> {
            ZonedDateTime time = Values.zoned(type, zone, in[0].values()[row]);
            LocalDateTime origin = Values.zoned(type, zone, in[1].values()[row]).toLocalDateTime();
            // From the day after, since clocks that go back over midnight show a date again after the next has begun.
            long sinceOrigin =
                    time.toLocalDate().toEpochDay() + 1 - origin.toLocalDate().toEpochDay();
            LocalDateTime start = origin.plusDays(Math.floorDiv(sinceOrigin, days) * days);
            while (start.atZone(zone).isAfter(time)) {
                start = start.minusDays(days);
            }
            out.values()[row] = Values.ticks(start, type);
        });
    }

    private static BoundExpr fixed(Duration width, List<BoundExpr> moments, ValueType type) {
        BoundExpr step = Casts.to(Constants.of(Interval.of(width)), ValueType.duration(type.unit()));
        ScalarKernel fastPath = CalendarLoops.tickBuckets(Values.ticks(Interval.of(width), step.type()));
        return Kernels.rowwise(NAME, type, List.of(moments.get(0), moments.get(1), step), fastPath, (in, row, out) -> {
            long ticks = in[0].values()[row];
            long sinceOrigin = Math.subtractExact(ticks, in[1].values()[row]);
            out.values()[row] = Math.subtractExact(ticks, Math.floorMod(sinceOrigin, in[2].values()[row]));
        });
    }

    private static BoundExpr monthly(long months, List<BoundExpr> moments, ValueType type) {
        ZoneId zone = type.zone();
        ScalarKernel fastPath = null;
        Object origin = Constants.valueOf(moments.get(1));
        if (origin != null) {
            ZonedDateTime start = Values.zoned(type, zone, Values.ticks(origin, type));
            fastPath = CalendarLoops.monthBuckets(months, start.getLong(ChronoField.PROLEPTIC_MONTH), type);
        }
        return Kernels.rowwise(NAME + "[" + months + " months]", type, moments, fastPath, (in, row, out) -> {
            ZonedDateTime time = Values.zoned(type, zone, in[0].values()[row]);
            long sinceOrigin = time.getLong(ChronoField.PROLEPTIC_MONTH)
                    - Values.zoned(type, zone, in[1].values()[row]).getLong(ChronoField.PROLEPTIC_MONTH);
            out.values()[row] = Values.ticks(
                    time.toLocalDate().withDayOfMonth(1).minusMonths(Math.floorMod(sinceOrigin, months)), type);
        });
    }
}
