package dev.mullion.engine.frame;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.model.tree.FrameSpec.Exclusion;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A frame whose offsets are checked and in the units of its window's rows and sort key. A call that reads it
 * has as its last operands the offsets of each {@link PerRowBound}, and then the sort key if the frame {@link #readsKey}.
 *
 * @param widened whether a frame that has rows grows to the peers of its first and last
 */
public record FrameRule(FrameBound start, FrameBound end, boolean widened, Exclusion exclusion) {
    public static final FrameRule PARTITION = between(FrameBound.UNBOUNDED, FrameBound.UNBOUNDED);

    public static FrameRule between(FrameBound start, FrameBound end) {
        return new FrameRule(start, end, false, Exclusion.NO_OTHERS);
    }

    public static FrameRule rows(int first, int last) {
        return between(new FrameBound.Rows(first), new FrameBound.Rows(last));
    }

    public boolean readsKey() {
        return FrameBound.unitOf(start) instanceof RangeBound || FrameBound.unitOf(end) instanceof RangeBound;
    }

    /** Whether rows bring their own offsets, so that one frame says nothing of the next. */
    public boolean jumps() {
        return start instanceof PerRowBound || end instanceof PerRowBound;
    }

    /** The bounds whose offsets are among a call's operands. */
    public List<PerRowBound> perRowBounds() {
        return Stream.of(start, end)
                .filter(PerRowBound.class::isInstance)
                .map(PerRowBound.class::cast)
                .toList();
    }

    /** The frame with each of those replaced. */
    public FrameRule withPerRowBounds(UnaryOperator<PerRowBound> change) {
        return new FrameRule(
                start instanceof PerRowBound bound ? change.apply(bound) : start,
                end instanceof PerRowBound bound ? change.apply(bound) : end,
                widened,
                exclusion);
    }

    /** The sort key among a call's operands, where it comes last if this frame reads it. */
    @Nullable
    Lane key(Lane[] operands) {
        return readsKey() ? operands[operands.length - 1] : null;
    }

    public boolean readsPeers() {
        return widened
                || FrameBound.unitOf(start) instanceof FrameBound.Groups
                || FrameBound.unitOf(end) instanceof FrameBound.Groups
                || excludesPeers();
    }

    boolean excludesPeers() {
        return exclusion == Exclusion.GROUP || exclusion == Exclusion.TIES;
    }

    public boolean startsUnbounded() {
        return start instanceof FrameBound.Unbounded;
    }

    public boolean isWholePartition() {
        return startsUnbounded() && end instanceof FrameBound.Unbounded && exclusion == Exclusion.NO_OTHERS;
    }

    /** Whether the frame is all rows up to the current one. */
    public boolean isRunning() {
        return countsRows() && startsUnbounded() && end.equals(FrameBound.CURRENT_ROW);
    }

    /** Whether the frame is the current row and a fixed number before it. */
    public boolean isTrailing() {
        return countsRows()
                && start instanceof FrameBound.Rows first
                && first.offset() <= 0
                && end.equals(FrameBound.CURRENT_ROW);
    }

    /** Whether the frame is one range, which follows from the row's number alone. */
    public boolean countsRows() {
        return !readsKey() && !readsPeers() && !jumps() && exclusion == Exclusion.NO_OTHERS;
    }

    /** If this {@link #countsRows}: the distance from a row to its frame's first, beyond any tile if unbounded. */
    public long firstOffset() {
        return start instanceof FrameBound.Rows rows ? rows.offset() : Integer.MIN_VALUE;
    }

    public long lastOffset() {
        return end instanceof FrameBound.Rows rows ? rows.offset() : Integer.MAX_VALUE;
    }

    /** The same frame, where no row has a peer. Its pieces stay the same, so that floats combine in the same order. */
    public FrameRule withoutTies() {
        return new FrameRule(withoutTies(start), withoutTies(end), false, exclusion)
                .withPerRowBounds(PerRowBound::withoutTies);
    }

    private static FrameBound withoutTies(FrameBound edge) {
        return edge instanceof FrameBound.Groups groups ? new FrameBound.Rows(groups.offset()) : edge;
    }
}
