package dev.mullion.model.tree;

import dev.mullion.model.Frame;
import dev.mullion.model.RequestException;

/** A frame as the request wrote it. */
public record FrameSpec(Unit unit, Bound start, Bound end, Exclusion exclusion) implements Frame {
    /** What an offset measures. */
    public enum Unit {
        ROWS,
        RANGE,
        GROUPS,
        /** Rows, cut to the partition, and then, unless none are left, widened to the peers of the two edge rows. */
        ROWS_WITH_PEERS
    }

    /** What is left out between the bounds. */
    public enum Exclusion {
        NO_OTHERS,
        CURRENT_ROW,
        GROUP,
        TIES
    }

    public FrameSpec {
        if (start.kind() == Bound.Kind.UNBOUNDED_FOLLOWING) {
            throw new RequestException("a frame cannot start at UNBOUNDED FOLLOWING");
        }
        if (end.kind() == Bound.Kind.UNBOUNDED_PRECEDING) {
            throw new RequestException("a frame cannot end at UNBOUNDED PRECEDING");
        }
    }

    public FrameSpec(Unit unit, Bound start, Bound end) {
        this(unit, start, end, Exclusion.NO_OTHERS);
    }

    /** A frame between signed offsets. */
    public static FrameSpec of(Unit unit, long start, long end) {
        return new FrameSpec(unit, Bound.of(start), Bound.of(end));
    }

    public FrameSpec from(Bound bound) {
        return new FrameSpec(unit, bound, end, exclusion);
    }

    public FrameSpec to(Bound bound) {
        return new FrameSpec(unit, start, bound, exclusion);
    }

    @Override
    public FrameSpec fromFirstRow() {
        return from(Bound.UNBOUNDED_PRECEDING);
    }

    @Override
    public FrameSpec toLastRow() {
        return to(Bound.UNBOUNDED_FOLLOWING);
    }

    @Override
    public FrameSpec excludeCurrentRow() {
        return new FrameSpec(unit, start, end, Exclusion.CURRENT_ROW);
    }

    @Override
    public FrameSpec excludeGroup() {
        return new FrameSpec(unit, start, end, Exclusion.GROUP);
    }

    @Override
    public FrameSpec excludeTies() {
        return new FrameSpec(unit, start, end, Exclusion.TIES);
    }
}
