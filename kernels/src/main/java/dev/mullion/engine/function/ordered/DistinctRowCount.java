package dev.mullion.engine.function.ordered;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Scalars;
import java.util.List;

/** {@code count(DISTINCT ...)} of several columns, or on frames that jump. It skips the rows that have a null. */
public record DistinctRowCount(FrameRule frame, RowSequence sequence, long minCount) implements Kernel {
    public static BoundExpr bind(CallSite call) {
        BoundExpr mask = Constants.of(true);
        for (int index = 0; index < call.argumentCount(); index++) {
            mask = Scalars.apply("case", Scalars.apply("is_null", call.identity(index)), Constants.of(null), mask);
        }
        return call.onSequence(
                sequence -> new DistinctRowCount(call.frame(), sequence, call.minCount()),
                ValueType.INT64,
                call.aggregated(mask),
                List.of(),
                true);
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        sequence.walkValues(tile.frames(frame, operands), tile, operands, new FrameWalk.Visitor() {
            private long count;

            @Override
            public void change(int row, boolean enters) {
                count += enters ? 1 : -1;
            }

            @Override
            public void arrive(int row) {
                out.values()[row] = count;
                out.valid()[row] = (byte) (count >= minCount ? 1 : 0);
            }
        });
    }

    @Override
    public Requirement requirement() {
        return sequence.requirement(frame);
    }

    @Override
    public String algorithm() {
        return "sliding counts";
    }

    @Override
    public int scratchPerRow() {
        return RowSequence.SCRATCH_PER_ROW;
    }

    @Override
    public boolean mayGiveNull() {
        return minCount > 0;
    }
}
