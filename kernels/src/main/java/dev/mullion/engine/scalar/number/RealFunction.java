package dev.mullion.engine.scalar.number;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.simd.Loops;
import java.util.List;
import java.util.Locale;

/** The functions of one double, by IEEE rules: the logarithm of 0 is minus infinity, and that of -1 is NaN. */
public enum RealFunction implements ScalarKernel {
    ABS,
    SQRT,
    CBRT,
    EXP,
    LN,
    LOG10,
    LOG2,
    RADIANS,
    DEGREES,
    SIN,
    COS,
    TAN,
    ASIN,
    ACOS,
    ATAN;

    private static final double LN_2 = Math.log(2);
    private static final long NAN = Double.doubleToLongBits(Double.NaN);

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public BoundExpr bind(BoundExpr operand) {
        BoundExpr x = Numbers.float64(sqlName(), operand);
        if (this == RADIANS || this == DEGREES) {
            return Arithmetic.bind(
                    '*', List.of(x, Constants.of(this == RADIANS ? Math.toRadians(1) : Math.toDegrees(1))));
        }
        return Kernels.strict(sqlName(), ValueType.FLOAT64, List.of(x), this);
    }

    /** The functions of one instruction have a loop to themselves, which no call slows. */
    @Override
    public void apply(Lane[] in, int rows, Lane out) {
        switch (this) {
            case ABS -> magnitudes(in[0].values(), rows, out.values());
            case SQRT -> Loops.ACTIVE.squareRoot(in[0].values(), out.values(), 0, rows);
            default -> calls(in[0].values(), rows, out.values());
        }
    }

    /** In integer arithmetic, which the JIT compiler vectorises. Every NaN becomes the same one. */
    private static void magnitudes(long[] values, int rows, long[] results) {
        for (int i = 0; i < rows; i++) {
            long size = values[i] & Long.MAX_VALUE;
            results[i] = size ^ ((size ^ NAN) & ((Numbers.INFINITY - size) >> 63));
        }
    }

    private void calls(long[] values, int rows, long[] results) {
        for (int i = 0; i < rows; i++) {
            double x = Lane.toDouble(values[i]);
            results[i] = Double.doubleToLongBits(
                    switch (this) {
                        case CBRT -> Math.cbrt(x);
                        case EXP -> Math.exp(x);
                        case LN -> Math.log(x);
                        case LOG10 -> Math.log10(x);
                        case LOG2 -> log2(x);
                        case SIN -> Math.sin(x);
                        case COS -> Math.cos(x);
                        case TAN -> Math.tan(x);
                        case ASIN -> Math.asin(x);
                        case ACOS -> Math.acos(x);
                        case ATAN -> Math.atan(x);
                        default -> throw new IllegalStateException(name());
                    });
        }
    }

    /** Exact for powers of two, which {@code floor(log2(x))} relies on. */
    private static double log2(double x) {
        boolean isPower = Lane.toBits(x) << 13 == 0 && Double.isFinite(x) && x == Math.scalb(1.0, Math.getExponent(x));
        return isPower ? Math.getExponent(x) : Math.log(x) / LN_2;
    }
}
