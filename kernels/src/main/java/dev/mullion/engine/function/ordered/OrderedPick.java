package dev.mullion.engine.function.ordered;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Frames;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.ValidRows;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.CommonType;
import java.util.List;

/**
 * The value on one row of a frame that is sorted in the call's own order. The second operand says how far that row is
 * from the origin; if it is null, so is the result.
 *
 * @param reach the most that this distance can be
 */
public record OrderedPick(FrameRule frame, RowSequence sequence, Origin origin, long reach, boolean wide)
        implements Kernel {
    /** Where the counting of rows starts. The first and the last row are at a distance of 1. */
    public enum Origin {
        FIRST,
        LAST,
        /** The row of the frame that has the current row's {@code row_number}. */
        ROW_NUMBER,
        /** The current row, which need not be among those that are counted. The distance is not 0. */
        CURRENT_ROW
    }

    /** The mask is null on the rows that are not counted. */
    public static BoundExpr bind(
            CallSite call,
            BoundExpr value,
            BoundExpr mask,
            List<WindowKeys.Sort> order,
            Origin origin,
            BoundExpr distance) {
        long reach = Constants.valueOf(distance) instanceof Long constant ? constant : Long.MAX_VALUE;
        return Picks.bind(
                value,
                moved -> call.onSequence(
                        sequence ->
                                new OrderedPick(call.frame(), sequence, origin, reach, moved.kind() == Kind.DECIMAL),
                        moved.type(),
                        mask,
                        order,
                        false,
                        moved,
                        distance));
    }

    public static BoundExpr mask(BoundExpr value, boolean skipsNulls) {
        return skipsNulls ? Picks.movable(value) : Constants.of(true);
    }

    /** {@code lag} or {@code lead}. */
    public static BoundExpr shift(CallSite call, boolean ahead) {
        BoundExpr offset = call.isPerRow(1)
                ? call.integers(1, "offset")
                : Constants.of(call.integer(1, "offset", 1, Long.MIN_VALUE));
        BoundExpr distance = ahead
                ? offset
                : Scalars.apply(
                        "-",
                        Constants.of(0L),
                        Scalars.apply(
                                "case",
                                Scalars.apply("=", offset, Constants.of(Long.MIN_VALUE)),
                                Constants.of(-Long.MAX_VALUE),
                                offset));
        if (call.argumentCount() < 3 || call.argument(2).kind() == Kind.NULL) {
            return Picks.bind(call.stored(0), moved -> shifted(call, moved, distance));
        }
        BoundExpr value = call.argument(0);
        BoundExpr outside = Casts.to(call.argument(2), CommonType.of(List.of(value, call.argument(2))));
        BoundExpr isInside =
                Scalars.apply("or", Scalars.apply("is_null", offset), shifted(call, Constants.of(true), distance));
        return Scalars.apply("case", isInside, Picks.bind(value, moved -> shifted(call, moved, distance)), outside);
    }

    /** A distance of 0 skips no nulls. */
    private static BoundExpr shifted(CallSite call, BoundExpr moved, BoundExpr distance) {
        BoundExpr plain = bind(call, moved, Constants.of(true), call.order(), Origin.ROW_NUMBER, distance);
        if (!call.ignoresNulls()) {
            return plain;
        }
        BoundExpr skipping = bind(call, moved, mask(call.stored(0), true), call.order(), Origin.CURRENT_ROW, distance);
        if (!call.isPerRow(1)) {
            return call.integer(1, "offset", 1, Long.MIN_VALUE) == 0 ? plain : skipping;
        }
        return Scalars.apply("case", Scalars.apply("=", distance, Constants.of(0L)), plain, skipping);
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        Frames frames = tile.frames(frame, operands);
        SortedRows sorted = sequence.order().sort(tile, operands);
        int[] places = WaveletSearch.withinPartitions(sorted.places(), tile);
        ValidRows kept = ValidRows.of(operands[sequence.mask()], tile);
        int[] origins = tile.scratch().ints(tile.rows());
        if (origin == Origin.ROW_NUMBER || origin == Origin.CURRENT_ROW) {
            locateRows(places, operands[1].values(), kept, frames, tile, origins);
        }
        WaveletSearch search = new WaveletSearch(places, kept, frames, tile);
        int[] sizes = search.sizes();
        int[] indices = tile.scratch().ints(tile.rows());
        for (int i = tile.from(), to = tile.to(); i < to; i++) {
            long distance = Math.max(
                    Integer.MIN_VALUE,
                    Math.min(Integer.MAX_VALUE + 1L, operands[1].values()[i]));
            long index = switch (origin) {
                case FIRST -> distance - 1;
                case LAST -> sizes[i] - distance;
                case ROW_NUMBER, CURRENT_ROW -> origins[i] + distance;
            };
            indices[i] = index >= 0 && index < sizes[i] && operands[1].valid()[i] != 0 ? (int) index : Picks.NONE;
        }
        int[] picks = search.select(indices);
        for (int p = 0; p < tile.partitions(); p++) {
            for (int i = tile.from(p), to = tile.to(p), start = tile.partitionStarts()[p]; i < to; i++) {
                picks[i] = indices[i] == Picks.NONE ? Picks.NONE : sorted.rows()[start + picks[i]];
            }
        }
        Picks.copy(picks, tile, operands[0], wide, out);
    }

    /** Finds the index in each frame from which the distance is counted. */
    private void locateRows(int[] places, long[] distances, ValidRows kept, Frames frames, Tile tile, int[] origins) {
        Scratch.Mark mark = tile.scratch().mark();
        for (int i = tile.from(); i < tile.to(); i++) {
            origins[i] = places[i] + (origin == Origin.CURRENT_ROW && distances[i] > 0 ? 1 : 0);
        }
        int[] before = new WaveletSearch(places, kept, frames, tile).countBelow(origins);
        for (int i = tile.from(); i < tile.to(); i++) {
            origins[i] = before[i] - (origins[i] - places[i]);
        }
        tile.scratch().release(mark);
    }

    @Override
    public Requirement requirement() {
        return (origin == Origin.FIRST || origin == Origin.LAST) && reach < Integer.MAX_VALUE
                ? Requirement.of(frame, (Requirement.Sample) this::chooseCandidates)
                : Requirement.of(frame);
    }

    /** Of the rows that are in every later frame, only the first or last few in the order can be picked. */
    private void chooseCandidates(Tile tile, Lane[] operands, int end, boolean[] chosen) {
        int[] rows = sequence.order().sort(tile, operands).rows();
        for (int k = 0, found = 0; k < tile.rows() && found < reach; k++) {
            int row = rows[origin == Origin.LAST ? tile.rows() - 1 - k : k];
            if (row < end && operands[sequence.mask()].valid()[row] != 0) {
                chosen[row] = true;
                found++;
            }
        }
    }

    @Override
    public String algorithm() {
        return "selection in a wavelet matrix";
    }

    @Override
    public int scratchPerRow() {
        return RowSequence.SCRATCH_PER_ROW;
    }
}
