package dev.mullion.engine.frame;

import dev.mullion.engine.column.Lane;
import dev.mullion.model.tree.FrameSpec.Exclusion;
import org.jspecify.annotations.Nullable;

/**
 * A frame whose offsets are checked and in the units of its window's rows and sort key.
 *
 * @param widened whether a frame that has rows grows to the peers of its first and last
 */
public record FrameRule(Edge start, Edge end, boolean widened, Exclusion exclusion) {
    public static final FrameRule PARTITION = between(Edge.UNBOUNDED, Edge.UNBOUNDED);

    public static FrameRule between(Edge start, Edge end) {
        return new FrameRule(start, end, false, Exclusion.NO_OTHERS);
    }

    public static FrameRule rows(int first, int last) {
        return between(new Edge.Rows(first), new Edge.Rows(last));
    }

    public boolean readsKey() {
        return start instanceof RangeEdge || end instanceof RangeEdge;
    }

    /** The sort key among a call's operands, where it comes last if this frame reads it. */
    @Nullable
    Lane key(Lane[] operands) {
        return readsKey() ? operands[operands.length - 1] : null;
    }

    public boolean readsPeers() {
        return widened || start instanceof Edge.Groups || end instanceof Edge.Groups || excludesPeers();
    }

    boolean excludesPeers() {
        return exclusion == Exclusion.GROUP || exclusion == Exclusion.TIES;
    }

    public boolean startsUnbounded() {
        return start instanceof Edge.Unbounded;
    }

    public boolean isWholePartition() {
        return startsUnbounded() && end instanceof Edge.Unbounded && exclusion == Exclusion.NO_OTHERS;
    }

    /** Whether the frame is all rows up to the current one. */
    public boolean isRunning() {
        return countsRows() && startsUnbounded() && end.equals(Edge.CURRENT_ROW);
    }

    /** Whether the frame is the current row and a fixed number before it. */
    public boolean isTrailing() {
        return countsRows() && start instanceof Edge.Rows first && first.offset() <= 0 && end.equals(Edge.CURRENT_ROW);
    }

    /** Whether the frame is one range, which follows from the row's number alone. */
    public boolean countsRows() {
        return !readsKey() && !readsPeers() && exclusion == Exclusion.NO_OTHERS;
    }

    /** If this {@link #countsRows}: the distance from a row to its frame's first, beyond any tile if unbounded. */
    public long firstOffset() {
        return start instanceof Edge.Rows rows ? rows.offset() : Integer.MIN_VALUE;
    }

    public long lastOffset() {
        return end instanceof Edge.Rows rows ? rows.offset() : Integer.MAX_VALUE;
    }

    /** The same frame, where no row has a peer. Its pieces stay the same, so that floats combine in the same order. */
    public FrameRule withoutTies() {
        return new FrameRule(withoutTies(start), withoutTies(end), false, exclusion);
    }

    private static Edge withoutTies(Edge edge) {
        return edge instanceof Edge.Groups groups ? new Edge.Rows(groups.offset()) : edge;
    }
}
