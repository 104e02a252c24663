package dev.mullion.engine.stream;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.RangeBound;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.text.Texts;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Interval;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;

/** Arithmetic on the sort key that watermarks speak of. Distances are in the units of its lanes, along its order. */
record TimeScale(String name, ValueType type, KeyOrder order) {
    private static final BigInteger LONG_BITS =
            BigInteger.ONE.shiftLeft(Long.SIZE).subtract(BigInteger.ONE);

    /** More than the share of a sum that float32 rounds away. */
    private static final double ROUNDING = 0x1p-20;

    /** Whether a row of this time comes after all that a watermark can say: it is null, or not a number. */
    boolean isNever(Lane lane, int row) {
        return lane.valid()[row] == 0
                ? !order.nullsFirst()
                : order.kind() == Kind.FLOAT && !order.descending() && Double.isNaN(Lane.toDouble(lane.values()[row]));
    }

    /** The promise that no row at or before a user's value will come. */
    Watermark watermarkAt(Object given) {
        try {
            Object value =
                    given instanceof String text && !type.kind().isBytes() ? Texts.parse(text, type.kind()) : given;
            if (type.kind().isBytes() && (value instanceof String || value instanceof byte[])) {
                Lane lane = Lane.withRoomFor(1);
                lane.valid()[0] = 1;
                Values.set(value, type, lane, 0);
                return new Watermark(SortValue.of(type.kind(), lane, 0), true);
            } else if (value instanceof Number number
                    && type.kind() == Kind.FLOAT
                    && !Double.isNaN(number.doubleValue())) {
                return new Watermark(SortValue.of(Lane.toBits(number.doubleValue()), 0), true);
            } else if (value instanceof Number number && hasDistances()) {
                return atOrBefore(new BigDecimal(number.toString()).scaleByPowerOfTen(type.scale()), true);
            } else if (value instanceof Boolean truth && type.kind() == Kind.BOOLEAN) {
                return new Watermark(SortValue.of(truth ? 1 : 0, 0), true);
            } else if (value != null && type.kind().isTemporal()) {
                Object time = value instanceof Duration span
                        ? Interval.of(span)
                        : value instanceof OffsetDateTime offset ? offset.toZonedDateTime() : value;
                if ((time instanceof Interval) == (type.kind() == Kind.DURATION)
                        && (time instanceof LocalTime) == (type.kind() == Kind.TIME)) {
                    long ticks = Values.ticks(time, type);
                    return new Watermark(SortValue.of(ticks, 0), !order.descending() || !liesPast(time, ticks));
                }
            }
        } catch (ArithmeticException | DateTimeException | IllegalArgumentException | ClassCastException ignored) {
            // Refused below.
        }
        throw new RequestException("the watermark " + given + " is no value of \"" + name + "\", which is " + type);
    }

    /** Whether a time is later than the tick that it was rounded down to. */
    private boolean liesPast(Object time, long ticks) {
        if (time instanceof LocalDate) {
            return false;
        }
        try {
            Object justBefore = time instanceof Interval span
                    ? Interval.of(span.time().minusNanos(1))
                    : ((Temporal) time).minus(1, ChronoUnit.NANOS);
            return Values.ticks(justBefore, type) == ticks;
        } catch (ArithmeticException beforeTheFirstTick) {
            return false;
        }
    }

    /** The distance of a lateness, which is a {@code Duration} for a time and a {@code BigDecimal} for a number. */
    BigDecimal distanceOf(Object lateness) {
        if (lateness instanceof Duration span && type.kind().isTemporal()) {
            return Interval.of(span)
                    .seconds()
                    .scaleByPowerOfTen(9)
                    .divide(BigDecimal.valueOf(type.nanosPerTick()), 0, RoundingMode.DOWN);
        } else if (lateness instanceof BigDecimal number && type.kind().isNumber()) {
            return number.scaleByPowerOfTen(type.scale());
        }
        throw new RequestException("the sort key \"" + name + "\" is " + type + ", so a lateness "
                + (hasDistances()
                        ? type.kind().isNumber() ? "must be a number" : "must be a duration"
                        : "has no meaning"));
    }

    private boolean hasDistances() {
        return type.kind().isNumber() || type.kind().isTemporal();
    }

    /** The watermark so far back. It covers no time whose exact distance from the given one is less. */
    Watermark back(Watermark from, BigDecimal distance) {
        SortValue time = from.time();
        if (distance.signum() == 0 || !time.isValid()) {
            return from;
        }
        BigDecimal step = order.descending() ? distance : distance.negate();
        if (type.kind() == Kind.FLOAT) {
            double moved = Lane.toDouble(time.value()) + step.doubleValue();
            double farthest = step.signum() * Double.POSITIVE_INFINITY;
            return new Watermark(SortValue.of(Lane.toBits(Double.isNaN(moved) ? farthest : moved), 0), false);
        }
        return atOrBefore(new BigDecimal(unscaled(time)).add(step), from.isInclusive());
    }

    /** The time so far past one of an ascending key that is a long, rounded down. A null lies at an end of the range. */
    long after(SortValue time, BigDecimal distance) {
        if (!time.isValid()) {
            return order.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        return atOrBefore(BigDecimal.valueOf(time.value()).add(distance), true)
                .time()
                .value();
    }

    /** As {@link #back}, and further by what the sum of a float and a frame's offset can round away. */
    Watermark safelyBack(Watermark from, BigDecimal distance) {
        if (type.kind() != Kind.FLOAT || !from.time().isValid()) {
            return back(from, distance);
        }
        double size = Math.abs(Lane.toDouble(from.time().value())) + distance.doubleValue();
        return back(from, Double.isFinite(size) ? distance.add(new BigDecimal(size * ROUNDING)) : RangeBound.INFINITE);
    }

    /** As {@link #back}, and less far by what a frame's offset can lose to rounding. */
    Watermark atMostBack(Watermark from, BigDecimal distance) {
        if (type.kind() != Kind.FLOAT || !from.time().isValid()) {
            return back(from, distance.setScale(0, RoundingMode.FLOOR));
        }
        double size = Math.abs(Lane.toDouble(from.time().value())) + distance.doubleValue();
        return Double.isFinite(size)
                ? back(from, distance.subtract(new BigDecimal(size * ROUNDING)).max(BigDecimal.ZERO))
                : from;
    }

    /** The least time that a watermark leaves, as one row of a lane. It has a meaning if there are distances. */
    Lane firstAfter(Watermark watermark) {
        SortValue time = watermark.time();
        if (watermark.isInclusive() && time.isValid() && type.kind() == Kind.FLOAT) {
            double value = Lane.toDouble(time.value());
            time = SortValue.of(Lane.toBits(order.descending() ? Math.nextDown(value) : Math.nextUp(value)), 0);
        } else if (watermark.isInclusive() && time.isValid() && hasDistances()) {
            time = clamped(unscaled(time).add(BigInteger.valueOf(order.descending() ? -1 : 1)));
        }
        return time.toLane(type.kind());
    }

    private Watermark atOrBefore(BigDecimal exact, boolean isInclusive) {
        BigDecimal limit = new BigDecimal(BigInteger.ONE.shiftLeft(2 * Long.SIZE));
        BigDecimal bounded = exact.min(limit).max(limit.negate());
        BigInteger whole = bounded.setScale(0, order.descending() ? RoundingMode.CEILING : RoundingMode.FLOOR)
                .toBigInteger();
        SortValue time = clamped(whole);
        int beyond = bounded.compareTo(new BigDecimal(unscaled(time))) * (order.descending() ? -1 : 1);
        return new Watermark(time, beyond == 0 ? isInclusive : beyond > 0);
    }

    private BigInteger unscaled(SortValue time) {
        BigInteger low = BigInteger.valueOf(time.value());
        return type.kind() == Kind.DECIMAL || type.kind() == Kind.UNSIGNED
                ? BigInteger.valueOf(time.high()).shiftLeft(Long.SIZE).or(low.and(LONG_BITS))
                : low;
    }

    private SortValue clamped(BigInteger value) {
        BigInteger beyond =
                BigInteger.ONE.shiftLeft(type.kind() == Kind.DECIMAL ? 127 : type.kind() == Kind.UNSIGNED ? 64 : 63);
        BigInteger held = value.min(beyond.subtract(BigInteger.ONE))
                .max(type.kind() == Kind.UNSIGNED ? BigInteger.ZERO : beyond.negate());
        return SortValue.of(
                held.longValue(),
                type.kind() == Kind.DECIMAL ? held.shiftRight(Long.SIZE).longValue() : 0);
    }

    String describe(SortValue time) {
        return time.isValid() ? Kernels.describe(type, time.toLane(type.kind()), 0) : "null";
    }
}
