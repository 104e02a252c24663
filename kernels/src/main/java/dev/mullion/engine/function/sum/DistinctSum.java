package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.ordered.FrameWalk;
import dev.mullion.engine.function.ordered.RowSequence;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.number.Int128;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/**
 * {@code sum} and {@code avg} with {@code DISTINCT}: an exact total, changed as values enter and leave.
 */
record DistinctSum(FrameRule frame, RowSequence sequence, SumResult form, long minCount) implements Kernel {
    static BoundExpr bind(CallSite call, BoundExpr value, SumResult form, ValueType type) {
        return call.onSequence(
                sequence -> new DistinctSum(call.frame(), sequence, form, call.minCount()),
                type,
                call.aggregated(value),
                List.of(),
                true,
                value);
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        sequence.walkValues(tile.frames(frame, operands), tile, operands, new Total(operands[0], out));
    }

    private final class Total implements FrameWalk.Visitor {
        private final Lane lane;
        private final Lane out;
        private final ExactSum floats = ExactSum.zero();
        private BigInteger others = BigInteger.ZERO;
        private long count;

        /** A row whose result this total still is. */
        private int same = Picks.NONE;

        Total(Lane lane, Lane out) {
            this.lane = lane;
            this.out = out;
        }

        @Override
        public void change(int row, boolean enters) {
            same = Picks.NONE;
            count += enters ? 1 : -1;
            if (form.kind() == Kind.FLOAT) {
                floats.add(Lane.toDouble(lane.values()[row]), enters ? 1 : -1);
            } else {
                others = enters ? others.add(integer(lane, row)) : others.subtract(integer(lane, row));
            }
        }

        @Override
        public void arrive(int row) {
            if (same != Picks.NONE) {
                out.copy(row, 1, out, same, form.kind() == Kind.DECIMAL);
                Optional.ofNullable(out.fault(same)).ifPresent(fault -> out.fail(row, fault));
            } else if (count == 0 || count < minCount) {
                out.valid()[row] = 0;
            } else if (form.kind() == Kind.FLOAT) {
                out.setDouble(row, true, floats.dividedBy(form.result() == Sum.Result.MEAN ? count : 1));
            } else {
                out.valid()[row] = 1;
                form.write(others, count, out, row);
            }
            same = row;
        }
    }

    private BigInteger integer(Lane lane, int row) {
        long low = lane.values()[row];
        long high = form.kind() == Kind.DECIMAL ? lane.high()[row] : form.kind() == Kind.UNSIGNED ? 0 : low >> 63;
        return Int128.toBigDecimal(high, low, 0).unscaledValue();
    }

    @Override
    public Requirement requirement() {
        return sequence.requirement(frame);
    }

    @Override
    public int scratchPerRow() {
        return RowSequence.SCRATCH_PER_ROW;
    }

    @Override
    public String algorithm() {
        return "exact total of first appearances";
    }
}
