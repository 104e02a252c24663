package dev.mullion.model;

import dev.mullion.model.tree.Bound;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.FrameSpec.Unit;
import dev.mullion.model.tree.Interval;
import dev.mullion.model.tree.Node;
import java.io.Serializable;
import java.time.Duration;
import java.time.Period;

/**
 * The rows around the current one that an aggregate sees. Offsets are signed: negative ones precede the row and zero is
 * the row itself, or its peers in a range or groups frame. Both ends are included.
 */
public interface Frame extends Serializable {
    /** The offset that reaches the partition's first row. */
    long UNBOUNDED_PRECEDING = Long.MIN_VALUE;

    /** The offset that reaches the partition's last row. */
    long UNBOUNDED_FOLLOWING = Long.MAX_VALUE;

    /** Offsets count rows: {@code rows(-6, 0)} is a row and the six before it. */
    static Frame rows(long start, long end) {
        return FrameSpec.of(Unit.ROWS, start, end);
    }

    /** Offsets count groups of rows with equal sort keys. */
    static Frame groups(long start, long end) {
        return FrameSpec.of(Unit.GROUPS, start, end);
    }

    /** Offsets are distances on a numeric sort key. */
    static Frame range(long start, long end) {
        return FrameSpec.of(Unit.RANGE, start, end);
    }

    /** Offsets are distances on a numeric sort key; an infinite one is unbounded. */
    static Frame range(double start, double end) {
        return new FrameSpec(Unit.RANGE, Bound.of(start), Bound.of(end));
    }

    /** Offsets are fixed lengths of time on a temporal sort key. */
    static Frame range(Duration start, Duration end) {
        return new FrameSpec(Unit.RANGE, Bound.of(Interval.of(start)), Bound.of(Interval.of(end)));
    }

    /**
     * Months and years follow the calendar of the sort key's time zone. Days are 24 hours: see {@link #calendarRange}.
     */
    static Frame range(Period start, Period end) {
        return new FrameSpec(Unit.RANGE, Bound.of(Interval.of(start)), Bound.of(Interval.of(end)));
    }

    /**
     * Offsets follow the calendar of the sort key's time zone, days too: they keep the time of day across a clock
     * change, like SQL's {@code INTERVAL 1 CALENDAR DAY}.
     */
    static Frame calendarRange(Period start, Period end) {
        return new FrameSpec(Unit.RANGE, Bound.of(Interval.ofCalendar(start)), Bound.of(Interval.ofCalendar(end)));
    }

    /** This frame, starting at the partition's first row. */
    Frame fromFirstRow();

    /** This frame, ending at the partition's last row. */
    Frame toLastRow();

    /**
     * This frame, starting as far before each row as an expression says on that row:
     * {@code rows(0, 0).fromPreceding(col("n"))} is {@code ROWS n PRECEDING}. A range on a temporal key takes durations. A
     * row whose offset is null or negative is a {@link DataException}.
     */
    default Frame fromPreceding(Expr offset) {
        return ((FrameSpec) this).from(new Bound(Bound.Kind.PRECEDING, Node.of(offset)));
    }

    /** This frame, starting so far after each row: see {@link #fromPreceding}. */
    default Frame fromFollowing(Expr offset) {
        return ((FrameSpec) this).from(new Bound(Bound.Kind.FOLLOWING, Node.of(offset)));
    }

    /** This frame, ending so far before each row: see {@link #fromPreceding}. */
    default Frame toPreceding(Expr offset) {
        return ((FrameSpec) this).to(new Bound(Bound.Kind.PRECEDING, Node.of(offset)));
    }

    /** This frame, ending so far after each row: see {@link #fromPreceding}. */
    default Frame toFollowing(Expr offset) {
        return ((FrameSpec) this).to(new Bound(Bound.Kind.FOLLOWING, Node.of(offset)));
    }

    /** Leaves out the current row, but not its peers. */
    Frame excludeCurrentRow();

    /** Leaves out the current row and its peers. */
    Frame excludeGroup();

    /** Leaves out the current row's peers, but not the row. */
    Frame excludeTies();
}
