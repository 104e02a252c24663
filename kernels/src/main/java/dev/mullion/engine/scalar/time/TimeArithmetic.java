package dev.mullion.engine.scalar.time;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.CommonType;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.number.Arithmetic;
import dev.mullion.engine.scalar.number.Divisor;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Interval;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.EnumSet;
import java.util.List;
import org.apache.arrow.vector.types.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The operators on dates, times, timestamps and durations. */
public final class TimeArithmetic {
    private TimeArithmetic() {}

    public static BoundExpr bind(char operator, BoundExpr a, BoundExpr b) {
        if (a.kind() == Kind.NULL || b.kind() == Kind.NULL) {
            return Constants.of(null);
        }
        boolean commutes = operator == '+' || operator == '*';
        BoundExpr result = inThisOrder(operator, a, b);
        result = result == null && commutes ? inThisOrder(operator, b, a) : result;
        if (result == null) {
            String wanted =
                    operator == '+' || operator == '-' ? "numbers, or a date or time and an interval" : "numbers";
            throw Kernels.wrongTypes("" + operator, wanted, List.of(a, b));
        }
        return result;
    }

    private static @Nullable BoundExpr inThisOrder(char operator, BoundExpr a, BoundExpr b) {
        if (a.kind() == Kind.DURATION
                && b.kind().isNumber()
                && (operator == '/' || (operator == '*' && b.kind() != Kind.INTEGER))) {
            return scaled(operator, a, b);
        }
        if (operator == '*'
                && Constants.valueOf(a) instanceof Interval interval
                && interval.followsCalendar()
                && Constants.valueOf(b) instanceof Long count) {
            return times(interval, count);
        }
        if (operator == '*') {
            return a.kind() == Kind.DURATION && b.kind() == Kind.INTEGER
                    ? Arithmetic.longs('*', a.type().decoded(), List.of(a, b))
                    : null;
        }
        if (operator == '/' && a.kind() == Kind.DURATION && b.kind() == Kind.DURATION) {
            return Arithmetic.bind('/', List.of(Calendar.asFloat64(a), Calendar.asFloat64(b)));
        }
        if (operator != '+' && operator != '-') {
            return null;
        }
        if (EnumSet.of(a.kind(), b.kind()).equals(EnumSet.of(Kind.DURATION, Kind.FLOAT))) {
            // The float is seconds, as the mean of durations is.
            return Arithmetic.bind(operator, List.of(Calendar.asFloat64(a), Calendar.asFloat64(b)));
        }
        if (a.kind().isTemporal() && Constants.valueOf(b) instanceof String text) {
            return inThisOrder(
                    operator, a, CommonType.readAs(b, Interval.parse(text).isPresent() ? Kind.DURATION : a.kind()));
        }
        if (operator == '-' && b.kind().isTemporal() && Constants.valueOf(a) instanceof String) {
            return inThisOrder(operator, CommonType.readAs(a, b.kind()), b);
        }
        if (a.kind() == Kind.DATE && b.kind() == Kind.INTEGER) {
            List<BoundExpr> operands = List.of(Casts.asLanesOf(a, ValueType.DATE32), b);
            return Kernels.rowwise(
                    "" + operator,
                    ValueType.DATE32,
                    operands,
                    CalendarLoops.addDays(operator == '+' ? 1 : -1),
                    (in, row, out) -> out.values()[row] = Math.toIntExact(
                            operator == '+'
                                    ? Math.addExact(in[0].values()[row], in[1].values()[row])
                                    : Math.subtractExact(in[0].values()[row], in[1].values()[row])));
        }
        if (isMoment(a) && Constants.valueOf(b) instanceof Interval interval && interval.followsCalendar()) {
            Interval signed = operator == '-' ? interval.negated() : interval;
            BoundExpr moved = addCalendar(a, Constants.of(signed.months()), Constants.of(signed.calendarDays()));
            return shift('+', moved, Constants.of(Interval.of(signed.time())));
        }
        if (operator == '+' && a.kind() == Kind.DATE && b.kind() == Kind.TIME) {
            return shift('+', a, Casts.relabel(b, ValueType.duration(b.type().unit())));
        }
        if (a.kind().isTemporal() && b.kind() == Kind.DURATION) {
            return shift(operator, a, b);
        }
        return operator == '-' && ((isMoment(a) && isMoment(b)) || (a.kind() == Kind.TIME && b.kind() == Kind.TIME))
                ? difference(a, b)
                : null;
    }

    private static BoundExpr times(Interval interval, long count) {
        try {
            return Constants.of(new Interval(
                    Math.toIntExact(Math.multiplyExact(interval.months(), count)),
                    Math.toIntExact(Math.multiplyExact(interval.calendarDays(), count)),
                    interval.time().multipliedBy(count),
                    false));
        } catch (ArithmeticException e) {
            throw new RequestException(count + " times the interval " + interval + " is out of range");
        }
    }

    /** A duration times or divided by a number, to the nearest microsecond or finer. */
    private static BoundExpr scaled(char operator, BoundExpr duration, BoundExpr number) {
        ValueType type = CommonType.finer(duration.type().decoded(), ValueType.duration(TimeUnit.MICROSECOND));
        BoundExpr ticks = Casts.relabel(Casts.asLanesOf(duration, type), ValueType.INT64);
        return Casts.relabel(Casts.to(Arithmetic.bind(operator, List.of(ticks, number)), ValueType.INT64), type);
    }

    private static boolean isMoment(BoundExpr expr) {
        return expr.kind() == Kind.DATE || expr.kind() == Kind.TIMESTAMP;
    }

    static ValueType asTimestamp(BoundExpr expr) {
        return expr.kind() == Kind.DATE
                ? ValueType.timestamp(TimeUnit.MICROSECOND, null)
                : expr.type().decoded();
    }

    /**
     * Moves the date and keeps the time of day. A time that the clocks skip moves on by the length of the gap, and one
     * that they repeat keeps its offset if it can.
     */
    public static BoundExpr addCalendar(BoundExpr moment, BoundExpr months, BoundExpr days) {
        ValueType type = asTimestamp(moment);
        ZoneId zone = type.zone();
        boolean monthsAlone = Long.valueOf(0).equals(Constants.valueOf(days));
        return Kernels.rowwise(
                monthsAlone ? "add_months" : "add_calendar",
                type,
                monthsAlone ? List.of(moment, months) : List.of(moment, months, days),
                CalendarLoops.add(moment.type(), type),
                (in, row, out) -> {
                    ZonedDateTime time = Values.zoned(moment.type(), zone, in[0].values()[row]);
                    LocalDateTime moved = time.toLocalDateTime()
                            .plusMonths(in[1].values()[row])
                            .plusDays(monthsAlone ? 0 : in[2].values()[row]);
                    out.values()[row] = Values.ticks(ZonedDateTime.ofLocal(moved, zone, time.getOffset()), type);
                });
    }

    private static BoundExpr shift(char operator, BoundExpr time, BoundExpr duration) {
        ValueType own = asTimestamp(time);
        boolean keepsUnit = Constants.valueOf(duration) instanceof Interval interval
                && interval.time().getNano() % own.nanosPerTick() == 0;
        TimeUnit unit =
                keepsUnit ? own.unit() : CommonType.finer(own, duration.type()).unit();
        ValueType type = own.withUnit(unit);
        List<BoundExpr> operands =
                List.of(Casts.asLanesOf(time, type), Casts.asLanesOf(duration, ValueType.duration(unit)));
        if (time.kind() != Kind.TIME) {
            return Arithmetic.longs(operator, type, operands);
        }
        Divisor day = new Divisor(ValueType.NANOS_PER_DAY / type.nanosPerTick());
        long sign = operator == '-' ? -1 : 1;
        return Kernels.strict("" + operator, type, operands, (in, rows, out) -> {
            for (int i = 0; i < rows; i++) {
                out.values()[i] = day.floorMod(in[0].values()[i] + sign * day.remainder(in[1].values()[i]));
            }
        });
    }

    private static BoundExpr difference(BoundExpr a, BoundExpr b) {
        ValueType common =
                a.kind() == Kind.DATE && b.kind() == Kind.DATE ? ValueType.DATE32 : CommonType.of(List.of(a, b));
        ValueType type = common.kind() == Kind.DATE ? ValueType.INT64 : ValueType.duration(common.unit());
        return Arithmetic.longs('-', type, List.of(Casts.asLanesOf(a, common), Casts.asLanesOf(b, common)));
    }
}
