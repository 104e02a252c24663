package dev.mullion.engine.plan;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameBound;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.RangeBound;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.order.KeyEncoder;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Bound;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.FrameSpec.Unit;
import dev.mullion.model.tree.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Checks a frame against its window, and puts its offsets in the units of the rows or the sort key. */
final class FrameBinder {
    private static final FrameRule UP_TO_PEERS =
            new FrameRule(new FrameBound.Unbounded(), FrameBound.PEERS, false, FrameSpec.Exclusion.NO_OTHERS);
    private static final BigDecimal MOST_ROWS = BigDecimal.valueOf(Integer.MAX_VALUE);

    private FrameBinder() {}

    static FrameRule bind(@Nullable FrameSpec spec, WindowKeys window, ExprBinder binder) {
        if (spec == null) {
            return window.order().isEmpty() ? FrameRule.PARTITION : UP_TO_PEERS;
        }
        FrameBound start = bound(spec.start(), spec.unit(), window, binder);
        FrameBound end = bound(spec.end(), spec.unit(), window, binder);
        return new FrameRule(
                byKey(start, end), byKey(end, start), spec.unit() == Unit.ROWS_WITH_PEERS, spec.exclusion());
    }

    /** Beside a bound that reads the key anyway, the current row is a distance of 0, which spares finding the peers. */
    private static FrameBound byKey(FrameBound bound, FrameBound other) {
        return bound.equals(FrameBound.PEERS) && other instanceof RangeBound range
                ? new RangeBound(range.type(), range.descending(), BigDecimal.ZERO, 0, 0)
                : bound;
    }

    private static FrameBound bound(Bound bound, Unit unit, WindowKeys window, ExprBinder binder) {
        boolean countsRows = unit == Unit.ROWS || unit == Unit.ROWS_WITH_PEERS;
        if (bound.offset() == null) {
            if (bound.kind() != Bound.Kind.CURRENT_ROW
                    || (!countsRows && window.order().isEmpty())) {
                return new FrameBound.Unbounded();
            }
            return countsRows ? new FrameBound.Rows(0) : FrameBound.PEERS;
        }
        BoundExpr expr = binder.bind(bound.offset());
        Object offset = Constants.isConstant(expr) ? Constants.valueOf(expr) : null;
        if (offset == null) {
            throw new RequestException("a frame's offset must be a constant, and not null");
        }
        int sign = bound.kind() == Bound.Kind.PRECEDING ? -1 : 1;
        if (unit == Unit.RANGE) {
            return range(offset, sign, window);
        }
        BigDecimal count = number(
                offset, (countsRows ? "ROWS" : "GROUPS") + " needs a whole number as its offset; distances need RANGE");
        if (count.stripTrailingZeros().scale() > 0) {
            throw new RequestException(
                    "a frame's offset must be a whole number, not " + offset + "; distances need RANGE");
        }
        int steps = sign * count.min(MOST_ROWS).intValue();
        return countsRows ? new FrameBound.Rows(steps) : new FrameBound.Groups(steps);
    }

    private static FrameBound range(Object offset, int sign, WindowKeys window) {
        if (window.order().size() != 1) {
            throw new RequestException("RANGE with an offset needs exactly one ORDER BY key, not "
                    + window.order().size());
        }
        WindowKeys.Sort sort = window.order().get(0);
        ValueType type = sort.key().type();
        if (KeyEncoder.isRanked(type) || !(type.kind().isNumber() || type.kind().isTemporal())) {
            throw new RequestException("RANGE with an offset needs a numeric or temporal ORDER BY key, not " + type
                    + "; ROWS and GROUPS take any");
        }
        BigDecimal direction = BigDecimal.valueOf(sign);
        if (type.kind().isNumber()) {
            BigDecimal distance = number(offset, "RANGE on a key of type " + type + " needs a number as its offset");
            return new RangeBound(
                    type,
                    sort.descending(),
                    distance.scaleByPowerOfTen(type.scale()).multiply(direction),
                    0,
                    0);
        }
        Object length = offset instanceof String text ? Interval.parse(text).orElse(null) : offset;
        if (!(length instanceof Interval interval)) {
            throw new RequestException(
                    "RANGE on a key of type " + type + " needs an interval as its offset, such as INTERVAL 7 DAY");
        }
        if (interval.hasNegativePart()) {
            throw negative();
        }
        if (interval.followsCalendar() && type.kind() != Kind.DATE && type.kind() != Kind.TIMESTAMP) {
            throw new RequestException(
                    "RANGE on a key of type " + type + " cannot count months or years, nor calendar days");
        }
        // An unknown zone is refused here, before any data is read. In one of a fixed offset every day has 24 hours.
        boolean countsDays = interval.followsCalendar() && !(type.zone() instanceof ZoneOffset);
        long days = countsDays ? interval.calendarDays() : 0;
        BigDecimal nanos = interval.seconds()
                .add(BigDecimal.valueOf((interval.calendarDays() - days) * 86_400))
                .scaleByPowerOfTen(9);
        BigDecimal ticks = nanos.divide(BigDecimal.valueOf(type.nanosPerTick()), 20, RoundingMode.DOWN);
        return new RangeBound(
                type, sort.descending(), ticks.multiply(direction), sign * interval.months(), sign * days);
    }

    private static BigDecimal number(Object offset, String complaint) {
        BigDecimal number;
        if (offset instanceof Double value) {
            if (value.isNaN()) {
                throw new RequestException("a frame's offset cannot be NaN");
            }
            number = value == Double.POSITIVE_INFINITY ? RangeBound.INFINITE : BigDecimal.valueOf(Math.max(-1, value));
        } else if (offset instanceof Long value) {
            number = BigDecimal.valueOf(value);
        } else if (offset instanceof BigDecimal value) {
            number = value;
        } else {
            throw new RequestException(complaint);
        }
        if (number.signum() < 0) {
            throw negative();
        }
        return number;
    }

    private static RequestException negative() {
        return new RequestException("a frame's offset cannot be negative; swap PRECEDING and FOLLOWING instead");
    }
}
