package dev.mullion.engine.function.position;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.frame.FrameBound;
import dev.mullion.engine.frame.FrameRanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.ValidRows;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.function.aggregate.AggregateKernel;
import dev.mullion.engine.function.ordered.OrderedPick;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The value on a frame's nth row, counted from either end.
 *
 * @param skipped how many rows come before the wanted one, or {@link #PER_ROW}
 */
public record NthValue(FrameRule frame, int skipped, boolean fromLast, boolean skipsNulls, boolean wide)
        implements Kernel {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of(
                            "first_value",
                            "x",
                            "that of x",
                            "The value on the frame's first row.",
                            call -> bind(call, false))
                    .alias("first"),
            WindowFunction.of(
                            "last_value",
                            "x",
                            "that of x",
                            "The value on the frame's last row.",
                            call -> bind(call, true))
                    .alias("last"),
            WindowFunction.of(
                    "nth_value",
                    "x, n",
                    "that of x",
                    "The value on the frame's row n, counted from 1.",
                    call -> bind(call, false)),
            WindowFunction.of(
                    "any_value", "x", "that of x", "The frame's first value that is not null.", NthValue::any),
            WindowFunction.of(
                    "fill_forward",
                    "x, limit = none",
                    "that of x",
                    "x, or if it is null the latest value, at most so many rows back.",
                    call -> fill(call, true)),
            WindowFunction.of(
                    "fill_backward",
                    "x, limit = none",
                    "that of x",
                    "x, or if it is null the next value, at most so many rows ahead.",
                    call -> fill(call, false)));

    /** The second operand has each row's n. One that is null or below 1 gives null. */
    private static final int PER_ROW = -1;

    private static BoundExpr any(CallSite call) {
        call.ignoreDistinct();
        if (call.hasOrder()) {
            BoundExpr mask = call.aggregated(Picks.movable(call.stored(0)));
            return OrderedPick.bind(
                    call, call.stored(0), mask, call.order(), OrderedPick.Origin.FIRST, Constants.of(1L));
        }
        return Picks.bind(
                call.stored(0),
                moved -> call.onFrames(
                        new NthValue(call.frame(), 0, false, true, moved.kind() == Kind.DECIMAL), moved.type(), moved));
    }

    private static BoundExpr fill(CallSite call, boolean forward) {
        int limit = Shift.saturate(call.integer(1, "limit", Long.MAX_VALUE, 0));
        FrameBound far =
                limit == Integer.MAX_VALUE ? FrameBound.UNBOUNDED : new FrameBound.Rows(forward ? -limit : limit);
        FrameRule frame = forward
                ? FrameRule.between(far, FrameBound.CURRENT_ROW)
                : FrameRule.between(FrameBound.CURRENT_ROW, far);
        return Picks.bind(
                call.stored(0),
                moved -> call.evaluate(
                        new NthValue(frame, 0, forward, true, moved.kind() == Kind.DECIMAL), moved.type(), moved));
    }

    /** {@code lag} and {@code lead} with {@code IGNORE NULLS}, whose offset, never 0, counts only rows with a value. */
    static NthValue overNulls(int offset, boolean wide) {
        FrameRule frame = offset < 0
                ? FrameRule.between(FrameBound.UNBOUNDED, new FrameBound.Rows(-1))
                : FrameRule.between(new FrameBound.Rows(1), FrameBound.UNBOUNDED);
        return new NthValue(frame, Math.abs(offset) - 1, offset < 0, true, wide);
    }

    private static BoundExpr bind(CallSite call, boolean fromLast) {
        int skipped = call.isPerRow(1) ? PER_ROW : Shift.saturate(call.integer(1, "n", 1, 1) - 1);
        // Under their short names, these are aggregates.
        boolean isAggregate = call.name().equals("first") || call.name().equals("last");
        if (isAggregate && !fromLast) {
            call.ignoreDistinct();
        }
        if (call.hasOrder() || (isAggregate && call.hasFilter())) {
            BoundExpr mask = OrderedPick.mask(call.stored(0), call.ignoresNulls());
            return OrderedPick.bind(
                    call,
                    call.stored(0),
                    isAggregate ? call.filtered(mask) : mask,
                    call.order(),
                    fromLast ? OrderedPick.Origin.LAST : OrderedPick.Origin.FIRST,
                    skipped == PER_ROW ? call.integers(1, "n") : Constants.of(skipped + 1L));
        }
        // The partition's first row is in the frame whatever the peers are, so nobody need find them.
        boolean picksFirstRow = !fromLast
                && skipped == 0
                && !call.ignoresNulls()
                && call.frame().equals(FrameRule.between(FrameBound.UNBOUNDED, FrameBound.PEERS));
        FrameRule frame = picksFirstRow ? call.frame().withoutTies() : call.frame();
        return Picks.bind(call.stored(0), moved -> {
            Kernel kernel = new NthValue(frame, skipped, fromLast, call.ignoresNulls(), moved.kind() == Kind.DECIMAL);
            return skipped == PER_ROW
                    ? call.evaluateOnFrames(kernel, moved.type(), moved, call.integers(1, "n"))
                    : call.evaluateOnFrames(kernel, moved.type(), moved);
        });
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        List<FrameRanges> pieces = tile.frames(frame, operands).pieces();
        ValidRows valid = skipsNulls ? ValidRows.of(operands[0], tile) : null;
        int[] picks = tile.scratch().ints(tile.rows());
        if (pieces.size() == 1 && skipped != PER_ROW) {
            FrameRanges frames = pieces.get(0);
            for (int i = tile.from(), to = tile.to(); i < to; i++) {
                picks[i] = pick(frames.starts()[i], frames.ends()[i], skipped, valid);
            }
        } else {
            pickInPieces(pieces, tile, operands, valid, picks);
        }
        Picks.copy(picks, tile, operands[0], wide, out);
    }

    private void pickInPieces(
            List<FrameRanges> pieces, Tile tile, Lane[] operands, @Nullable ValidRows valid, int[] picks) {
        for (int i = tile.from(), to = tile.to(); i < to; i++) {
            int skip = skipped == PER_ROW
                    ? Shift.saturate(
                            Math.max(0, operands[1].values()[i] & -operands[1].valid()[i]) - 1)
                    : skipped;
            picks[i] = Picks.NONE;
            for (int k = 0; k < pieces.size() && skip >= 0; k++) {
                FrameRanges piece = pieces.get(fromLast ? pieces.size() - 1 - k : k);
                int start = piece.starts()[i];
                int end = piece.ends()[i];
                picks[i] = pick(start, end, skip, valid);
                skip -= valid == null ? end - start : valid.before()[end] - valid.before()[start];
            }
        }
    }

    /** The row in a range that comes after so many, if it has more. */
    private int pick(int from, int to, int skip, @Nullable ValidRows valid) {
        int start = valid == null ? from : valid.before()[from];
        int end = valid == null ? to : valid.before()[to];
        if (skip >= end - start) {
            return Picks.NONE;
        }
        int index = fromLast ? end - 1 - skip : start + skip;
        return valid == null ? index : valid.rows()[index];
    }

    @Override
    public Requirement requirement() {
        if (skipped == PER_ROW) {
            return Requirement.of(frame);
        }
        Requirement onFrame = Requirement.of(frame, (Requirement.Sample) this::chooseCandidates);
        boolean endsAtValue = skipsNulls && !fromLast && frame.countsRows() && !frame.startsUnbounded();
        return endsAtValue && skipped < Integer.MAX_VALUE ? onFrame.orValuesAhead(skipped + 1) : onFrame;
    }

    /** Of the rows that are in every later frame, only the first or last few can be picked. */
    private void chooseCandidates(Tile tile, Lane[] operands, int end, boolean[] chosen) {
        for (int k = 0, found = 0; k < end && found <= skipped; k++) {
            int row = fromLast ? end - 1 - k : k;
            if (!skipsNulls || operands[0].valid()[row] != 0) {
                chosen[row] = true;
                found++;
            }
        }
    }

    @Override
    public Optional<Kernel> unordered(WindowKeys.Sort sort) {
        boolean picksAnEnd =
                skipped == 0 && (frame.isWholePartition() || (frame.isRunning() && !fromLast && !skipsNulls));
        return picksAnEnd
                ? Optional.of(
                        new AggregateKernel(new FirstByKey(sort, fromLast, skipsNulls, wide), FrameRule.PARTITION, 0))
                : Optional.empty();
    }

    @Override
    public String algorithm() {
        return "frame bounds";
    }
}
