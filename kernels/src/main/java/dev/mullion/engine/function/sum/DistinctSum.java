package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.frame.FrameChanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.holistic.SortedValues;
import dev.mullion.engine.scalar.number.Int128;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * {@code sum} and {@code avg} with {@code DISTINCT}: an exact total, changed as the first of a value enters or the last
 * leaves.
 */
record DistinctSum(FrameRule frame, SumResult form, long minCount) implements Kernel {
    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        Lane lane = operands[0];
        SortedValues sorted = SortedValues.of(lane, form.kind(), tile);
        int[] ids = sorted.ids(tile);
        FrameChanges changes = FrameChanges.of(tile.frames(frame, operands), tile);
        int[] counts = tile.scratch().ints(sorted.count());
        Arrays.fill(counts, 0, sorted.count(), 0);
        ExactSum floats = ExactSum.zero();
        BigInteger others = BigInteger.ZERO;
        long distinct = 0;
        for (int i = tile.from(); i < tile.to(); i++) {
            boolean changed = i == tile.from();
            for (int at = changes.start(i); at < changes.end(i); at++) {
                int leaves = changes.rows()[at] >> 31;
                int row = changes.rows()[at] ^ leaves;
                if (ids[row] == SortedValues.NONE || (leaves == 0 ? counts[ids[row]]++ : --counts[ids[row]]) > 0) {
                    continue;
                }
                changed = true;
                distinct += leaves | 1;
                if (form.kind() == Kind.FLOAT) {
                    floats.add(Lane.toDouble(lane.values()[row]), leaves | 1);
                } else {
                    others = leaves == 0 ? others.add(integer(lane, row)) : others.subtract(integer(lane, row));
                }
            }
            if (!changed) {
                out.copy(i, 1, out, i - 1, form.kind() == Kind.DECIMAL);
                Optional.ofNullable(out.fault(i - 1)).ifPresent(failure(out, i));
            } else if (distinct == 0 || distinct < minCount) {
                out.valid()[i] = 0;
            } else if (form.kind() == Kind.FLOAT) {
                out.setDouble(i, true, floats.dividedBy(form.result() == Sum.Result.MEAN ? distinct : 1));
            } else {
                out.valid()[i] = 1;
                form.write(others, distinct, out, i);
            }
        }
    }

    private static Consumer<Lane.Fault> failure(Lane out, int row) {
        return fault -> out.fail(row, fault);
    }

    private BigInteger integer(Lane lane, int row) {
        long low = lane.values()[row];
        long high = form.kind() == Kind.DECIMAL ? lane.high()[row] : form.kind() == Kind.UNSIGNED ? 0 : low >> 63;
        return Int128.toBigDecimal(high, low, 0).unscaledValue();
    }

    @Override
    public Requirement requirement() {
        return Requirement.of(frame, SortedValues.firstOfEach(0, form.kind()));
    }

    @Override
    public String algorithm() {
        return "sliding counts and an exact total";
    }
}
