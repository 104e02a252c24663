package dev.mullion.engine.scalar.number;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.logic.Choices;
import dev.mullion.engine.scalar.logic.Comparisons;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;

/** The functions of one or two numbers. */
public final class Numbers {
    private static final int MOST_DIGITS = 400;

    private Numbers() {}

    public static BoundExpr number(String name, BoundExpr expr) {
        if (!expr.kind().isNumber() && expr.kind() != Kind.NULL) {
            throw Kernels.wrongTypes(name, "a number", List.of(expr));
        }
        return expr.kind() == Kind.NULL ? Casts.to(expr, ValueType.FLOAT64) : expr;
    }

    private static BoundExpr float64(String name, BoundExpr expr) {
        return Casts.toFloat64(number(name, expr));
    }

    /** A function of doubles, by IEEE rules: the logarithm of 0 is minus infinity, and that of -1 is NaN. */
    public static BoundExpr real(String name, BoundExpr operand, DoubleUnaryOperator function) {
        return Kernels.rowwise(
                name,
                ValueType.FLOAT64,
                List.of(float64(name, operand)),
                (in, row, out) -> out.values()[row] =
                        Double.doubleToLongBits(function.applyAsDouble(Lane.toDouble(in[0].values()[row]))));
    }

    public static BoundExpr test(String name, BoundExpr operand, DoublePredicate predicate) {
        return Kernels.rowwise(
                name,
                ValueType.BOOLEAN,
                List.of(float64(name, operand)),
                (in, row, out) -> out.values()[row] = predicate.test(Lane.toDouble(in[0].values()[row])) ? 1 : 0);
    }

    public static BoundExpr real(String name, List<BoundExpr> operands, DoubleBinaryOperator function) {
        return Kernels.rowwise(
                name,
                ValueType.FLOAT64,
                operands.stream().map(expr -> float64(name, expr)).toList(),
                (in, row, out) -> out.values()[row] = Double.doubleToLongBits(function.applyAsDouble(
                        Lane.toDouble(in[0].values()[row]), Lane.toDouble(in[1].values()[row]))));
    }

    /** Exact for powers of two, which {@code floor(log2(x))} relies on. */
    public static double log2(double x) {
        int exponent = Math.getExponent(x);
        return x == Math.scalb(1.0, exponent) ? (Double.isFinite(x) ? exponent : x) : Math.log(x) / Math.log(2);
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
        return Kernels.rowwise(
                "//",
                ValueType.INT64,
                operands.stream().map(expr -> integer("//", expr)).toList(),
                (in, row, out) -> {
                    long dividend = in[0].values()[row];
                    long divisor = in[1].values()[row];
                    if (divisor == 0) {
                        out.valid()[row] = 0;
                    } else {
                        out.values()[row] = divisor == -1 ? Math.negateExact(dividend) : dividend / divisor;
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
            return real("abs", operand, Math::abs);
        }
        BoundExpr zero = Constants.of(operand.kind() == Kind.DURATION ? Interval.of(Duration.ZERO) : 0L);
        return Choices.cases(
                List.of(Comparisons.bind(Comparisons.LESS, List.of(operand, zero)), negate(operand), operand));
    }

    public static BoundExpr sign(BoundExpr operand) {
        return Kernels.rowwise(
                "sign",
                ValueType.INT64,
                List.of(float64("sign", operand)),
                (in, row, out) -> out.values()[row] = (long) Math.signum(Lane.toDouble(in[0].values()[row])));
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
            double unit = Math.pow(10, Math.abs(digits));
            return real(label, value, x -> {
                double rounded = digits < 0 ? whole(x / unit, mode) * unit : whole(x * unit, mode) / unit;
                return Double.isFinite(rounded)
                        ? rounded
                        : digits < 0 && Double.isInfinite(unit) && Double.isFinite(x) ? 0 : x;
            });
        }
        if (digits >= value.type().scale()) {
            return value;
        }
        ValueType type = value.kind() == Kind.DECIMAL
                ? ValueType.decimal(Int128.PRECISION, Math.max(0, digits))
                : ValueType.INT64;
        BoundExpr decimal = Casts.asLanesOf(
                value, ValueType.decimal(Int128.PRECISION, value.type().scale()));
        return Kernels.rowwise(
                label,
                type,
                List.of(decimal),
                (in, row, out) -> Values.set(
                        ((BigDecimal) Values.get(decimal.type(), in[0], row)).setScale(digits, mode), type, out, row));
    }

    private static double whole(double value, RoundingMode mode) {
        double size = Math.floor(Math.abs(value));
        return switch (mode) {
            case FLOOR -> Math.floor(value);
            case CEILING -> Math.ceil(value);
            case DOWN -> Math.copySign(size, value);
            default -> Math.copySign(Math.abs(value) - size >= 0.5 ? size + 1 : size, value);
        };
    }
}
