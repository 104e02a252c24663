package dev.mullion.engine.scalar.number;

import dev.mullion.engine.column.buffer.FloatFunction;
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
        if (this == ATAN) {
            return Numbers.binary("atan2", List.of(x, Constants.of(1.0)));
        }
        BoundExpr result = Kernels.strict(sqlName(), ValueType.FLOAT64, List.of(x), this);
        return this == ABS ? Kernels.onBuffers(FloatFunction.ABS, result) : result;
    }

    @Override
    public void apply(Lane[] in, int rows, Lane out) {
        long[] values = in[0].values();
        long[] results = out.values();
        switch (this) {
            case ABS -> magnitudes(values, rows, results);
            case SQRT -> Loops.ACTIVE.squareRoot(values, results, 0, rows);
            case EXP -> Powers.exp(values, rows, results);
            case LN -> Logarithms.apply(Logarithms.Base.E, values, rows, results, out.high());
            case LOG2 -> Logarithms.apply(Logarithms.Base.TWO, values, rows, results, out.high());
            case LOG10 -> Logarithms.apply(Logarithms.Base.TEN, values, rows, results, out.high());
            case ASIN -> Angles.asin(values, rows, results);
            case ACOS -> Angles.acos(values, rows, results);
            default -> calls(values, rows, results);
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
                        case SIN -> Math.sin(x);
                        case COS -> Math.cos(x);
                        case TAN -> Math.tan(x);
                        default -> throw new IllegalStateException(name());
                    });
        }
    }
}
