package dev.mullion.engine.function;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.ValueType;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.Term;
import java.util.Arrays;
import java.util.List;

/** Counts the rows whose operand is not null. */
record Count() implements GroupingFold {
    static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of(
                    "count",
                    "x = *",
                    "int64",
                    "The values in the frame that are not null; count(*) counts rows.",
                    Count::bind),
            WindowFunction.of(
                            "count_if",
                            "condition",
                            "int64",
                            "The rows in the frame where the condition is true.",
                            Count::bindCondition)
                    .alias("countif"));

    private static Term bindCondition(CallSite call) {
        Term condition = call.argument(0);
        if (condition.kind() != Kind.BOOLEAN && condition.kind() != Kind.NULL) {
            throw call.wrongType(0, "true or false values");
        }
        return call.aggregate(new Count(), ValueType.INT64, Scalars.apply("nullif", condition, Constants.of(false)));
    }

    private static Term bind(CallSite call) {
        if (call.isDistinct()) {
            return DistinctCount.bind(call);
        }
        Term counted = call.argumentCount() == 0 ? Constants.of(true) : CallSite.movable(call.argument(0));
        return call.aggregate(new Count(), ValueType.INT64, counted);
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
    public void combine(long[] states, int[] earlier, int[] later, int count, int base) {
        for (int i = 0; i < count; i++) {
            states[base + i] = states[earlier[i]] + states[later[i]];
        }
    }

    @Override
    public void finish(long[] states, int[] at, int count, Lane out) {
        long[] values = out.values();
        for (int i = 0; i < count; i++) {
            values[i] = states[at[i]];
        }
        Arrays.fill(out.valid(), 0, count, (byte) 1);
    }

    @Override
    public void add(Lane operand, int[] groups, int count, long[] states) {
        byte[] valid = operand.valid();
        for (int i = 0; i < count; i++) {
            states[groups[i]] += valid[i];
        }
    }

    @Override
    public boolean mayGiveNull() {
        return false;
    }
}
