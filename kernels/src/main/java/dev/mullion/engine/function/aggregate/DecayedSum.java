package dev.mullion.engine.function.aggregate;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.WindowFunction;
import java.util.List;

/**
 * Exponential weights over a frame: its last value counts in full, and each earlier one {@code rate} times the next. A
 * state is a count, the weighted total, the total of the weights, and the rate to the power of the count.
 */
public record DecayedSum(double rate, boolean mean) implements Accumulator {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            of("decayed_sum", false, "The total of x * rate ^ age, where the frame's last value has age 0."),
            of("decayed_avg", true, "decayed_sum divided by the total of its weights."));

    private static final int WIDTH = 4;

    private static WindowFunction of(String name, boolean mean, String summary) {
        return WindowFunction.of(
                name,
                "x, rate",
                "float64",
                summary,
                call -> call.aggregate(new DecayedSum(call.real(1, "rate"), mean), ValueType.FLOAT64, call.float64(0)));
    }

    @Override
    public int width() {
        return WIDTH;
    }

    @Override
    public void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base) {
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        for (int k = 0, row = first, previous = WIDTH * seed; k < count; k++, row += step) {
            int state = WIDTH * (base + row);
            states[state] = valid[row];
            states[state + 1] = values[row];
            states[state + 2] = Lane.toBits(1);
            states[state + 3] = Lane.toBits(rate);
            combine(states, step > 0 ? previous : state, step > 0 ? state : previous, state);
            previous = state;
        }
    }

    @Override
    public void combine(long[] states, int[] earlier, int[] later, int from, int to, int base) {
        for (int i = from; i < to; i++) {
            combine(states, WIDTH * earlier[i], WIDTH * later[i], WIDTH * (base + i));
        }
    }

    private static void combine(long[] states, int a, int b, int target) {
        if (states[a] == 0 || states[b] == 0) {
            System.arraycopy(states, states[a] == 0 ? b : a, states, target, WIDTH);
            return;
        }
        double decay = Lane.toDouble(states[b + 3]);
        states[target] = states[a] + states[b];
        states[target + 1] = Lane.toBits(Lane.toDouble(states[a + 1]) * decay + Lane.toDouble(states[b + 1]));
        states[target + 2] = Lane.toBits(Lane.toDouble(states[a + 2]) * decay + Lane.toDouble(states[b + 2]));
        states[target + 3] = Lane.toBits(Lane.toDouble(states[a + 3]) * decay);
    }

    @Override
    public void finish(long[] states, int[] at, int from, int to, Lane out) {
        for (int i = from; i < to; i++) {
            int state = WIDTH * at[i];
            double total = Lane.toDouble(states[state + 1]);
            out.values()[i] = Double.doubleToLongBits(mean ? total / Lane.toDouble(states[state + 2]) : total);
            out.valid()[i] = (byte) (-states[state] >>> 63);
        }
    }
}
