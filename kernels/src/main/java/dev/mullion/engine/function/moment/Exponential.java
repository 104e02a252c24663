package dev.mullion.engine.function.moment;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameBound;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Recurrence;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.model.tree.Interval;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Exponentially weighted statistics, each row from the state after the one before.
 *
 * @param alpha the weight of a new value, unless there is a half-life
 * @param halfLife in ticks of the sort key, which is then the second operand; 0 for none
 */
public record Exponential(double alpha, double halfLife, boolean deviation, Axis axis) implements Kernel, Recurrence {
    public static final List<WindowFunction> FUNCTIONS = List.of(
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

    /** A state says whether there was a value, and has that value's time and the mean. */
    private static final int TIME = 1;

    private static final int MEAN = 2;

    /**
     * For a deviation the mean counts from the last value, in two halves, so that a shared offset costs no precision.
     */
    private static final int LAST = 3;

    private static final int LAST_HIGH = 4;

    /** The root of the weighted squares of the deviations, which unlike those stays in the range of doubles. */
    private static final int SPREAD = 5;

    /** 1 less the squares of the weights. */
    private static final int FREEDOM = 6;

    /** A factor that both of those lack, which cancels in the result and after a long gap rounds to 0. */
    private static final int KEPT = 7;

    private static final int WIDTH = 8;

    /** Distances are scaled by this, so that subnormal ones are rounded only once. */
    private static final double MAGNIFIED = 0x1p20;

    private static BoundExpr bind(CallSite call, boolean deviation) {
        BoundExpr value = deviation ? call.unrounded(0) : call.float64(0);
        Object rate = Constants.valueOf(call.argument(1));
        if (!(rate instanceof Interval interval)) {
            if (!(rate instanceof Number alpha && alpha.doubleValue() > 0 && alpha.doubleValue() <= 1)) {
                throw call.refusal("needs a constant alpha above 0 and at most 1, or an interval");
            }
            return call.evaluate(
                    new Exponential(alpha.doubleValue(), 0, deviation, Axis.of(value)), ValueType.FLOAT64, value);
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
        BoundExpr key = order.get(0).key();
        double ticks = (interval.time().getSeconds() * 1e9 + interval.time().getNano())
                / key.type().nanosPerTick();
        return call.evaluate(new Exponential(0, ticks, deviation, Axis.of(value)), ValueType.FLOAT64, value, key);
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        Summary carried = tile.carried();
        long[] state = carried == null ? new long[WIDTH] : carried.words().clone();
        for (int p = 0; p < tile.partitions(); p++) {
            Arrays.fill(state, 0, p == 0 ? 0 : WIDTH, 0);
            run(operands, tile.from(p), tile.to(p), state, 0, out);
        }
        tile.carry(Summary.of(state));
    }

    @Override
    public Summary start(int partitions) {
        return new Summary(partitions, WIDTH);
    }

    @Override
    public void advance(Lane[] operands, int[] partitions, int rows, Summary summary, Lane out, Scratch scratch) {
        for (int i = 0; i < rows; i++) {
            run(operands, i, i + 1, summary.words(), WIDTH * partitions[i], out);
        }
    }

    /** Consecutive rows of one partition. */
    private void run(Lane[] operands, int from, int to, long[] states, int at, Lane out) {
        Lane values = operands[0];
        Lane times = operands[operands.length - 1];
        double mean = Lane.toDouble(states[at + MEAN]);
        for (int i = from; i < to; i++) {
            if ((values.valid()[i] & times.valid()[i]) == 0) {
                out.valid()[i] = 0;
                continue;
            }
            double weight = alpha;
            double kept = 1 - alpha;
            if (states[at] == 0) {
                weight = 1;
                kept = 0;
            } else if (halfLife != 0) {
                long elapsed =
                        Math.max(states[at + TIME], times.values()[i]) - Math.min(states[at + TIME], times.values()[i]);
                double decay = -Math.log(2) * Int128.unsignedToDouble(elapsed) / halfLife;
                weight = -Math.expm1(decay);
                kept = weight < 0.5 ? 1 - weight : Math.exp(decay);
            }
            if (deviation) {
                mean = deviate(values, i, mean, weight, kept, states, at, out);
            } else {
                double value = Lane.toDouble(values.values()[i]);
                mean = kept == 0 ? value : weight == 0 || value == mean ? mean : kept * mean + weight * value;
                out.setDouble(i, true, mean);
            }
            states[at] = 1;
            states[at + TIME] = times.values()[i];
        }
        states[at + MEAN] = Lane.toBits(mean);
    }

    /** Gives a row its deviation, and returns the new mean. */
    private double deviate(
            Lane values, int row, double mean, double weight, double kept, long[] states, int at, Lane out) {
        double spread = Lane.toDouble(states[at + SPREAD]);
        double freedom = Lane.toDouble(states[at + FREEDOM]);
        double newMean = mean;
        if (weight > 0) {
            long low = values.values()[row];
            long high = axis.kind() == Kind.DECIMAL ? values.high()[row] : 0;
            double distance = axis.distance(high, low, states[at + LAST_HIGH], states[at + LAST]) * MAGNIFIED;
            double gap = distance - mean;
            double keptBefore = Lane.toDouble(states[at + KEPT]);
            spread = hypotenuse(keptBefore == 0 ? 0 : Math.sqrt(keptBefore) * spread, Math.sqrt(weight) * gap);
            freedom = states[at] == 0 || alpha == 1 ? 0 : kept * keptBefore * freedom + 2 * weight;
            if (kept == 0 || Double.isFinite(gap)) {
                newMean = kept == 0 ? axis.distance(high, low, high, low) : -kept * gap;
                states[at + LAST] = low;
                states[at + LAST_HIGH] = high;
            } else {
                newMean = mean + distance; // An infinite mean stays so.
            }
            states[at + SPREAD] = Lane.toBits(spread);
            states[at + FREEDOM] = Lane.toBits(freedom);
            states[at + KEPT] = Lane.toBits(kept);
        }
        out.setDouble(row, freedom > 0, spread / Math.sqrt(freedom) / (MAGNIFIED * axis.unit()));
        return newMean;
    }

    /** The library's is slow, and needed only where squares leave the range. */
    private static double hypotenuse(double a, double b) {
        double squares = a * a + b * b;
        if (squares > 0x1p-900 && squares < 0x1p900) {
            return Math.sqrt(squares);
        }
        return Double.isFinite(a) && Double.isFinite(b) ? Math.hypot(a, b) : Math.sqrt(squares);
    }

    @Override
    public Requirement requirement() {
        return Requirement.of(
                FrameRule.between(FrameBound.UNBOUNDED, FrameBound.CURRENT_ROW), Requirement.History.SUMMARY);
    }

    @Override
    public Optional<Recurrence> recurrence() {
        return Optional.of(this);
    }

    @Override
    public String algorithm() {
        return "recurrence";
    }
}
