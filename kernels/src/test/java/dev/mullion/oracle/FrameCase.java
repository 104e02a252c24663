package dev.mullion.oracle;

import dev.mullion.model.Frame;
import dev.mullion.model.tree.Bound;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Node;
import dev.mullion.testing.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;

/**
 * A frame, as SQL and in the typed API. Its bounds are signed offsets of one class: Long, Double, Duration, or a Period
 * of months and calendar days. Null is unbounded, which an infinite Double is not. Either may also be {@link PerRow}.
 */
record FrameCase(Unit unit, Object start, Object end, Exclusion exclusion) {
    enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    enum Exclusion {
        NO_OTHERS,
        CURRENT_ROW,
        GROUP,
        TIES
    }

    /** Without sort keys all rows are peers, so this is then the whole partition. */
    static final FrameCase DEFAULT = new FrameCase(Unit.RANGE, null, 0L, Exclusion.NO_OTHERS);

    String sql() {
        return equals(DEFAULT)
                ? ""
                : unit + " BETWEEN " + sql(start, "PRECEDING") + " AND " + sql(end, "FOLLOWING")
                        + (exclusion == Exclusion.NO_OTHERS
                                ? ""
                                : " EXCLUDE " + exclusion.name().replace('_', ' '));
    }

    private static String sql(Object offset, String unbounded) {
        if (offset == null) {
            return "UNBOUNDED " + unbounded;
        }
        if (offset instanceof PerRow perRow) {
            return perRow + (perRow.sign() < 0 ? " PRECEDING" : " FOLLOWING");
        }
        BigDecimal amount = amount(offset);
        String size = amount.abs().stripTrailingZeros().toPlainString();
        String text = offset instanceof Period period
                ? sql(amount.signum() < 0 ? period.negated() : period)
                : offset instanceof Duration time
                        ? "INTERVAL '" + time.abs().toMillis() + " milliseconds'"
                        : isInfinite(offset) ? "'inf'::double" : size;
        return amount.signum() == 0 ? "CURRENT ROW" : text + (amount.signum() < 0 ? " PRECEDING" : " FOLLOWING");
    }

    private static String sql(Period period) {
        long months = period.toTotalMonths();
        int days = period.getDays();
        if (months != 0) {
            return days == 0 ? "INTERVAL " + months + " MONTH" : "'" + months + " months " + days + " calendar days'";
        }
        return "INTERVAL " + (days % 7 == 0 ? days / 7 + " CALENDAR WEEK" : days + " CALENDAR DAY");
    }

    static boolean isInfinite(Object offset) {
        return offset instanceof Double number && number.isInfinite();
    }

    /** An offset as a number: seconds for a Duration, roughly days for a Period, and beyond every key if infinite. */
    static BigDecimal amount(Object offset) {
        if (offset instanceof PerRow perRow) {
            return BigDecimal.valueOf(perRow.sign());
        }
        if (isInfinite(offset)) {
            return BigDecimal.valueOf(Math.signum((Double) offset)).scaleByPowerOfTen(999);
        }
        return offset instanceof Period period
                ? BigDecimal.valueOf(30 * period.toTotalMonths() + period.getDays())
                : Values.exact(offset);
    }

    Frame typed() {
        if (start instanceof PerRow from) {
            Frame rest = new FrameCase(unit, null, end, exclusion).typed();
            return from.sign() < 0 ? rest.fromPreceding(from.typed()) : rest.fromFollowing(from.typed());
        } else if (end instanceof PerRow to) {
            Frame rest = new FrameCase(unit, start, null, exclusion).typed();
            return to.sign() < 0 ? rest.toPreceding(to.typed()) : rest.toFollowing(to.typed());
        }
        Object any = start != null ? start : end != null ? end : 0L;
        Frame frame = between(start == null ? any : start, end == null ? any : end);
        frame = start == null ? frame.fromFirstRow() : frame;
        frame = end == null ? frame.toLastRow() : frame;
        return switch (exclusion) {
            case NO_OTHERS -> frame;
            case CURRENT_ROW -> frame.excludeCurrentRow();
            case GROUP -> frame.excludeGroup();
            case TIES -> frame.excludeTies();
        };
    }

    /** {@link Frame#range(double, double)} takes an infinity for unbounded. */
    private static Bound bound(double offset) {
        return new Bound(offset < 0 ? Bound.Kind.PRECEDING : Bound.Kind.FOLLOWING, new Node.Literal(Math.abs(offset)));
    }

    private Frame between(Object from, Object to) {
        if (isInfinite(from) || isInfinite(to)) {
            return new FrameSpec(FrameSpec.Unit.RANGE, bound((Double) from), bound((Double) to));
        } else if (from instanceof Double number) {
            return Frame.range(number, (Double) to);
        } else if (from instanceof Duration time) {
            return Frame.range(time, (Duration) to);
        } else if (from instanceof Period first && to instanceof Period last) {
            return first.getDays() == 0 && last.getDays() == 0
                    ? Frame.range(first, last)
                    : Frame.calendarRange(first, last);
        }
        return switch (unit) {
            case ROWS -> Frame.rows((long) from, (long) to);
            case GROUPS -> Frame.groups((long) from, (long) to);
            case RANGE -> Frame.range((long) from, (long) to);
        };
    }
}
