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
import dev.mullion.engine.scalar.number.Arithmetic;
import dev.mullion.engine.scalar.number.Numbers;
import dev.mullion.model.tree.Interval;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Dates and times in steps of a named unit. Days and longer units follow the calendar, and keep the time of day. */
public final class UnitArithmetic {
    private UnitArithmetic() {}

    /** {@code dateadd(unit, n, t)}. A date stays one unless the unit is shorter than a day. */
    public static BoundExpr add(String name, List<BoundExpr> operands) {
        String unit = Calendar.unit(name, operands.get(0), Calendar.UNITS);
        BoundExpr count = Numbers.integer(name, operands.get(1));
        ChronoUnit fixed = Calendar.fixedUnit(unit);
        if (fixed != null && fixed != ChronoUnit.DAYS) {
            BoundExpr time =
                    operands.get(2).kind() == Kind.TIME ? operands.get(2) : Calendar.moment(name, operands.get(2));
            return TimeArithmetic.bind('+', time, duration(name, fixed, count));
        }
        BoundExpr time = Calendar.moment(name, operands.get(2));
        BoundExpr zero = Constants.of(0L);
        if (fixed == null && !unit.equals("week")) {
            BoundExpr moved = TimeArithmetic.addCalendar(time, times(count, CalendarLoops.monthsIn(unit)), zero);
            return time.kind() == Kind.DATE ? Casts.to(moved, ValueType.DATE32) : moved;
        }
        BoundExpr days = times(count, fixed == null ? 7 : 1);
        if (time.type().hasZone()) {
            return TimeArithmetic.addCalendar(time, zero, days);
        }
        return TimeArithmetic.bind('+', time, time.kind() == Kind.DATE ? days : duration(name, ChronoUnit.DAYS, days));
    }

    /** So many of a unit of fixed length. */
    public static BoundExpr duration(String name, ChronoUnit unit, BoundExpr count) {
        return TimeArithmetic.bind('*', Constants.of(Interval.of(unit.getDuration())), Numbers.number(name, count));
    }

    private static BoundExpr times(BoundExpr count, long factor) {
        return factor == 1 ? count : Arithmetic.bind('*', List.of(count, Constants.of(factor)));
    }

    /** {@code date_sub(unit, from, to)}: the whole units between two values, where a short month's last day ends a month. */
    public static BoundExpr wholeUnits(List<BoundExpr> operands) {
        String unit = Calendar.unit("date_sub", operands.get(0), Calendar.UNITS);
        ChronoUnit fixed = unit.equals("week") ? ChronoUnit.WEEKS : Calendar.fixedUnit(unit);
        List<BoundExpr> given = operands.stream()
                .skip(1)
                .map(expr -> Calendar.moment("date_sub", expr))
                .toList();
        ValueType common = CommonType.of(given);
        List<BoundExpr> ends = given.stream()
                .map(end -> common.hasZone() ? Casts.to(end, common) : Casts.asLanesOf(end, common))
                .map(end -> fixed == null || fixed.isDateBased() ? Calendar.local(end) : end)
                .toList();
        ValueType type = ends.get(0).type();
        if (fixed != null) {
            BoundExpr ticks = Arithmetic.longs('-', ValueType.INT64, List.of(ends.get(1), ends.get(0)));
            long step = CalendarLoops.ticksIn(fixed, type).value();
            return times(Numbers.quotient(List.of(ticks, Constants.of(step))), CalendarLoops.unitsInTick(fixed, type));
        }
        int months = CalendarLoops.monthsIn(unit);
        ScalarKernel fastPath = CalendarLoops.wholeMonths(months, type);
        return Kernels.rowwise("date_sub[" + unit + "]", ValueType.INT64, ends, fastPath, (in, row, out) -> {
            long from = in[0].values()[row];
            long to = in[1].values()[row];
            ZonedDateTime earlier = Values.zoned(type, ZoneOffset.UTC, Math.min(from, to));
            ZonedDateTime later = Values.zoned(type, ZoneOffset.UTC, Math.max(from, to));
            long count = YearMonth.from(earlier).until(later, ChronoUnit.MONTHS);
            long whole = (earlier.plusMonths(count).isAfter(later) ? count - 1 : count) / months;
            out.values()[row] = to < from ? -whole : whole;
        });
    }

    /** The last day of a value's month. */
    public static BoundExpr lastDay(BoundExpr given) {
        BoundExpr time = Calendar.moment("last_day", given);
        ValueType type = time.type();
        ZoneId zone = type.zone();
        return Kernels.rowwise(
                "last_day", ValueType.DATE32, List.of(time), CalendarLoops.lastDay(type), (in, row, out) -> {
                    YearMonth month = YearMonth.from(Values.zoned(type, zone, in[0].values()[row]));
                    out.values()[row] = Values.ticks(month.atEndOfMonth(), ValueType.DATE32);
                });
    }
}
