package dev.mullion.engine.scalar.number;

import dev.mullion.engine.column.buffer.FloatArithmetic;
import dev.mullion.engine.column.buffer.LongFunction;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.Rowwise;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.time.TimeArithmetic;
import dev.mullion.engine.simd.Loops;
import dev.mullion.model.RequestException;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The operators on numbers. Integers and decimals are exact or fail; floats follow IEEE. */
public final class Arithmetic {
    private Arithmetic() {}

    public static BoundExpr bind(char operator, List<BoundExpr> operands) {
        Set<Kind> kinds = EnumSet.of(operands.get(0).kind(), operands.get(1).kind());
        kinds.remove(Kind.NULL);
        if (!kinds.stream().allMatch(Kind::isNumber)) {
            return TimeArithmetic.bind(operator, operands.get(0), operands.get(1));
        }
        if (operator == '/' || kinds.contains(Kind.FLOAT)) {
            BoundExpr result = Kernels.strict(
                    "" + operator,
                    ValueType.FLOAT64,
                    operands.stream().map(Casts::toFloat64).toList(),
                    (in, rows, out) -> floats(operator, in[0].values(), in[1].values(), rows, out));
            return Kernels.onBuffers(sides -> FloatArithmetic.of(operator, sides), result);
        }
        if (kinds.contains(Kind.DECIMAL)) {
            return decimals(operator, operands);
        }
        if (kinds.contains(Kind.UNSIGNED)) {
            return Casts.to(decimals(operator, operands), ValueType.INT64);
        }
        return longs(
                operator,
                ValueType.INT64,
                operands.stream()
                        .map(operand -> Casts.asLanesOf(operand, ValueType.INT64))
                        .toList());
    }

    private static void floats(char operator, long[] a, long[] b, int rows, Lane out) {
        long[] results = out.values();
        switch (operator) {
            case '-' -> Loops.ACTIVE.subtract(a, 0, b, 0, results, 0, rows);
            case '+' -> Loops.ACTIVE.add(a, b, results, 0, rows);
            case '*' -> Loops.ACTIVE.multiply(a, b, results, 0, rows);
            case '%' -> {
                for (int i = 0; i < rows; i++) {
                    results[i] = Lane.toBits(remainder(Lane.toDouble(a[i]), Lane.toDouble(b[i])));
                }
            }
            default -> divide(a, b, rows, results, out.valid());
        }
    }

    /** As {@code %}, which is slow. A quotient below 2^52 is right or one too great, and either remainder is exact. */
    private static double remainder(double dividend, double divisor) {
        double size = Math.abs(divisor);
        double quotient = Math.floor(Math.abs(dividend) / size);
        double rest = Math.fma(-quotient, size, Math.abs(dividend));
        return quotient < 0x1p52 && size <= Double.MAX_VALUE
                ? Math.copySign(rest < 0 ? rest + size : rest, dividend)
                : dividend % divisor;
    }

    private static void divide(long[] a, long[] b, int rows, long[] results, byte[] valid) {
        Loops.ACTIVE.divide(a, b, results, 0, rows);
        for (int i = 0; i < rows; i++) {
            if (b[i] << 1 == 0) {
                valid[i] = 0;
            }
        }
    }

    /** An operator on what lanes hold as signed longs, ticks included. */
    public static BoundExpr longs(char operator, ValueType type, List<BoundExpr> operands) {
        String name = "" + operator;
        if (operator == '%') {
            return Kernels.rowwise(name, type, operands, division(true, operands.get(1)), (in, row, out) -> {
                long divisor = in[1].values()[row];
                out.values()[row] = divisor == 0 ? 0 : in[0].values()[row] % divisor;
                out.valid()[row] = (byte) (divisor == 0 ? 0 : 1);
            });
        }
        BoundExpr result = Kernels.strict(name, type, operands, (in, rows, out) -> {
            for (int row = 0; row < rows; row++) {
                row = untilOverflow(operator, in[0].values(), in[1].values(), row, rows, out);
                if (row < rows) {
                    Kernels.overflow(name, type, operands, in, row, out);
                }
            }
        });
        return Kernels.onBuffers(
                operator == '+' ? LongFunction.ADD : operator == '-' ? LongFunction.SUBTRACT : LongFunction.MULTIPLY,
                result);
    }

    private static int untilOverflow(char operator, long[] a, long[] b, int from, int to, Lane out) {
        long[] results = out.values();
        int i = from;
        switch (operator) {
            case '+' -> {
                for (; i < to; i++) {
                    results[i] = a[i] + b[i];
                    if (((a[i] ^ results[i]) & (b[i] ^ results[i])) < 0) {
                        break;
                    }
                }
            }
            case '-' -> {
                for (; i < to; i++) {
                    results[i] = a[i] - b[i];
                    if (((a[i] ^ b[i]) & (a[i] ^ results[i])) < 0) {
                        break;
                    }
                }
            }
            default -> {
                for (; i < to; i++) {
                    results[i] = a[i] * b[i];
                    if (!Int128.fitsLong(Math.multiplyHigh(a[i], b[i]), results[i])) {
                        break;
                    }
                }
            }
        }
        return i;
    }

    /** The fast path of the quotient or the remainder of longs. It defers a divisor of 0 or -1. */
    static ScalarKernel division(boolean givesRemainder, BoundExpr divisor) {
        if (divisor.kind() == Kind.INTEGER && Constants.valueOf(divisor) instanceof Long value && value > 0) {
            Divisor constant = new Divisor(value);
            return (in, rows, out) -> {
                long[] a = in[0].values();
                long[] results = out.values();
                for (int i = 0; i < rows; i++) {
                    results[i] = givesRemainder ? constant.remainder(a[i]) : constant.divide(a[i]);
                }
            };
        }
        return (in, rows, out) -> divideLongs(givesRemainder, in[0].values(), in[1].values(), rows, out);
    }

    private static void divideLongs(boolean givesRemainder, long[] a, long[] b, int rows, Lane out) {
        long[] results = out.values();
        for (int i = 0; i < rows; i++) {
            if (b[i] == 0 || b[i] == -1) {
                Rowwise.defer(out, i);
            } else {
                // Many processors divide ints several times as fast as longs.
                long quotient = (a[i] | b[i]) >>> 31 == 0 ? (int) a[i] / (int) b[i] : a[i] / b[i];
                results[i] = givesRemainder ? a[i] - quotient * b[i] : quotient;
            }
        }
    }

    private static BoundExpr decimals(char operator, List<BoundExpr> given) {
        int scaleA = given.get(0).type().scale();
        int scaleB = given.get(1).type().scale();
        int scale = operator == '*' ? scaleA + scaleB : Math.max(scaleA, scaleB);
        if (scale > Int128.PRECISION) {
            throw new RequestException(
                    "the product would have " + scale + " decimal places, and 38 is the most; cast a value to double");
        }
        ValueType type = ValueType.decimal(Int128.PRECISION, scale);
        List<BoundExpr> operands = given.stream()
                .map(expr -> Casts.asLanesOf(
                        expr,
                        operator == '*'
                                ? ValueType.decimal(
                                        Int128.PRECISION, expr.type().scale())
                                : type))
                .toList();
        ScalarKernel fastPath = operator == '+' || operator == '-'
                ? (in, rows, out) -> addDecimals(in[0], in[1], operator == '-' ? -1 : 0, rows, out)
                : (in, rows, out) -> narrowDecimals(operator, in[0], in[1], rows, out);
        return Kernels.rowwise("" + operator, type, operands, fastPath, (in, row, out) -> {
            BigDecimal a = (BigDecimal) Values.get(operands.get(0).type(), in[0], row);
            BigDecimal b = (BigDecimal) Values.get(operands.get(1).type(), in[1], row);
            if (operator == '%' && b.signum() == 0) {
                out.valid()[row] = 0;
                return;
            }
            BigDecimal result = operator == '*'
                    ? a.multiply(b)
                    : operator == '%' ? a.remainder(b) : a.add(operator == '-' ? b.negate() : b);
            Values.set(result, type, out, row);
        });
    }

    /** @param flip -1 to subtract, or else 0 */
    private static void addDecimals(Lane a, Lane b, long flip, int rows, Lane out) {
        long[] lowsA = a.values();
        long[] lowsB = b.values();
        long[] highsA = a.high();
        long[] highsB = b.high();
        long[] lows = out.values();
        long[] highs = out.high();
        for (int i = 0; i < rows; i++) {
            long lowA = lowsA[i];
            long lowB = lowsB[i] ^ flip;
            long highA = highsA[i];
            long highB = highsB[i] ^ flip;
            long low = lowA + lowB - flip;
            long high = highA + highB + (((lowA & lowB) | ((lowA | lowB) & ~low)) >>> 63);
            lows[i] = low;
            highs[i] = high;
            if (((highA ^ high) & (highB ^ high)) < 0 || !Int128.fitsPrecision38(high, low)) {
                Rowwise.defer(out, i);
            }
        }
    }

    /** The product or the remainder of decimals that longs hold. Neither can pass 38 digits. */
    private static void narrowDecimals(char operator, Lane a, Lane b, int rows, Lane out) {
        Int128.deferWide(Kind.DECIMAL, a, rows, out);
        Int128.deferWide(Kind.DECIMAL, b, rows, out);
        long[] left = a.values();
        long[] right = b.values();
        if (operator == '%') {
            divideLongs(true, left, right, rows, out);
            Int128.extendSigns(out, rows);
            return;
        }
        long[] lows = out.values();
        long[] highs = out.high();
        for (int i = 0; i < rows; i++) {
            lows[i] = left[i] * right[i];
            highs[i] = Math.multiplyHigh(left[i], right[i]);
        }
    }
}
