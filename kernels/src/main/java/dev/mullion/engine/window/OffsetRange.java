package dev.mullion.engine.window;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.frame.PerRowBound;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.function.aggregate.Extreme;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.cast.Casts;

/**
 * The two totals that tell how far the offsets of a {@link PerRowBound} go in a partition. A summary pass finds them, so
 * that the partition can be cut into parts as if the offsets were constant.
 */
record OffsetRange(BoundExpr least, BoundExpr greatest) {
    static OffsetRange of(BoundExpr call, PerRowBound bound) {
        BoundExpr offsets = call.operands().get(bound.operand(call.operands().size()));
        BoundExpr narrow = offsets.kind() == Kind.DECIMAL ? Casts.toFloat64(offsets) : offsets;
        WindowOperation.Evaluate evaluate = (WindowOperation.Evaluate) call.operation();
        return new OffsetRange(
                Extreme.ofPartition(narrow, false, evaluate.window()),
                Extreme.ofPartition(narrow, true, evaluate.window()));
    }

    /** The bound with its reach, if the totals have been found. */
    PerRowBound narrow(PerRowBound bound, Totals totals) {
        return totals.has(least) ? bound.within(valueOf(least, totals), valueOf(greatest, totals)) : bound;
    }

    private static double valueOf(BoundExpr total, Totals totals) {
        Lane lane = totals.of(total);
        long value = lane.values()[0] & -lane.valid()[0];
        return total.kind() == Kind.FLOAT ? Lane.toDouble(value) : (double) value;
    }
}
