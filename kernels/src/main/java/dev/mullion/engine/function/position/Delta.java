package dev.mullion.engine.function.position;

import dev.mullion.engine.column.buffer.BufferKernel;
import dev.mullion.engine.column.buffer.FloatArithmetic;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.engine.simd.Loops;
import java.util.List;

/**
 * {@code delta} and {@code pct_change}, from a {@code lag}. What is not a float is subtracted exactly and rounded
 * afterwards.
 */
public final class Delta {
    public static final List<WindowFunction> FUNCTIONS = List.of(
            WindowFunction.of(
                    "delta",
                    "x, periods = 1",
                    "float64",
                    "x less its value so many rows back: in days for dates, in seconds for timestamps.",
                    Delta::delta),
            WindowFunction.of(
                    "pct_change",
                    "x, periods = 1",
                    "float64",
                    "delta as a fraction of the earlier value, and null where that is 0.",
                    Delta::pctChange));

    private Delta() {}

    private static BoundExpr delta(CallSite call) {
        BoundExpr value = value(call);
        Kind kind = value.kind();
        int scale = value.type().scale();
        long unit = kind == Kind.DATE ? ValueType.NANOS_PER_DAY : ValueType.NANOS_PER_SECOND;
        double divisor = kind.isTemporal() ? (double) unit / value.type().nanosPerTick() : 1;
        ScalarKernel subtraction = (in, rows, out) -> {
            andValidity(in[0].valid(), in[1].valid(), rows, out.valid());
            switch (kind) {
                case FLOAT -> Loops.ACTIVE.subtract(in[0].values(), 0, in[1].values(), 0, out.values(), 0, rows);
                case DECIMAL -> subtractDecimals(in[0], in[1], scale, rows, out);
                default ->
                    subtractIntegers(
                            in[0].values(), in[1].values(), kind == Kind.UNSIGNED, divisor, rows, out.values());
            }
        };
        BufferKernel.Binder onBuffers = kind == Kind.FLOAT ? sides -> FloatArithmetic.of('-', sides) : null;
        return new BoundExpr(
                new Operation.Elementwise("delta", subtraction, false, onBuffers),
                List.of(value, earlier(call, value)),
                ValueType.FLOAT64);
    }

    private static BoundExpr pctChange(CallSite call) {
        return Scalars.apply("/", delta(call), Scalars.apply("as_float64", earlier(call, value(call))));
    }

    private static BoundExpr value(CallSite call) {
        return call.argument(0).kind().isTemporal() ? call.argument(0) : call.number(0);
    }

    private static BoundExpr earlier(CallSite call, BoundExpr value) {
        int periods = Shift.saturate(call.integer(1, "periods", 1, 1));
        return call.evaluate(
                new Shift(-periods, value.kind() == Kind.DECIMAL), value.type().decoded(), value);
    }

    private static void andValidity(byte[] a, byte[] b, int rows, byte[] out) {
        for (int i = 0; i < rows; i++) {
            out[i] = (byte) (a[i] & b[i]);
        }
    }

    /** @param divisor how many of the lane's units make one of the result's */
    private static void subtractIntegers(long[] a, long[] b, boolean unsigned, double divisor, int rows, long[] out) {
        for (int i = 0; i < rows; i++) {
            double difference = Int128.subtractToDouble(a[i], b[i], unsigned);
            out[i] = Lane.toBits(divisor == 1 ? difference : difference / divisor);
        }
    }

    private static void subtractDecimals(Lane a, Lane b, int scale, int rows, Lane out) {
        for (int i = 0; i < rows; i++) {
            if (out.valid()[i] == 0) {
                continue;
            }
            long highA = a.high()[i];
            long highB = b.high()[i];
            long lowA = a.values()[i];
            long lowB = b.values()[i];
            long top = highA - highB - (Long.compareUnsigned(lowA, lowB) < 0 ? 1 : 0);
            boolean overflows = ((highA ^ highB) & (highA ^ top)) < 0;
            out.values()[i] = Lane.toBits(
                    overflows
                            ? Int128.toBigDecimal(highA, lowA, scale)
                                    .subtract(Int128.toBigDecimal(highB, lowB, scale))
                                    .doubleValue()
                            : Int128.toDouble(top, lowA - lowB, scale));
        }
    }
}
