package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.ValueType;
import java.util.List;

/**
 * A float64 sum that cannot overflow on the way. A state is a count, the total, and the total of the values scaled
 * down, which answers when the first has overflowed.
 */
record ScaledSum(boolean mean) implements Fold {
    static final List<WindowFunction> FUNCTIONS = List.of(
            of("scaled_sum", false, "The total as a float64, infinite only if the true total is."),
            of("scaled_avg", true, "The mean, right even where the total would overflow."));

    /** A power of two, so that scaling is exact, and small enough for the total of any number of rows. */
    private static final double SCALE = 0x1p-32;

    private static WindowFunction of(String name, boolean mean, String summary) {
        return WindowFunction.of(
                name,
                "x",
                "float64",
                summary,
                call -> call.aggregate(new ScaledSum(mean), ValueType.FLOAT64, call.float64(0)));
    }

    @Override
    public int width() {
        return 3;
    }

    @Override
    public void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base) {
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        long n = states[3 * seed];
        double total = Lane.toDouble(states[3 * seed + 1]);
        double scaled = Lane.toDouble(states[3 * seed + 2]);
        for (int k = 0, row = first; k < count; k++, row += step) {
            double value = Lane.toDouble(values[row] & -valid[row]);
            n += valid[row];
            total += value;
            scaled += value * SCALE;
            states[3 * (base + row)] = n;
            states[3 * (base + row) + 1] = Lane.toBits(total);
            states[3 * (base + row) + 2] = Lane.toBits(scaled);
        }
    }

    @Override
    public void combine(long[] states, int[] earlier, int[] later, int count, int base) {
        for (int i = 0; i < count; i++) {
            int a = 3 * earlier[i];
            int b = 3 * later[i];
            int target = 3 * (base + i);
            states[target] = states[a] + states[b];
            states[target + 1] = Lane.toBits(Lane.toDouble(states[a + 1]) + Lane.toDouble(states[b + 1]));
            states[target + 2] = Lane.toBits(Lane.toDouble(states[a + 2]) + Lane.toDouble(states[b + 2]));
        }
    }

    @Override
    public void finish(long[] states, int[] at, int count, Lane out) {
        long[] values = out.values();
        byte[] valid = out.valid();
        for (int i = 0; i < count; i++) {
            int n = (int) states[3 * at[i]];
            double total = Lane.toDouble(states[3 * at[i] + 1]);
            values[i] = Double.doubleToLongBits(mean ? total / n : total);
            valid[i] = (byte) (-n >>> 31);
            if (!Double.isFinite(total)) {
                values[i] = Lane.toBits(Lane.toDouble(states[3 * at[i] + 2]) / (mean ? n : 1) / SCALE);
            }
        }
    }
}
