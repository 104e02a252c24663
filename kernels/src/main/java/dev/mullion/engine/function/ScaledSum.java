package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.ValueType;
import dev.mullion.engine.frame.Reach;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.Term;
import java.util.List;

/** A float64 sum or mean that cannot overflow on the way: where the plain one does, it is redone on scaled values. */
record ScaledSum(Kernel plain) implements Kernel {
    static final List<WindowFunction> FUNCTIONS = List.of(
            of("scaled_sum", false, "The total as a float64, infinite only if the true total is."),
            of("scaled_avg", true, "The mean, right even where the total would overflow."));

    /** A power of two, so that scaling is exact, and small enough for the total of any number of rows. */
    private static final double SCALE = 0x1p-32;

    private static WindowFunction of(String name, boolean mean, String summary) {
        return WindowFunction.of(name, "x", "float64", summary, call -> bind(call, new FloatSum(mean)));
    }

    private static Term bind(CallSite call, Fold sum) {
        Term value = call.float64(0);
        if (!call.frame().isRunning()) {
            return call.onFrames(
                    new ScaledSum(new FoldKernel(sum, call.frame(), call.minCount())), ValueType.FLOAT64, value);
        }
        // A running total is carried from tile to tile, so it cannot be redone for one of them.
        Term plain = call.aggregate(sum, ValueType.FLOAT64, value);
        Term scaled = call.aggregate(sum, ValueType.FLOAT64, Scalars.apply("*", value, Constants.of(SCALE)));
        return Scalars.apply(
                "case", Scalars.apply("isfinite", plain), plain, Scalars.apply("/", scaled, Constants.of(SCALE)));
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        plain.evaluate(tile, operands, out);
        int row = nextOverflow(out, tile.from(), tile.to());
        if (row < tile.to()) {
            Lane redone = onScaledValues(tile, operands);
            for (; row < tile.to(); row = nextOverflow(out, row + 1, tile.to())) {
                out.values()[row] = Double.doubleToLongBits(Lane.toDouble(redone.values()[row]) / SCALE);
            }
        }
    }

    private static int nextOverflow(Lane results, int from, int to) {
        long[] values = results.values();
        byte[] valid = results.valid();
        for (int row = from; row < to; row++) {
            if (!Double.isFinite(Lane.toDouble(values[row])) && valid[row] != 0) {
                return row;
            }
        }
        return to;
    }

    private Lane onScaledValues(Tile tile, Lane[] operands) {
        Lane scaled = Lane.borrow(tile.scratch(), tile.rows());
        scaled.copy(0, tile.rows(), operands[0], 0, false);
        long[] values = scaled.values();
        for (int row = 0; row < tile.rows(); row++) {
            values[row] = Lane.toBits(Lane.toDouble(values[row]) * SCALE);
        }
        Lane[] replaced = operands.clone();
        replaced[0] = scaled;
        Lane results = Lane.borrow(tile.scratch(), tile.rows());
        plain.evaluate(tile, replaced, results);
        return results;
    }

    @Override
    public Reach reach() {
        return plain.reach();
    }

    @Override
    public String algorithm() {
        return plain.algorithm();
    }
}
