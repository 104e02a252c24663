package dev.mullion.engine.plan;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameBound;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.PerRowBound;
import dev.mullion.engine.frame.RangeBound;
import dev.mullion.engine.function.BoundFrame;
import dev.mullion.engine.function.Offsets;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.order.KeyEncoder;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Bound;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.FrameSpec.Unit;
import dev.mullion.model.tree.Interval;
import dev.mullion.model.tree.Node;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks a frame against its window, and puts its offsets in the units of the rows or the sort key. */
final class FrameBinder {
    private static final FrameRule UP_TO_PEERS =
            new FrameRule(new FrameBound.Unbounded(), FrameBound.PEERS, false, FrameSpec.Exclusion.NO_OTHERS);
    private static final BigDecimal MOST_ROWS = BigDecimal.valueOf(Integer.MAX_VALUE);

    private final Unit unit;
    private final WindowKeys window;
    private final ExprBinder binder;
    private final Decoding decoding;

    /** Those of the bounds so far, which are bound from last to first. */
    private final Deque<BoundExpr> offsets = new ArrayDeque<>();

    private FrameBinder(Unit unit, WindowKeys window, ExprBinder binder, Decoding decoding) {
        this.unit = unit;
        this.window = window;
        this.binder = binder;
        this.decoding = decoding;
    }

    static BoundFrame bind(@Nullable FrameSpec spec, WindowKeys window, ExprBinder binder, Decoding decoding) {
        if (spec == null) {
            return new BoundFrame(window.order().isEmpty() ? FrameRule.PARTITION : UP_TO_PEERS, List.of());
        }
        FrameBinder frame = new FrameBinder(spec.unit(), window, binder, decoding);
        FrameBound end = frame.bound(spec.end());
        FrameBound start = frame.bound(spec.start());
        return new BoundFrame(
                new FrameRule(
                        byKey(start, end), byKey(end, start), spec.unit() == Unit.ROWS_WITH_PEERS, spec.exclusion()),
                List.copyOf(frame.offsets));
    }

    /** An offset's value, or null if it has none for all rows. */
    static @Nullable Object constant(Node offset, Function<Node, BoundExpr> binder) {
        Node varying =
                CalendarMultiple.of(offset, binder).map(CalendarMultiple::count).orElse(offset);
        return Constants.valueOf(binder.apply(varying));
    }

    /** Months or calendar days times a column, which no column can hold. */
    private record CalendarMultiple(Interval interval, Node count) {
        static Optional<CalendarMultiple> of(Node offset, Function<Node, BoundExpr> binder) {
            if (Node.unlocated(offset) instanceof Node.Apply product
                    && product.function().equals("*")) {
                for (int side = 0; side < 2; side++) {
                    Node count = product.operands().get(1 - side);
                    if (Constants.valueOf(binder.apply(product.operands().get(side))) instanceof Interval interval
                            && interval.followsCalendar()
                            && !Constants.isConstant(binder.apply(count))) {
                        return Optional.of(new CalendarMultiple(interval, count));
                    }
                }
            }
            return Optional.empty();
        }
    }

    /** Beside a bound that reads the key anyway, the current row is a distance of 0, which spares finding the peers. */
    private static FrameBound byKey(FrameBound bound, FrameBound other) {
        return bound.equals(FrameBound.PEERS) && FrameBound.unitOf(other) instanceof RangeBound range
                ? new RangeBound(range.type(), range.descending(), BigDecimal.ZERO, 0, 0)
                : bound;
    }

    private FrameBound bound(Bound bound) {
        boolean countsRows = unit == Unit.ROWS || unit == Unit.ROWS_WITH_PEERS;
        if (bound.offset() == null) {
            if (bound.kind() != Bound.Kind.CURRENT_ROW
                    || (!countsRows && window.order().isEmpty())) {
                return new FrameBound.Unbounded();
            }
            return countsRows ? new FrameBound.Rows(0) : FrameBound.PEERS;
        }
        int sign = bound.kind() == Bound.Kind.PRECEDING ? -1 : 1;
        Optional<CalendarMultiple> multiple = CalendarMultiple.of(bound.offset(), binder::bind);
        if (multiple.isPresent()) {
            return perRow(multiple.get(), sign);
        }
        BoundExpr expr = decoding.values(binder.bind(bound.offset()));
        if (!Constants.isConstant(expr)) {
            return unit == Unit.RANGE ? perRowRange(expr, sign) : perRow(steps(sign), 1, count(expr, needsCount()));
        }
        Object offset = Constants.valueOf(expr);
        if (offset == null) {
            throw new RequestException("a frame's offset cannot be null");
        }
        if (unit == Unit.RANGE) {
            return range(offset, sign, key().kind().isTemporal() ? key().nanosPerTick() : 1);
        }
        BigDecimal count = number(offset, needsCount());
        if (count.stripTrailingZeros().scale() > 0) {
            throw new RequestException(
                    "a frame's offset must be a whole number, not " + offset + "; distances need RANGE");
        }
        return steps(sign * count.min(MOST_ROWS).intValue());
    }

    private FrameBound steps(int steps) {
        return unit == Unit.GROUPS ? new FrameBound.Groups(steps) : new FrameBound.Rows(steps);
    }

    private String needsCount() {
        return (unit == Unit.GROUPS ? "GROUPS" : "ROWS") + " needs a whole number as its offset; distances need RANGE";
    }

    private static BoundExpr count(BoundExpr offset, String complaint) {
        if (!offset.kind().isNumber() && offset.kind() != Kind.NULL) {
            throw new RequestException(complaint);
        }
        return Offsets.whole(offset, "a frame's offset");
    }

    private FrameBound perRow(FrameBound atOne, long divisor, BoundExpr offset) {
        BoundExpr checked = Offsets.ofFrame(offset);
        int fromLast = offsets.size() + (unit == Unit.RANGE ? 1 : 0);
        offsets.addFirst(checked);
        return PerRowBound.of(atOne, divisor, checked.type(), fromLast);
    }

    private FrameBound perRow(CalendarMultiple multiple, int sign) {
        if (unit != Unit.RANGE) {
            throw new RequestException(needsCount());
        }
        BoundExpr count = count(decoding.values(binder.bind(multiple.count)), "an interval needs a number of its unit");
        return perRow(range(multiple.interval, sign, 1), key().nanosPerTick(), count);
    }

    private FrameBound perRowRange(BoundExpr offset, int sign) {
        ValueType key = key();
        if (offset.kind() == Kind.DURATION) {
            Interval tick = Interval.of(Duration.ofNanos(offset.type().nanosPerTick()));
            long common = key.kind().isTemporal()
                    ? Math.min(key.nanosPerTick(), offset.type().nanosPerTick())
                    : 1;
            return perRow(range(tick, sign, common), key.nanosPerTick() / common, offset);
        }
        if (!offset.kind().isNumber() && offset.kind() != Kind.NULL) {
            throw new RequestException(needsDistance(key) + ", not " + offset.type());
        }
        FrameBound atOne = range(1L, sign, 1);
        if (key.kind() == Kind.FLOAT || offset.kind() == Kind.NULL) {
            return perRow(atOne, 1, Casts.toFloat64(offset));
        }
        return perRow(atOne, 1, offset.kind() == Kind.UNSIGNED ? Casts.to(offset, ValueType.decimal(20, 0)) : offset);
    }

    private static String needsDistance(ValueType key) {
        return "RANGE on a key of type " + key + " needs "
                + (key.kind().isNumber()
                        ? "a number as its offset"
                        : "an interval as its offset, such as INTERVAL 7 DAY");
    }

    /** The type of the key that a range is measured on. */
    private ValueType key() {
        if (window.order().size() != 1) {
            throw new RequestException("RANGE with an offset needs exactly one ORDER BY key, not "
                    + window.order().size());
        }
        ValueType type = window.order().get(0).key().type();
        if (KeyEncoder.isRanked(type) || !(type.kind().isNumber() || type.kind().isTemporal())) {
            throw new RequestException("RANGE with an offset needs a numeric or temporal ORDER BY key, not " + type
                    + "; ROWS and GROUPS take any");
        }
        return type;
    }

    /** @param nanosPerTick the length of the ticks that a time is counted in */
    private FrameBound range(Object offset, int sign, long nanosPerTick) {
        ValueType type = key();
        WindowKeys.Sort sort = window.order().get(0);
        BigDecimal direction = BigDecimal.valueOf(sign);
        if (type.kind().isNumber()) {
            BigDecimal distance = number(offset, needsDistance(type));
            return new RangeBound(
                    type,
                    sort.descending(),
                    distance.scaleByPowerOfTen(type.scale()).multiply(direction),
                    0,
                    0);
        }
        Object length = offset instanceof String text ? Interval.parse(text).orElse(null) : offset;
        if (!(length instanceof Interval interval)) {
            throw new RequestException(needsDistance(type));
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
        BigDecimal ticks = nanos.divide(BigDecimal.valueOf(nanosPerTick), 20, RoundingMode.DOWN);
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
