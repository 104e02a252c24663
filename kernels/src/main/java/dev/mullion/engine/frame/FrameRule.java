package dev.mullion.engine.frame;

import dev.mullion.engine.column.Kind;
import dev.mullion.model.tree.FrameSpec.Exclusion;
import java.util.stream.Stream;

/**
 * A frame whose offsets are checked and in the units of its window's rows and sort key.
 *
 * @param widened whether a frame that has rows grows to the peers of its first and last
 */
public record FrameRule(Edge start, Edge end, boolean widened, Exclusion exclusion) {
    public static final FrameRule PARTITION =
            new FrameRule(new Edge.Unbounded(), new Edge.Unbounded(), false, Exclusion.NO_OTHERS);

    public boolean readsKey() {
        return start instanceof RangeEdge || end instanceof RangeEdge;
    }

    /** Whether the frame is all rows up to the current one, or up to its last peer. */
    public boolean isRunning() {
        return isPlain() && start instanceof Edge.Unbounded && (end.equals(new Edge.Rows(0)) || end.equals(Edge.PEERS));
    }

    /** Whether the frame is the current row and a fixed number before it. */
    public boolean isTrailing() {
        return fixedWidth() > 0 && end.equals(new Edge.Rows(0));
    }

    /** The number of rows in every frame that no end of the partition cuts; 0 if it varies. */
    public long fixedWidth() {
        return isPlain() && start instanceof Edge.Rows first && end instanceof Edge.Rows last
                ? Math.max(0, (long) last.offset() - first.offset() + 1)
                : 0;
    }

    /** False for calendar frames on timestamps: the last days of a month can all map to one, hour by hour, and clocks go back. */
    public boolean neverMovesBack() {
        return Stream.of(start, end)
                .noneMatch(edge -> edge instanceof RangeEdge range
                        && range.followsCalendar()
                        && range.type().kind() == Kind.TIMESTAMP);
    }

    /** What a function that looks at the rows of each frame must see. */
    public Reach reach() {
        if (isPlain() && start instanceof Edge.Rows first && end instanceof Edge.Rows last) {
            return Reach.rows(first.offset(), last.offset());
        }
        if (narrowsWithoutTies()) {
            return withoutTies().reach().unlessTied();
        }
        boolean peers = widened
                || start instanceof Edge.Groups
                || end instanceof Edge.Groups
                || exclusion == Exclusion.GROUP
                || exclusion == Exclusion.TIES;
        return peers ? Reach.PARTITION.and(Reach.PEERS) : Reach.PARTITION;
    }

    /** Whether this is a frame of fixed width but for its widening. */
    boolean narrowsWithoutTies() {
        return widened && withoutTies().fixedWidth() > 0;
    }

    /** The same frame, where no row has a peer. */
    FrameRule withoutTies() {
        return new FrameRule(start, end, false, exclusion);
    }

    private boolean isPlain() {
        return !widened && exclusion == Exclusion.NO_OTHERS;
    }
}
