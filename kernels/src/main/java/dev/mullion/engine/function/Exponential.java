package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.ValueType;
import dev.mullion.engine.frame.Reach;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Int128;
import dev.mullion.engine.scalar.Term;
import dev.mullion.model.tree.Interval;
import java.util.Arrays;
import java.util.List;

/**
 * Exponentially weighted statistics, each row from the state after the one before.
 *
 * @param alpha the weight of a new value, unless there is a half-life
 * @param halfLife in ticks of the sort key, which is then the second operand; 0 for none
 */
record Exponential(double alpha, double halfLife, boolean deviation) implements Kernel {
    static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of(
                    "ewm_mean",
                    "x, alpha",
                    "float64",
                    "The mean in which each new value weighs alpha; an interval instead is a half-life over the sort key.",
                    call -> bind(call, false)),
            WindowFunction.of(
                    "ewm_stddev",
                    "x, alpha",
                    "float64",
                    "The standard deviation with those weights, corrected for bias.",
                    call -> bind(call, true)));

    private static Term bind(CallSite call, boolean deviation) {
        Object rate = Constants.valueOf(call.argument(1));
        if (!(rate instanceof Interval interval)) {
            if (!(rate instanceof Number alpha && alpha.doubleValue() > 0 && alpha.doubleValue() <= 1)) {
                throw call.refusal("needs a constant alpha above 0 and at most 1, or an interval");
            }
            return call.evaluate(
                    new Exponential(alpha.doubleValue(), 0, deviation), ValueType.FLOAT64, call.float64(0));
        }
        if (interval.followsCalendar()
                || interval.time().isNegative()
                || interval.time().isZero()) {
            throw call.refusal("needs a positive half-life in days or shorter units");
        }
        List<WindowKeys.Sort> order = call.window().order();
        if (order.size() != 1 || !order.get(0).key().kind().isTemporal()) {
            throw call.refusal("with a half-life needs exactly one ORDER BY key, a date or a time");
        }
        Term key = order.get(0).key();
        double ticks = (interval.time().getSeconds() * 1e9 + interval.time().getNano())
                / key.type().nanosPerTick();
        return call.evaluate(new Exponential(0, ticks, deviation), ValueType.FLOAT64, call.float64(0), key);
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        int[] starts = tile.partitionStarts();
        Arrays.fill(out.valid(), 0, tile.rows(), (byte) 0);
        long[] carried = tile.carried();
        long[] state = carried == null ? new long[5] : carried;
        for (int p = 0; p < tile.partitions(); p++) {
            state[0] = p == 0 ? state[0] : 0;
            run(
                    operands[0],
                    operands[operands.length - 1],
                    Math.max(starts[p], tile.from()),
                    Math.min(starts[p + 1], tile.to()),
                    state,
                    out);
        }
        tile.carry(state);
    }

    /** The state is whether there was a value, its time, the mean, the variance, and 1 less the weights' squares. */
    private void run(Lane values, Lane times, int from, int to, long[] state, Lane out) {
        boolean started = state[0] != 0;
        long time = state[1];
        double mean = Lane.toDouble(state[2]);
        double variance = Lane.toDouble(state[3]);
        double freedom = Lane.toDouble(state[4]);
        for (int i = from; i < to; i++) {
            if ((values.valid()[i] & times.valid()[i]) == 0) {
                continue;
            }
            double value = Lane.toDouble(values.values()[i]);
            double decay = halfLife == 0 ? 0 : decay(time, times.values()[i]);
            double weight = !started ? 1 : halfLife == 0 ? alpha : -Math.expm1(decay);
            double kept = !started ? 0 : halfLife == 0 ? 1 - alpha : Math.exp(decay);
            // Both sums are about to shrink by the same factor, which after a long gap rounds to 0.
            double spread = variance + weight * (value - mean) * (value - mean);
            double room = kept * freedom + 2 * weight;
            boolean defined = started && alpha < 1 && room > 0;
            if (kept == 0) {
                mean = value;
                variance = Double.isFinite(value) ? 0 : Double.NaN;
                freedom = 0;
            } else if (weight > 0) {
                variance = kept * spread;
                mean = value == mean ? mean : kept * mean + weight * value;
                freedom = kept * room;
            }
            started = true;
            time = times.values()[i];
            StepFold.set(out, i, !deviation || defined, deviation ? Math.sqrt(spread / room) : mean);
        }
        state[0] = started ? 1 : 0;
        state[1] = time;
        state[2] = Lane.toBits(mean);
        state[3] = Lane.toBits(variance);
        state[4] = Lane.toBits(freedom);
    }

    /** The logarithm of what is left of a weight from one time to the other. */
    private double decay(long earlier, long later) {
        return -Math.log(2) * Int128.unsignedToDouble(Math.max(earlier, later) - Math.min(earlier, later)) / halfLife;
    }

    @Override
    public Reach reach() {
        return Reach.ROW;
    }

    @Override
    public String algorithm() {
        return "recurrence";
    }
}
