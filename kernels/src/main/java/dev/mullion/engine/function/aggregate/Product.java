package dev.mullion.engine.function.aggregate;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.WindowFunction;
import java.util.List;

/** A state is a count, a fraction and a power of two, so that only a product that is itself out of range overflows. */
public record Product() implements StepwiseAccumulator {
    public static final List<WindowFunction> FUNCTIONS = List.of(WindowFunction.of(
            "product",
            "x",
            "float64",
            "The values multiplied together.",
            call -> call.aggregate(new Product(), ValueType.FLOAT64, call.float64(0))));

    private static final int BEYOND_ANY_DOUBLE = 4096;

    @Override
    public int width() {
        return 3;
    }

    @Override
    public void lift(Lane[] operands, int row, long[] states, int target) {
        store(Lane.toDouble(operands[0].values()[row]), 0, states, target);
    }

    @Override
    public void merge(long[] states, int a, int b, int target) {
        store(
                Lane.toDouble(states[a + 1]) * Lane.toDouble(states[b + 1]),
                states[a + 2] + states[b + 2],
                states,
                target);
    }

    private static void store(double value, long exponent, long[] states, int target) {
        int own = Math.getExponent(value);
        states[target + 1] = Lane.toBits(scaled(value, -own));
        states[target + 2] = exponent + own;
    }

    @Override
    public void result(long[] states, int state, Lane out, int row) {
        int exponent = (int) Math.max(-BEYOND_ANY_DOUBLE, Math.min(BEYOND_ANY_DOUBLE, states[state + 2]));
        out.setDouble(row, true, scaled(Lane.toDouble(states[state + 1]), exponent));
    }

    /** As {@link Math#scalb}, which takes several steps where one product with a normal power of two will do. */
    private static double scaled(double value, int exponent) {
        return exponent < Double.MIN_EXPONENT || exponent > Double.MAX_EXPONENT
                ? Math.scalb(value, exponent)
                : value * Lane.toDouble((long) (exponent + Double.MAX_EXPONENT) << 52);
    }
}
