package dev.mullion.engine.frame;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.runtime.Scratch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Locates a {@link PerRowBound} on the sort key, by a binary search for each row. As with a {@link RangeBound}, the edge
 * is the first key at or past a target, which for an end is the least key beyond the range.
 */
final class RangeSearch implements RangeBound.Finder {
    private static final BigInteger LOW_HALF =
            BigInteger.ONE.shiftLeft(Long.SIZE).subtract(BigInteger.ONE);

    private static final int BATCH = 128;
    private static final int UNKNOWN = -1;

    private final PerRowBound bound;
    private final RangeBound unit;
    private final boolean isEnd;
    private final Lane key;
    private final Lane offsets;
    private final boolean isFloat;
    private final boolean hasSingles;
    private final long[] targets;
    private final int[] bases;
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
        isFloat = unit.type().kind() == Kind.FLOAT;
        hasSingles = unit.hasSingles();
        targets = scratch.longs(rows);
        bases = scratch.ints(BATCH);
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
        for (int first = from, end; first < to; first = end) {
            end = first + Math.min(BATCH, to - first);
            for (int i = first; i < end; i++) {
                into[i] = aim(i, from, to);
            }
            search(first, end, from, to, into);
        }
    }

    /** Sets a row's target and returns {@link #UNKNOWN}, or returns an edge that needs no search among the codes. */
    private int aim(int row, int from, int to) {
        long offset = offsets.values()[row];
        if (isFloat) {
            double along = (double) multiplier * Lane.toDouble(offset);
            targets[row] = unit.floatTarget(Lane.toDouble(key.values()[row]), along, hasSingles, isEnd);
            return UNKNOWN;
        }
        long origin = codes[row];
        if (calendar != null && offset != 0) {
            origin = calendar.apply(key.values()[row], offset) ^ (unit.descending() ? -1 : 0);
            if (origin == Long.MIN_VALUE || origin == Long.MAX_VALUE) {
                return origin < 0 ? from : to;
            }
        }
        long distance = offset * multiplier;
        if (!multipliesLongs
                || Math.multiplyHigh(offset, multiplier) != distance >> 63
                || Math.abs(distance >> 1) >= 1L << 61) {
            return aimExactly(row, origin, from, to);
        }
        long divisor = bound.divisor();
        long whole =
                divisor == 1 ? distance : isEnd ? Math.floorDiv(distance, divisor) : -Math.floorDiv(-distance, divisor);
        long step = whole + (isEnd ? 1 : 0);
        long target = origin + step;
        targets[row] = target;
        return ((origin ^ target) & (step ^ target)) >= 0 ? UNKNOWN : step < 0 ? from : to;
    }

    /** The rows of a batch take each step together and without a branch, so that their cache misses overlap. */
    private void search(int first, int end, int from, int to, int[] into) {
        Arrays.fill(bases, 0, end - first, from);
        for (int left = to - from, half; left > 1; left -= half) {
            half = left >>> 1;
            for (int k = 0; k < end - first; k++) {
                bases[k] += half & isBelow(codes[bases[k] + half - 1], targets[first + k]);
            }
        }
        for (int i = first; i < end; i++) {
            int base = bases[i - first];
            into[i] = into[i] == UNKNOWN ? base - isBelow(codes[base], targets[i]) : into[i];
        }
    }

    /** All ones if it is, and else 0. */
    private static int isBelow(long code, long target) {
        long difference = code - target;
        return (int) ((difference ^ ((code ^ target) & (difference ^ code))) >> 63);
    }

    /** As {@link #aim}, for offsets, keys and distances of any size. */
    private int aimExactly(int row, long origin, int from, int to) {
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
            targets[row] = target.longValue();
            return UNKNOWN;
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
