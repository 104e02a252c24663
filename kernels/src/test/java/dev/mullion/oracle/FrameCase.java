package dev.mullion.oracle;

import dev.mullion.model.Frame;
import dev.mullion.testing.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;

/**
 * A frame, as SQL and in the typed API. Its bounds are signed offsets of one class: Long, Double, Duration, or a Period
 * of months. Null is unbounded.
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
        BigDecimal amount = amount(offset);
        String size = amount.abs().stripTrailingZeros().toPlainString();
        String text = offset instanceof Period
                ? "INTERVAL " + size + " MONTH"
                : offset instanceof Duration time ? "INTERVAL '" + time.abs().toMillis() + " milliseconds'" : size;
        return amount.signum() == 0 ? "CURRENT ROW" : text + (amount.signum() < 0 ? " PRECEDING" : " FOLLOWING");
    }

    /** An offset as a number: seconds for a Duration and months for a Period. */
    static BigDecimal amount(Object offset) {
        return offset instanceof Period period ? BigDecimal.valueOf(period.toTotalMonths()) : Values.exact(offset);
    }

    Frame typed() {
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

    private Frame between(Object from, Object to) {
        if (from instanceof Double number) {
            return Frame.range(number, (Double) to);
        } else if (from instanceof Duration time) {
            return Frame.range(time, (Duration) to);
        } else if (from instanceof Period months) {
            return Frame.range(months, (Period) to);
        }
        return switch (unit) {
            case ROWS -> Frame.rows((long) from, (long) to);
            case GROUPS -> Frame.groups((long) from, (long) to);
            case RANGE -> Frame.range((long) from, (long) to);
        };
    }
}
