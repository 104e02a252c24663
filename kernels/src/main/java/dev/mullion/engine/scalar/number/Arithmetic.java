package dev.mullion.engine.scalar.number;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Kernels;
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
            return Kernels.strict(
                    "" + operator,
                    ValueType.FLOAT64,
                    operands.stream().map(Casts::toFloat64).toList(),
                    (in, rows, out) -> floats(operator, in[0].values(), in[1].values(), rows, out));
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
                    results[i] = Lane.toBits(Lane.toDouble(a[i]) % Lane.toDouble(b[i]));
                }
            }
            default -> divide(a, b, rows, results, out.valid());
        }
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
        return Kernels.strict(name, type, operands, (in, rows, out) -> {
            for (int row = 0; row < rows; row++) {
                row = untilOverflow(operator, in[0].values(), in[1].values(), row, rows, out);
                if (row < rows) {
                    Kernels.overflow(name, type, operands, in, row, out);
                }
            }
        });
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
            case '*' -> {
                for (; i < to; i++) {
                    results[i] = a[i] * b[i];
                    if (!Int128.fitsLong(Math.multiplyHigh(a[i], b[i]), results[i])) {
                        break;
                    }
                }
            }
            default -> {
                for (byte[] valid = out.valid(); i < to; i++) {
                    results[i] = b[i] == 0 ? 0 : a[i] % b[i];
                    valid[i] = b[i] == 0 ? 0 : valid[i];
                }
            }
        }
        return i;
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
        return Kernels.strict("" + operator, type, operands, (in, rows, out) -> {
            long[] low = out.values();
            long[] high = out.high();
            for (int i = 0; i < rows; i++) {
                boolean done = operator == '*'
                        ? multiplyNarrow(in[0], in[1], i, high, low)
                        : operator != '%' && add(in[0], in[1], operator == '-', i, high, low);
                if (out.valid()[i] != 0 && !(done && Int128.fitsPrecision38(high[i], low[i]))) {
                    anyDecimals(operator, type, operands, in, i, out);
                }
            }
        });
    }

    private static boolean add(Lane a, Lane b, boolean subtract, int i, long[] high, long[] low) {
        long flip = subtract ? -1 : 0;
        long highA = a.high()[i];
        long highB = b.high()[i] ^ flip;
        long lowA = a.values()[i];
        long lowB = b.values()[i] ^ flip;
        low[i] = lowA + lowB - flip;
        high[i] = highA + highB + (((lowA & lowB) | ((lowA | lowB) & ~low[i])) >>> 63);
        return ((highA ^ high[i]) & (highB ^ high[i])) >= 0;
    }

    private static boolean multiplyNarrow(Lane a, Lane b, int i, long[] high, long[] low) {
        low[i] = a.values()[i] * b.values()[i];
        high[i] = Math.multiplyHigh(a.values()[i], b.values()[i]);
        return Int128.fitsLong(a.high()[i], a.values()[i]) && Int128.fitsLong(b.high()[i], b.values()[i]);
    }

    private static void anyDecimals(
            char operator, ValueType type, List<BoundExpr> operands, Lane[] in, int row, Lane out) {
        BigDecimal a = (BigDecimal) Values.get(operands.get(0).type(), in[0], row);
        BigDecimal b = (BigDecimal) Values.get(operands.get(1).type(), in[1], row);
        if (operator == '%' && b.signum() == 0) {
            out.valid()[row] = 0;
            return;
        }
        try {
            Values.set(
                    operator == '*'
                            ? a.multiply(b)
                            : operator == '%' ? a.remainder(b) : a.add(operator == '-' ? b.negate() : b),
                    type,
                    out,
                    row);
        } catch (ArithmeticException e) {
            Kernels.overflow("" + operator, type, operands, in, row, out);
        }
    }
}
