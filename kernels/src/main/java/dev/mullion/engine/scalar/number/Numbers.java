package dev.mullion.engine.scalar.number;

import dev.mullion.engine.column.buffer.FloatFunction;
import dev.mullion.engine.column.buffer.InRange;
import dev.mullion.engine.column.buffer.LongFunction;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.Rowwise;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.NumberCasts;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.logic.Choices;
import dev.mullion.engine.scalar.logic.Comparisons;
import dev.mullion.engine.simd.Loops;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;

/** The functions of one or two numbers. */
public final class Numbers {
    private static final int MOST_DIGITS = 400;
    static final long INFINITY = Lane.toBits(Double.POSITIVE_INFINITY);

    private Numbers() {}

    public static BoundExpr number(String name, BoundExpr expr) {
        if (!expr.kind().isNumber() && expr.kind() != Kind.NULL) {
            throw Kernels.wrongTypes(name, "a number", List.of(expr));
        }
        return expr.kind() == Kind.NULL ? Casts.to(expr, ValueType.FLOAT64) : expr;
    }

    static BoundExpr float64(String name, BoundExpr expr) {
        return Casts.toFloat64(number(name, expr));
    }

    public static BoundExpr isNan(BoundExpr operand) {
        return hasSize("isnan", operand, INFINITY + 1, Long.MAX_VALUE);
    }

    public static BoundExpr isInfinite(BoundExpr operand) {
        return hasSize("isinf", operand, INFINITY, INFINITY);
    }

    public static BoundExpr isFinite(BoundExpr operand) {
        return hasSize("isfinite", operand, 0, INFINITY - 1);
    }

    /** Whether the bits of a double, less its sign, are in a range. */
    private static BoundExpr hasSize(String name, BoundExpr operand, long least, long greatest) {
        BoundExpr test = Kernels.strict(name, ValueType.BOOLEAN, List.of(float64(name, operand)), (in, rows, out) -> {
            long[] values = in[0].values();
            long[] results = out.values();
            for (int i = 0; i < rows; i++) {
                long size = values[i] & Long.MAX_VALUE;
                results[i] = ~((size - least) | (greatest - size)) >>> 63;
            }
        });
        return Kernels.onBuffers(operands -> InRange.ofMagnitudes(operands.get(0), least, greatest), test);
    }

    /** {@code pow} or {@code atan2}. */
    public static BoundExpr binary(String name, List<BoundExpr> given) {
        boolean isPower = name.equals("pow");
        List<BoundExpr> operands =
                given.stream().map(expr -> float64(name, expr)).toList();
        if (isPower && Double.valueOf(2).equals(Constants.valueOf(operands.get(1)))) {
            return Arithmetic.bind('*', List.of(operands.get(0), operands.get(0)));
        }
        return Kernels.strict(name, ValueType.FLOAT64, operands, (in, rows, out) -> {
            if (isPower) {
                Powers.pow(in[0].values(), in[1].values(), rows, out.values(), out.high());
            } else {
                Angles.atan2(in[0].values(), in[1].values(), rows, out.values());
            }
        });
    }

    /** A whole number, as lanes of int64 hold it. */
    public static BoundExpr integer(String name, BoundExpr expr) {
        if (!isInteger(expr)) {
            throw Kernels.wrongTypes(name, "an integer", List.of(expr));
        }
        return Casts.asLanesOf(expr, ValueType.INT64);
    }

    private static boolean isInteger(BoundExpr expr) {
        return expr.kind() == Kind.INTEGER || expr.kind() == Kind.UNSIGNED || expr.kind() == Kind.NULL;
    }

    /** {@code //}, which drops the remainder of integers, and divides other numbers as {@code /} does. */
    public static BoundExpr quotient(List<BoundExpr> operands) {
        if (!operands.stream().allMatch(Numbers::isInteger)) {
            return Arithmetic.bind('/', operands);
        }
        List<BoundExpr> integers =
                operands.stream().map(expr -> integer("//", expr)).toList();
        return Kernels.rowwise(
                "//", ValueType.INT64, integers, Arithmetic.division(false, integers.get(1)), (in, row, out) -> {
                    long dividend = in[0].values()[row];
                    long divisor = in[1].values()[row];
                    if (divisor == 0) {
                        out.valid()[row] = 0;
                    } else {
                        out.values()[row] = divisor == -1 ? Math.negateExact(dividend) : dividend / divisor;
                    }
                });
    }

    /** {@code div0}, which is 0 where {@code /} is null for its divisor of 0. */
    public static BoundExpr divideOrZero(List<BoundExpr> given) {
        List<BoundExpr> operands =
                given.stream().map(expr -> float64("div0", expr)).toList();
        return Kernels.strict("div0", ValueType.FLOAT64, operands, (in, rows, out) -> {
            long[] divisors = in[1].values();
            long[] results = out.values();
            Loops.ACTIVE.divide(in[0].values(), divisors, results, 0, rows);
            for (int i = 0; i < rows; i++) {
                long size = divisors[i] << 1;
                results[i] &= (size | -size) >> 63;
            }
        });
    }

    public static BoundExpr negate(BoundExpr operand) {
        if (Constants.valueOf(operand) instanceof Interval interval) {
            return Constants.of(interval.negated());
        }
        return Arithmetic.bind(
                '*', List.of(operand.kind() == Kind.DURATION ? operand : number("-", operand), Constants.of(-1L)));
    }

    public static BoundExpr abs(BoundExpr operand) {
        if (operand.kind() == Kind.UNSIGNED) {
            return operand;
        }
        if (operand.kind() != Kind.DURATION && number("abs", operand).kind() == Kind.FLOAT) {
            return RealFunction.ABS.bind(operand);
        }
        if (operand.kind() == Kind.INTEGER) {
            BoundExpr size = Kernels.rowwise(
                    "abs",
                    ValueType.INT64,
                    List.of(operand),
                    Numbers::magnitudes,
                    (in, row, out) -> out.values()[row] = Math.absExact(in[0].values()[row]));
            return Kernels.onBuffers(LongFunction.ABS, size);
        }
        BoundExpr zero = Constants.of(operand.kind() == Kind.DURATION ? Interval.of(Duration.ZERO) : 0L);
        return Choices.cases(
                List.of(Comparisons.bind(Comparisons.LESS, List.of(operand, zero)), negate(operand), operand));
    }

    private static void magnitudes(Lane[] in, int rows, Lane out) {
        long[] values = in[0].values();
        long[] results = out.values();
        for (int i = 0; i < rows; i++) {
            results[i] = Math.abs(values[i]);
            if (results[i] < 0) {
                Rowwise.defer(out, i);
            }
        }
    }

    public static BoundExpr sign(BoundExpr operand) {
        BoundExpr sign = Kernels.strict("sign", ValueType.INT64, List.of(float64("sign", operand)), (in, rows, out) -> {
            long[] values = in[0].values();
            long[] signs = out.values();
            for (int i = 0; i < rows; i++) {
                signs[i] = FloatFunction.signOf(values[i]);
            }
        });
        return Kernels.onBuffers(FloatFunction.SIGN, sign);
    }

    /** Rounds to a constant number of decimal places, which may be negative. */
    public static BoundExpr round(String name, RoundingMode mode, List<BoundExpr> operands) {
        BoundExpr value = number(name, operands.get(0));
        Object given = operands.size() < 2 ? (Object) 0L : Constants.valueOf(operands.get(1));
        if (!(given instanceof Long places)) {
            throw new RequestException(name + " needs a constant integer as its number of digits");
        }
        int digits = (int) Math.max(-MOST_DIGITS, Math.min(MOST_DIGITS, places));
        String label = name + "[" + digits + "]";
        if (value.kind() == Kind.FLOAT) {
            BoundExpr rounded = Kernels.strict(
                    label,
                    ValueType.FLOAT64,
                    List.of(float64(name, value)),
                    (in, rows, out) -> roundFloats(mode, digits, in[0].values(), rows, out.values()));
            return digits == 0 && (mode == RoundingMode.FLOOR || mode == RoundingMode.CEILING)
                    ? Kernels.onBuffers(FloatFunction.valueOf(mode.name()), rounded)
                    : rounded;
        }
        if (digits >= value.type().scale()) {
            return value;
        }
        ValueType type = value.kind() == Kind.DECIMAL
                ? ValueType.decimal(Int128.PRECISION, Math.max(0, digits))
                : ValueType.INT64;
        BoundExpr decimal = Casts.asLanesOf(
                value, ValueType.decimal(Int128.PRECISION, value.type().scale()));
        int dropped = value.type().scale() - digits;
        return Kernels.rowwise(
                label,
                type,
                List.of(decimal),
                Math.max(dropped, -digits) > Int128.LONG_DIGITS
                        ? null
                        : NumberCasts.rescaling(decimal.type(), dropped, mode, Math.max(0, -digits), type),
                (in, row, out) -> Values.set(
                        ((BigDecimal) Values.get(decimal.type(), in[0], row)).setScale(digits, mode), type, out, row));
    }

    private static void roundFloats(RoundingMode mode, int digits, long[] values, int rows, long[] results) {
        double unit = Math.pow(10, Math.abs(digits));
        // With the double just below a half, exactly the halves and more reach the next whole number.
        double nudge = mode == RoundingMode.HALF_UP ? Math.nextDown(0.5) : 0;
        for (int i = 0; i < rows; i++) {
            double x = Lane.toDouble(values[i]);
            double scaled = digits < 0 ? x / unit : x * unit;
            double whole = mode == RoundingMode.FLOOR
                    ? Math.floor(scaled)
                    : mode == RoundingMode.CEILING
                            ? Math.ceil(scaled)
                            : Math.copySign(Math.floor(Math.abs(scaled) + nudge), scaled);
            double rounded = digits > 0 ? whole / unit : whole * unit;
            results[i] = Double.isFinite(rounded)
                    ? Lane.toBits(rounded)
                    : Double.doubleToLongBits(digits < 0 && Double.isInfinite(unit) && Double.isFinite(x) ? 0 : x);
        }
    }
}
