package dev.mullion.engine.scalar.cast;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.IntervalColumn;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.take.Expansion;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Nesting;
import dev.mullion.engine.scalar.Operation;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Arrow's intervals compare by their length in nanoseconds, with a month as 30 days and a day as 24 hours. */
public final class IntervalKeys {
    private static final String NAME = "interval_key";
    private static final ValueType NANOSECONDS = ValueType.decimal(38, 0);

    private IntervalKeys() {}

    /** The lengths of a column of intervals. Any other expression comes back as it is. */
    public static BoundExpr of(BoundExpr operand) {
        if (!(operand.type().arrow() instanceof ArrowType.Interval) || Constants.isConstant(operand)) {
            return operand;
        }
        return Nesting.columnwise(NAME, NANOSECONDS, List.of(operand), (in, batches, context) -> {
            Column stored = in.get(0);
            try (Column intervals =
                    stored.dictionary() == null ? stored.retain() : Expansion.ofDictionary(stored, context)) {
                return lengths(new IntervalColumn(intervals), context);
            }
        });
    }

    /** Whether {@link #of} made this of intervals. */
    public static boolean isKey(BoundExpr expr) {
        return expr.operation() instanceof Operation.Columnwise whole
                && whole.name().equals(NAME);
    }

    private static Column lengths(IntervalColumn source, Context context) {
        try (ColumnWriter writer = new ColumnWriter(NANOSECONDS, source.column().batches(), context)) {
            context.workers().forRanges(source.column().rows(), context.sizes().tile(), (from, to, scratch) -> {
                Lane lane = Lane.borrow(scratch, to - from);
                source.readLengths(from, to - from, lane);
                writer.write(from, to - from, lane, 0);
            });
            return writer.finish();
        }
    }
}
