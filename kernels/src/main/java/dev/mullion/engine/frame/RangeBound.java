package dev.mullion.engine.frame;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.runtime.Scratch;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalLong;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/**
 * An edge at a distance from the row's sort key. A row with a null key has its peers as its range, and no other row
 * reaches them. One pointer follows the edge through the partition, so a row costs amortised O(1).
 *
 * @param distance along the sort direction, in the lane's units: ticks, or a decimal's last digit
 * @param months calendar months along the sort direction, taken before the distance
 * @param days calendar days, likewise
 */
public record RangeBound(ValueType type, boolean descending, BigDecimal distance, long months, long days)
        implements FrameBound {
    /** Stands for an infinite distance: it is one as a double, and farther than any two exact keys lie apart. */
    public static final BigDecimal INFINITE = BigDecimal.ONE.scaleByPowerOfTen(400);

    private static final BigInteger WIDEST = BigInteger.ONE.shiftLeft(128).subtract(BigInteger.ONE);

    /** How many of a tile's last rows are searched first for the end of what is final or needed. */
    private static final int FIRST_GUESS = 16;

    private static final long SLACK_DAYS = 3;

    /** Locates the edges of a partition's rows that have a key. */
    @FunctionalInterface
    interface Finder {
        void find(int from, int to, int[] into);
    }

    int direction() {
        return followsCalendar() ? Long.signum(months != 0 ? months : days) : distance.signum();
    }

    boolean followsCalendar() {
        return months != 0 || days != 0;
    }

    @Override
    public Lookahead lookahead() {
        return Lookahead.of(direction());
    }

    /** No more than the bound ever lies ahead, in the lane's units. */
    public BigDecimal leastDistance() {
        return followsCalendar() ? distance.add(ticksOfDays(Math.max(0, 28 * months + days - SLACK_DAYS))) : distance;
    }

    /** No less than the bound ever lies behind. */
    BigDecimal greatestDistanceBehind() {
        BigDecimal fixed = distance.negate();
        return (followsCalendar() ? fixed.add(ticksOfDays(SLACK_DAYS - 31 * months - days)) : fixed)
                .max(BigDecimal.ZERO);
    }

    private BigDecimal ticksOfDays(long count) {
        return BigDecimal.valueOf(count).multiply(BigDecimal.valueOf(ValueType.NANOS_PER_DAY / type.nanosPerTick()));
    }

    /** What takes a key's code to the least one in the range, or for an end beyond it, if one long always does. */
    public OptionalLong wholeStep(boolean isEnd) {
        return followsCalendar()
                        || type.kind() == Kind.FLOAT
                        || type.kind() == Kind.DECIMAL
                        || step(isEnd).bitLength() >= Long.SIZE
                ? OptionalLong.empty()
                : OptionalLong.of(step(isEnd).longValue());
    }

    private BigInteger step(boolean isEnd) {
        return isEnd
                ? distance.setScale(0, RoundingMode.FLOOR).toBigInteger().add(BigInteger.ONE)
                : distance.setScale(0, RoundingMode.CEILING).toBigInteger();
    }

    @Override
    public int firstOpenRow(Tile tile, @Nullable Lane key) {
        for (long wanted = FIRST_GUESS; ; wanted *= 4) {
            int from = (int) Math.max(tile.from(), tile.rows() - wanted);
            int count = tile.rows() - from;
            int[] ends = (direction() < 0 ? this : withSlack(1)).locateAmongLast(tile, from, true, key, tile.nextKey());
            int known = tile.nextKey() == null ? count : count + 1;
            int row = 0;
            while (row < count && ends[row] < known) {
                row++;
            }
            if (row > 0 || from == tile.from()) {
                return direction() < 0 || withSlack(1).equals(this) ? from + row : firstOpenFrom(from + row, tile, key);
            }
        }
    }

    /** Goes on, without slack, from a row before which all are final. */
    private int firstOpenFrom(int from, Tile tile, @Nullable Lane key) {
        int count = tile.rows() - from;
        int known = tile.nextKey() == null ? count : count + 1;
        int[] ends = count == 0 ? new int[0] : locateAmongLast(tile, from, true, key, tile.nextKey());
        int row = 0;
        while (row < count && ends[row] < known) {
            row++;
        }
        return from + row;
    }

    @Override
    public int earliest(Tile tile, @Nullable Lane key, int row) {
        int known = Math.min(row, tile.rows() - 1);
        for (long wanted = FIRST_GUESS; ; wanted *= 4) {
            int from = (int) Math.max(tile.first(), known - wanted);
            int start = withSlack(-1).locateAmongLast(tile, from, false, key, null)[known - from];
            if (start > 0 || from == tile.first()) {
                return Math.min(row, from + start);
            }
        }
    }

    /** A calendar bound on timestamps can move back, as the last days of a month all map to one, but never by days. */
    private RangeBound withSlack(int direction) {
        if (!followsCalendar() || type.kind() != Kind.TIMESTAMP) {
            return this;
        }
        long ticks = direction * SLACK_DAYS * (ValueType.NANOS_PER_DAY / type.nanosPerTick());
        return new RangeBound(type, descending, distance.add(BigDecimal.valueOf(ticks)), months, days);
    }

    /** Locates this bound as if the partition were the tile's rows from the given one on, and perhaps one more key. */
    private int[] locateAmongLast(Tile tile, int from, boolean isEnd, @Nullable Lane key, @Nullable Lane next) {
        tile.beginCall(null, null);
        int own = tile.rows() - from;
        int count = next == null ? own : own + 1;
        Lane last = Lane.borrow(tile.scratch(), count);
        last.copy(0, own, Objects.requireNonNull(key), from, type.kind() == Kind.DECIMAL);
        if (next != null) {
            last.copy(own, 1, next, 0, type.kind() == Kind.DECIMAL);
        }
        int[] located = tile.scratch().ints(count);
        locate(new int[] {0, count}, 1, isEnd, last, located, tile.scratch());
        return located;
    }

    @Override
    public String describe(int direction) {
        int side = direction();
        return side == 0 ? "its peers" : side == direction ? "a range of the sort key" : "";
    }

    @Override
    public void locate(Tile tile, boolean isEnd, Lane[] operands, int[] into, Scratch scratch) {
        locate(tile.partitionStarts(), tile.partitions(), isEnd, operands[operands.length - 1], into, scratch);
    }

    private void locate(int[] starts, int partitions, boolean isEnd, Lane key, int[] into, Scratch scratch) {
        locate(starts, partitions, isEnd, key, finder(key, starts[partitions], isEnd, scratch), into);
    }

    /** Gives the rows with a null key their peers, and leaves the others to the finder. */
    static void locate(int[] starts, int partitions, boolean isEnd, Lane key, Finder finder, int[] into) {
        byte[] valid = key.valid();
        for (int p = 0; p < partitions; p++) {
            int from = starts[p];
            int to = starts[p + 1];
            while (from < to && valid[from] == 0) {
                from++;
            }
            while (from < to && valid[to - 1] == 0) {
                to--;
            }
            Arrays.fill(into, starts[p], from, isEnd ? from : starts[p]);
            Arrays.fill(into, to, starts[p + 1], isEnd ? starts[p + 1] : to);
            finder.find(from, to, into);
        }
    }

    /** Every form looks for the first key at or past a target. For an end, that is the least key beyond the range. */
    private Finder finder(Lane key, int rows, boolean isEnd, Scratch scratch) {
        long[] codes = scratch.longs(rows);
        SortCode.encode(type.kind(), descending, key.values(), rows, codes);
        if (isEnd && !followsCalendar() && distance.signum() == 0 && type.kind() != Kind.DECIMAL) {
            return (from, to, into) -> endWithPeers(codes, from, to, into);
        }
        if (type.kind() == Kind.FLOAT) {
            long[] targets = floatTargets(key.values(), rows, isEnd, scratch);
            return (from, to, into) -> follow(codes, targets, 0, from, to, into);
        }
        BigInteger step = step(isEnd);
        if (type.kind() != Kind.DECIMAL && (followsCalendar() || step.bitLength() < Long.SIZE)) {
            long[] origins = followsCalendar() ? calendarOrigins(key, rows, scratch) : codes;
            long narrow = step.bitLength() < Long.SIZE ? step.longValue() : step.signum() * Long.MAX_VALUE;
            return (from, to, into) -> {
                follow(codes, origins, narrow, from, to, into);
                if (followsCalendar()) {
                    passSaturated(origins, from, to, into);
                }
            };
        }
        long[] high = scratch.longs(rows);
        if (type.kind() == Kind.DECIMAL) {
            SortCode.encode(Kind.INTEGER, descending, key.high(), rows, high);
        } else {
            Arrays.fill(high, 0, rows, 0);
        }
        BigInteger wide = step.min(WIDEST).max(WIDEST.negate());
        return (from, to, into) -> followWide(high, codes, wide, from, to, into);
    }

    private long[] floatTargets(long[] keys, int rows, boolean isEnd, Scratch scratch) {
        double exact = distance.doubleValue();
        boolean hasSingles = hasSingles();
        long[] targets = scratch.longs(rows);
        for (int i = 0; i < rows; i++) {
            targets[i] = floatTarget(Lane.toDouble(keys[i]), exact, hasSingles, isEnd);
        }
        return targets;
    }

    boolean hasSingles() {
        return type.arrow().equals(new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE));
    }

    /**
     * A float32 key moves in float32, if the distance is one. As in PostgreSQL, an infinite distance from one infinity
     * towards the other leaves out no number.
     */
    long floatTarget(double key, double along, boolean hasSingles, boolean isEnd) {
        double exact = descending ? -along : along;
        boolean single = hasSingles && Float.isFinite((float) exact);
        double shift = single ? (float) exact : exact;
        double outermost = isEnd != descending ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        double target = Double.isInfinite(shift) && key == -shift ? outermost : key + shift;
        return (SortCode.of(single ? (float) target : target) ^ (descending ? -1 : 0)) + (isEnd ? 1 : 0);
    }

    private long[] calendarOrigins(Lane key, int rows, Scratch scratch) {
        CalendarShift shift = new CalendarShift(type, descending ? -months : months, descending ? -days : days);
        long[] origins = scratch.longs(rows);
        for (int i = 0; i < rows; i++) {
            origins[i] = key.valid()[i] == 0 ? 0 : shift.apply(key.values()[i]) ^ (descending ? -1 : 0);
        }
        return origins;
    }

    /** A shift that left the type's range lies beyond every key, also one at the very limit. */
    private static void passSaturated(long[] origins, int from, int to, int[] into) {
        for (int i = from; i < to && origins[i] == Long.MIN_VALUE; i++) {
            into[i] = from;
        }
        for (int i = to - 1; i >= from && origins[i] == Long.MAX_VALUE; i--) {
            into[i] = to;
        }
    }

    private static void endWithPeers(long[] codes, int from, int to, int[] into) {
        for (int i = to - 1, end = to; i >= from; i--) {
            end = i + 1 < to && codes[i] != codes[i + 1] ? i + 1 : end;
            into[i] = end;
        }
    }

    private static void follow(long[] codes, long[] origins, long step, int from, int to, int[] into) {
        int edge = from;
        for (int i = from; i < to; i++) {
            long target = origins[i] + step;
            if (((origins[i] ^ target) & (step ^ target)) < 0) {
                edge = step < 0 ? from : to;
            } else {
                edge += to - edge > 4 ? countBelow(codes, edge, target) : 0;
                if (edge == from || edge == to || codes[edge - 1] >= target || codes[edge] < target) {
                    edge = walk(codes, target, from, to, edge);
                }
            }
            into[i] = edge;
        }
    }

    /**
     * A guess without a branch, since how far an edge moves is hard to predict but seldom far: how many of four codes
     * are below the target, unless a difference overflows.
     */
    private static int countBelow(long[] codes, int from, long target) {
        long first = ((codes[from] - target) >>> 63) + ((codes[from + 1] - target) >>> 63);
        long second = ((codes[from + 2] - target) >>> 63) + ((codes[from + 3] - target) >>> 63);
        return (int) (first + second);
    }

    private static int walk(long[] codes, long target, int from, int to, int start) {
        int edge = start;
        while (edge < to && codes[edge] < target) {
            edge++;
        }
        while (edge > from && codes[edge - 1] >= target) {
            edge--;
        }
        return edge;
    }

    /**
     * The same on 128 bits. Low halves are codes, which compare signed. A step of 129 bits wraps when it is cut to 128,
     * so its target is in range just when the sum wraps back.
     */
    private static void followWide(long[] high, long[] low, BigInteger step, int from, int to, int[] into) {
        long stepHigh = step.shiftRight(Long.SIZE).longValue();
        long stepLow = step.longValue();
        boolean wrapped = step.bitLength() >= 2 * Long.SIZE;
        int edge = from;
        for (int i = from; i < to; i++) {
            long targetLow = low[i] + stepLow;
            long targetHigh = high[i] + stepHigh + (targetLow < low[i] ? 1 : 0);
            if ((((high[i] ^ targetHigh) & (stepHigh ^ targetHigh)) < 0) != wrapped) {
                edge = step.signum() < 0 ? from : to;
            } else {
                while (edge < to && (high[edge] < targetHigh || (high[edge] == targetHigh && low[edge] < targetLow))) {
                    edge++;
                }
            }
            into[i] = edge;
        }
    }
}
