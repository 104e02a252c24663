package dev.mullion.engine.frame;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Scratch;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * A bound whose offset each row brings along, so that it may move back and jump. Which rows are final and which are
 * needed is decided by two constant bounds that it lies between. They reach the partition's ends until the operator
 * has found the least and the greatest offset.
 *
 * @param unit the bound at an offset of 1
 * @param divisor what the unit's distance is still to be divided by, as a microsecond is no decimal fraction of a day
 * @param type that of the offsets: int64, unless they are distances
 * @param fromLast how many of the call's operands come after the offsets
 */
public record PerRowBound(
        FrameBound unit, long divisor, ValueType type, int fromLast, FrameBound backmost, FrameBound foremost)
        implements FrameBound {
    /** Widens an offset by more than its rounding to a double can have taken. */
    private static final double MARGIN = 0x1p-40;

    /** For offsets that are never null or negative. */
    public static PerRowBound of(FrameBound unit, long divisor, ValueType type, int fromLast) {
        PerRowBound any = new PerRowBound(unit, divisor, type, fromLast, UNBOUNDED, UNBOUNDED);
        return any.direction() < 0 ? any.between(UNBOUNDED, any.at(0)) : any.between(any.at(0), UNBOUNDED);
    }

    /** For counts of rows of either sign that are a call's last operand. */
    public static PerRowBound eitherWay(int direction) {
        return new PerRowBound(new Rows(direction), 1, ValueType.INT64, 0, UNBOUNDED, UNBOUNDED);
    }

    /** The same bound, in a partition whose offsets lie between these. */
    public PerRowBound within(double least, double greatest) {
        double margin = unit instanceof RangeBound range && !range.followsCalendar() ? MARGIN : 0;
        FrameBound near = at(unit instanceof RangeBound ? 0 : least);
        FrameBound far = at(greatest * (1 + margin));
        return direction() < 0 ? between(far, near) : between(near, far);
    }

    private PerRowBound between(FrameBound back, FrameBound front) {
        return new PerRowBound(unit, divisor, type, fromLast, back, front);
    }

    PerRowBound withoutTies() {
        return unit instanceof Groups groups ? of(new Rows(groups.offset()), 1, type, fromLast) : this;
    }

    int direction() {
        if (unit instanceof RangeBound range) {
            return range.direction();
        }
        return unit instanceof Rows rows ? rows.offset() : ((Groups) unit).offset();
    }

    /** A constant bound that reaches at least as far as this does at an offset. */
    private FrameBound at(double offset) {
        if (unit instanceof RangeBound range) {
            if (offset > (range.followsCalendar() ? Integer.MAX_VALUE : Double.MAX_VALUE)) {
                return UNBOUNDED;
            }
            BigDecimal distance = range.distance().multiply(new BigDecimal(offset));
            return new RangeBound(
                    range.type(),
                    range.descending(),
                    divisor == 1 ? distance : distance.divide(BigDecimal.valueOf(divisor), 0, RoundingMode.UP),
                    range.months() * (long) offset,
                    range.days() * (long) offset);
        }
        int steps = direction() * (int) Math.max(-Integer.MAX_VALUE, offset);
        return unit instanceof Rows ? new Rows(steps) : new Groups(steps);
    }

    public int operand(int operands) {
        return operands - 1 - fromLast;
    }

    @Override
    public Lookahead lookahead() {
        return foremost.lookahead();
    }

    @Override
    public int firstOpenRow(Tile tile, @Nullable Lane key) {
        return foremost.firstOpenRow(tile, key);
    }

    @Override
    public int earliest(Tile tile, @Nullable Lane key, int row) {
        return backmost.earliest(tile, key, row);
    }

    @Override
    public String describe(int direction) {
        FrameBound farthest = direction < 0 ? backmost : foremost;
        return farthest instanceof Unbounded ? "up to the greatest offset" : farthest.describe(direction);
    }

    @Override
    public void locate(Tile tile, boolean isEnd, Lane[] operands, int[] into, Scratch scratch) {
        Lane offsets = operands[operand(operands.length)];
        int[] starts = tile.partitionStarts();
        if (unit instanceof RangeBound range) {
            Lane key = operands[operands.length - 1];
            RangeSearch search = new RangeSearch(this, range, isEnd, key, offsets, tile.rows(), scratch);
            RangeBound.locate(starts, tile.partitions(), isEnd, key, search, into);
            return;
        }
        int[] groupStarts = unit instanceof Groups ? scratch.ints(tile.rows() + 1L) : null;
        for (int p = 0; p < tile.partitions(); p++) {
            if (groupStarts == null) {
                countRows(offsets.values(), isEnd ? 1 : 0, starts[p], starts[p + 1], into);
            } else {
                countGroups(offsets.values(), isEnd ? 1 : 0, tile.marks(), starts[p], starts[p + 1], groupStarts, into);
            }
        }
    }

    private void countRows(long[] offsets, int past, int from, int to, int[] into) {
        long direction = direction();
        for (int i = from; i < to; i++) {
            into[i] =
                    (int) Math.max(from, Math.min(to, i + direction * Math.min(offsets[i], Integer.MAX_VALUE) + past));
        }
    }

    private void countGroups(long[] offsets, int past, byte[] marks, int from, int to, int[] groupStarts, int[] into) {
        int groups = Groups.number(marks, from, to, groupStarts, into);
        long direction = direction();
        for (int i = from; i < to; i++) {
            long group = into[i] + direction * Math.min(offsets[i], Integer.MAX_VALUE) + past;
            into[i] = groupStarts[(int) Math.max(0, Math.min(groups, group))];
        }
    }
}
