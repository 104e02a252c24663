package dev.mullion.engine.frame;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.runtime.Scratch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Locates a {@link PerRowBound} on the sort key, by a binary search for each row. As with a {@link RangeBound}, the edge
 * is the first key at or past a target, which for an end is the least key beyond the range.
 */
final class RangeSearch implements RangeBound.Finder {
    private static final BigInteger LOW_HALF =
            BigInteger.ONE.shiftLeft(Long.SIZE).subtract(BigInteger.ONE);

    private final PerRowBound bound;
    private final RangeBound unit;
    private final boolean isEnd;
    private final Lane key;
    private final Lane offsets;
    private final long[] codes;

    /** The codes of the high halves of decimals. */
    private final long @Nullable [] highs;

    private final @Nullable CalendarShift calendar;

    /** The unit's distance, if integer offsets times it can be worked out in longs. */
    private final long multiplier;

    private final boolean multipliesLongs;

    RangeSearch(PerRowBound bound, RangeBound unit, boolean isEnd, Lane key, Lane offsets, int rows, Scratch scratch) {
        this.bound = bound;
        this.unit = unit;
        this.isEnd = isEnd;
        this.key = key;
        this.offsets = offsets;
        codes = scratch.longs(rows);
        SortCode.encode(unit.type().kind(), unit.descending(), key.values(), rows, codes);
        highs = unit.type().kind() == Kind.DECIMAL ? scratch.longs(rows) : null;
        if (highs != null) {
            SortCode.encode(Kind.INTEGER, unit.descending(), key.high(), rows, highs);
        }
        int sign = unit.descending() ? -1 : 1;
        calendar = unit.followsCalendar()
                ? new CalendarShift(unit.type(), sign * unit.months(), sign * unit.days())
                : null;
        multiplier = unit.distance().longValue();
        multipliesLongs = bound.type().kind() == Kind.INTEGER
                && highs == null
                && unit.distance().compareTo(BigDecimal.valueOf(multiplier)) == 0;
    }

    @Override
    public void find(int from, int to, int[] into) {
        long[] values = offsets.values();
        if (unit.type().kind() == Kind.FLOAT) {
            boolean hasSingles = unit.hasSingles();
            for (int i = from; i < to; i++) {
                double along = multiplier * Lane.toDouble(values[i]);
                into[i] = search(unit.floatTarget(Lane.toDouble(key.values()[i]), along, hasSingles, isEnd), from, to);
            }
            return;
        }
        for (int i = from; i < to; i++) {
            long origin = calendar == null
                    ? codes[i]
                    : calendar.apply(key.values()[i], values[i]) ^ (unit.descending() ? -1 : 0);
            if (calendar != null && values[i] != 0 && (origin == Long.MIN_VALUE || origin == Long.MAX_VALUE)) {
                into[i] = origin < 0 ? from : to;
            } else {
                into[i] = edge(i, origin, from, to);
            }
        }
    }

    private int edge(int row, long origin, int from, int to) {
        long offset = offsets.values()[row];
        long distance = offset * multiplier;
        if (!multipliesLongs
                || Math.multiplyHigh(offset, multiplier) != distance >> 63
                || Math.abs(distance >> 1) >= 1L << 61) {
            return exactEdge(row, origin, from, to);
        }
        long divisor = bound.divisor();
        long whole =
                divisor == 1 ? distance : isEnd ? Math.floorDiv(distance, divisor) : -Math.floorDiv(-distance, divisor);
        long step = whole + (isEnd ? 1 : 0);
        long target = origin + step;
        if (((origin ^ target) & (step ^ target)) < 0) {
            return step < 0 ? from : to;
        }
        return search(target, from, to);
    }

    /** The range is not empty. The loop has no branch that depends on the keys, so the searches of rows overlap. */
    private int search(long target, int from, int to) {
        int base = from;
        for (int left = to - from, half; left > 1; left -= half) {
            half = left >>> 1;
            base += half & isBelow(codes[base + half - 1], target);
        }
        return base - isBelow(codes[base], target);
    }

    /** All ones if it is, and else 0. */
    private static int isBelow(long code, long target) {
        long difference = code - target;
        return (int) ((difference ^ ((code ^ target) & (difference ^ code))) >> 63);
    }

    /** The same for offsets, keys and distances of any size. */
    private int exactEdge(int row, long origin, int from, int to) {
        BigInteger step = offset(row)
                .multiply(unit.distance())
                .divide(BigDecimal.valueOf(bound.divisor()), 0, isEnd ? RoundingMode.FLOOR : RoundingMode.CEILING)
                .toBigInteger();
        BigInteger target = (highs == null ? BigInteger.valueOf(origin) : join(highs[row], origin ^ Long.MIN_VALUE))
                .add(isEnd ? step.add(BigInteger.ONE) : step);
        if (target.bitLength() >= (highs == null ? Long.SIZE : 2 * Long.SIZE)) {
            return target.signum() < 0 ? from : to;
        }
        if (highs == null) {
            return search(target.longValue(), from, to);
        }
        long high = target.shiftRight(Long.SIZE).longValue();
        long low = target.longValue() ^ Long.MIN_VALUE;
        int first = from;
        for (int last = to; first < last; ) {
            int middle = (first + last) >>> 1;
            if (highs[middle] < high || (highs[middle] == high && codes[middle] < low)) {
                first = middle + 1;
            } else {
                last = middle;
            }
        }
        return first;
    }

    private BigDecimal offset(int row) {
        long value = offsets.values()[row];
        return switch (bound.type().kind()) {
            case FLOAT ->
                Double.isInfinite(Lane.toDouble(value))
                        ? RangeBound.INFINITE
                        : BigDecimal.valueOf(Lane.toDouble(value));
            case DECIMAL ->
                new BigDecimal(join(offsets.high()[row], value), bound.type().scale());
            default -> BigDecimal.valueOf(value);
        };
    }

    private static BigInteger join(long high, long low) {
        return BigInteger.valueOf(high)
                .shiftLeft(Long.SIZE)
                .or(BigInteger.valueOf(low).and(LOW_HALF));
    }
}
