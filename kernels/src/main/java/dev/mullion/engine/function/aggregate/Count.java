package dev.mullion.engine.function.aggregate;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Picks;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.holistic.DistinctCount;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Scalars;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts the rows whose operand is not null. */
public record Count() implements Accumulator {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of(
                    "count",
                    "x = *, ...",
                    "int64",
                    "The values in the frame that are not null; count(*) counts rows. Several columns need DISTINCT.",
                    Count::bind),
            WindowFunction.of(
                            "count_if",
                            "condition",
                            "int64",
                            "The rows in the frame where the condition is true.",
                            Count::bindCondition)
                    .alias("countif"));

    private static BoundExpr bindCondition(CallSite call) {
        BoundExpr condition = call.argument(0);
        if (condition.kind() != Kind.BOOLEAN && condition.kind() != Kind.NULL) {
            throw call.wrongType(0, "true or false values");
        }
        return call.aggregate(new Count(), ValueType.INT64, Scalars.apply("nullif", condition, Constants.of(false)));
    }

    private static BoundExpr bind(CallSite call) {
        if (call.isDistinct()) {
            return DistinctCount.bind(call);
        }
        if (call.argumentCount() > 1) {
            throw call.refusal(
                    "was given " + call.argumentCount() + " arguments; write count(x), or count(DISTINCT x, y)");
        }
        BoundExpr counted = call.argumentCount() == 0 ? Constants.of(true) : Picks.movable(call.stored(0));
        return call.aggregate(new Count(), ValueType.INT64, counted);
    }

    @Override
    public boolean isExact() {
        return true;
    }

    @Override
    public int width() {
        return 1;
    }

    @Override
    public void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base) {
        byte[] valid = operands[0].valid();
        long values = states[seed];
        for (int k = 0, row = first; k < count; k++, row += step) {
            values += valid[row];
            states[base + row] = values;
        }
    }

    @Override
    public void fold(Lane[] operands, int from, int to, long[] states, int target, Scratch scratch) {
        states[target] += to - from - operands[0].clearNulls(from, to);
    }

    @Override
    public void combine(long[] states, int[] earlier, int[] later, int from, int to, int base) {
        for (int i = from; i < to; i++) {
            states[base + i] = states[earlier[i]] + states[later[i]];
        }
    }

    @Override
    public void finish(long[] states, int[] at, int from, int to, Lane out) {
        long[] values = out.values();
        for (int i = from; i < to; i++) {
            values[i] = states[at[i]];
        }
        Arrays.fill(out.valid(), from, to, (byte) 1);
    }

    @Override
    public void addEach(Lane[] operands, int[] targets, int rows, long[] states, long @Nullable [] after) {
        byte[] valid = operands[0].valid();
        for (int i = 0; i < rows; i++) {
            states[targets[i]] += valid[i];
            if (after != null) {
                after[i + 1] = states[targets[i]];
            }
        }
    }

    @Override
    public boolean mayGiveNull() {
        return false;
    }
}
