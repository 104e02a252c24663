package dev.mullion.engine.function;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.ValueType;
import dev.mullion.engine.frame.Reach;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.scalar.Int128;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.Term;
import dev.mullion.engine.simd.Loops;
import java.util.Arrays;
import java.util.List;

/**
 * {@code delta} and {@code pct_change}. Whatever is not a float is subtracted exactly and rounded afterwards.
 *
 * @param divisor how many of the lane's units make one of the result's
 */
record Change(int periods, Kind kind, int scale, double divisor) implements Kernel {
    static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of(
                    "delta",
                    "x, periods = 1",
                    "float64",
                    "x less its value so many rows back: in days for dates, in seconds for timestamps.",
                    Change::delta),
            WindowFunction.of(
                    "pct_change",
                    "x, periods = 1",
                    "float64",
                    "delta as a fraction of the earlier value, and null where that is 0.",
                    Change::pctChange));

    private static Term delta(CallSite call) {
        Term value = call.argument(0).kind().isTemporal() ? call.argument(0) : call.number(0);
        long unit = value.kind() == Kind.DATE ? ValueType.NANOS_PER_DAY : ValueType.NANOS_PER_SECOND;
        double divisor =
                value.kind().isTemporal() ? (double) unit / value.type().nanosPerTick() : 1;
        return call.evaluate(
                new Change(periods(call), value.kind(), value.type().scale(), divisor), ValueType.FLOAT64, value);
    }

    private static Term pctChange(CallSite call) {
        Term delta = delta(call);
        Term value = Scalars.apply("as_float64", List.of(call.argument(0)));
        return Scalars.apply("/", List.of(delta, Shift.shifted(call, value, -periods(call), false)));
    }

    private static int periods(CallSite call) {
        return Shift.saturate(call.integer(1, "periods", 1, 1));
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        Lane lane = operands[0];
        int rows = tile.rows();
        int back = Math.min(periods, rows);
        byte[] given = lane.valid();
        byte[] valid = out.valid();
        for (int i = back; i < rows; i++) {
            valid[i] = (byte) (given[i] & given[i - back]);
        }
        int[] starts = tile.partitionStarts();
        for (int p = 0; p < tile.partitions(); p++) {
            Arrays.fill(valid, starts[p], starts[p] + Math.min(back, starts[p + 1] - starts[p]), (byte) 0);
        }
        switch (kind) {
            case FLOAT -> Loops.ACTIVE.subtract(lane.values(), back, lane.values(), 0, out.values(), back, rows - back);
            case DECIMAL -> subtractDecimals(lane.high(), lane.values(), back, rows, valid, out.values());
            default -> subtractIntegers(lane.values(), back, rows, out.values());
        }
    }

    private void subtractIntegers(long[] values, int back, int rows, long[] out) {
        long flip = kind == Kind.UNSIGNED ? Long.MIN_VALUE : 0;
        for (int i = back; i < rows; i++) {
            long later = values[i] ^ flip;
            long earlier = values[i - back] ^ flip;
            long wrapped = later - earlier;
            double difference = (double) wrapped;
            if (((later ^ earlier) & (later ^ wrapped)) < 0) {
                difference = later < 0 ? -Int128.unsignedToDouble(-wrapped) : Int128.unsignedToDouble(wrapped);
            }
            out[i] = Lane.toBits(divisor == 1 ? difference : difference / divisor);
        }
    }

    private void subtractDecimals(long[] high, long[] low, int back, int rows, byte[] valid, long[] out) {
        for (int i = back; i < rows; i++) {
            if (valid[i] == 0) {
                continue;
            }
            int j = i - back;
            long top = high[i] - high[j] - (Long.compareUnsigned(low[i], low[j]) < 0 ? 1 : 0);
            boolean overflows = ((high[i] ^ high[j]) & (high[i] ^ top)) < 0;
            out[i] = Lane.toBits(
                    overflows
                            ? Int128.toBigDecimal(high[i], low[i], scale)
                                    .subtract(Int128.toBigDecimal(high[j], low[j], scale))
                                    .doubleValue()
                            : Int128.toDouble(top, low[i] - low[j], scale));
        }
    }

    @Override
    public Reach reach() {
        return Reach.rows(-periods, 0);
    }

    @Override
    public String algorithm() {
        return "shifted subtraction";
    }
}
