package dev.mullion.engine.plan;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.model.tree.Bound;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.FrameSpec.Exclusion;
import dev.mullion.model.tree.FrameSpec.Unit;
import dev.mullion.model.tree.Interval;
import dev.mullion.model.tree.Node;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.function.Function;

/** What can be said of a frame, which {@link FrameBinder} has accepted, whatever the data. */
final class FrameExtent {
    private static final long DAY = 86_400;
    private static final BigDecimal INFINITE = BigDecimal.ONE.scaleByPowerOfTen(400);

    private final FrameSpec frame;
    private final WindowKeys window;
    private final Offset start;
    private final Offset end;

    /** Signed. The amount counts rows, groups, the key's units or seconds. */
    private record Offset(long months, long days, BigDecimal amount) {
        int signum() {
            return Long.signum(months + days + amount.signum());
        }
    }

    FrameExtent(FrameSpec frame, WindowKeys window, Function<Node, BoundExpr> binder) {
        this.frame = frame;
        this.window = window;
        start = offset(frame.start(), -1, binder);
        end = offset(frame.end(), 1, binder);
    }

    /** An offset that rows bring along counts as the one that makes the frame widest. */
    private static Offset offset(Bound bound, int outwards, Function<Node, BoundExpr> binder) {
        long sign = Integer.signum(bound.kind().compareTo(Bound.Kind.CURRENT_ROW));
        Object value = bound.offset() == null ? Double.POSITIVE_INFINITY : FrameBinder.constant(bound.offset(), binder);
        if (value == null) {
            value = sign == outwards ? Double.POSITIVE_INFINITY : 0;
        }
        value = value instanceof String text ? Interval.parse(text).orElseThrow() : value;
        if (value instanceof Interval interval) {
            return new Offset(
                    sign * interval.months(),
                    sign * interval.calendarDays(),
                    interval.seconds().multiply(BigDecimal.valueOf(sign)));
        }
        BigDecimal size =
                value instanceof Double number && number.isInfinite() ? INFINITE : new BigDecimal(value.toString());
        return new Offset(0, 0, size.multiply(BigDecimal.valueOf(sign)));
    }

    boolean isWholePartition() {
        return frame.start().kind() == Bound.Kind.UNBOUNDED_PRECEDING
                && frame.end().kind() == Bound.Kind.UNBOUNDED_FOLLOWING
                && frame.exclusion() == Exclusion.NO_OTHERS;
    }

    boolean holdsCurrentRow() {
        return start.signum() <= 0 && end.signum() >= 0 && !excludesCurrentRow();
    }

    private boolean excludesCurrentRow() {
        return frame.exclusion() == Exclusion.CURRENT_ROW || frame.exclusion() == Exclusion.GROUP;
    }

    /** The cause and its fix, if no row with a key can have a row in its frame. */
    Optional<String> whyEmpty() {
        if (startsPastItsEnd()) {
            return Optional.of("it starts after its end; swap its bounds, or to look back start it at n PRECEDING,"
                    + " which is a negative offset in Java and JSON");
        }
        if (window.order().isEmpty()
                && (frame.exclusion() == Exclusion.GROUP
                        || (frame.unit() == Unit.GROUPS && (start.signum() > 0 || end.signum() < 0)))) {
            return Optional.of("without ORDER BY all rows are one group; add an ORDER BY");
        }
        if (start.signum() == 0
                && end.signum() == 0
                && (frame.unit() == Unit.ROWS ? excludesCurrentRow() : frame.exclusion() == Exclusion.GROUP)) {
            return Optional.of("it excludes all that it spans; widen it, or remove the EXCLUDE");
        }
        return fallsBetweenKeys()
                ? Optional.of("no value of type " + keyType() + " lies between its bounds; widen it")
                : Optional.empty();
    }

    private boolean startsPastItsEnd() {
        long months = start.months - end.months;
        long days = start.days - end.days;
        BigDecimal amount = start.amount.subtract(end.amount);
        if (months >= 0 && days >= 0 && amount.signum() >= 0) {
            return months + days + amount.signum() > 0;
        }
        // The parts disagree, so months take their least favourable length, and two days allow for clock changes.
        long leastDays = months * (months > 0 ? 28 : 31) + days - 2;
        return amount.add(BigDecimal.valueOf(leastDays * DAY)).signum() > 0;
    }

    private boolean fallsBetweenKeys() {
        if (frame.unit() != Unit.RANGE
                || frame.start().offset() == null
                || frame.end().offset() == null
                || start.months != end.months
                || start.days != end.days
                || keyType().kind() == Kind.FLOAT) {
            return false;
        }
        BigDecimal step = keyType().kind().isTemporal()
                ? BigDecimal.valueOf(keyType().nanosPerTick(), 9)
                : BigDecimal.valueOf(1, keyType().scale());
        return start.amount
                        .divide(step, 0, RoundingMode.CEILING)
                        .compareTo(end.amount.divide(step, 0, RoundingMode.FLOOR))
                > 0;
    }

    private ValueType keyType() {
        return window.order().get(0).key().type();
    }
}
