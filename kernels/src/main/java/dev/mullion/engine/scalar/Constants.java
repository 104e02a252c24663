package dev.mullion.engine.scalar;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Interval;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** Expressions that have one value on every row. */
public final class Constants {
    private static final ValueType CALENDAR = ValueType.of(new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO));

    /** Text can grow exponentially with nesting, and binding a request must stay quick. */
    private static final int LONGEST_FOLDED = 1000;

    private Constants() {}

    /** A literal, with the type that its class and digits suggest. */
    public static BoundExpr of(@Nullable Object value) {
        if (value instanceof BigDecimal decimal
                && Math.max(decimal.precision() - Math.min(0L, decimal.scale()), decimal.scale()) > Int128.PRECISION) {
            return of(decimal.doubleValue());
        }
        if (value instanceof Interval interval && interval.hasPlainDays()) {
            // 1 DAY and 24 HOUR are one constant.
            return of(new Interval(interval.months(), interval.calendarDays(), interval.time(), false));
        }
        BoundExpr expr = typed(value, typeOf(value));
        try {
            if (expr.kind() != Kind.OPAQUE) {
                fill(expr, 1, Lane.withRoomFor(1));
            }
            return expr;
        } catch (ArithmeticException | DateTimeException e) {
            throw new RequestException("the constant " + value + " is out of range");
        }
    }

    public static BoundExpr typed(@Nullable Object value, ValueType type) {
        return new BoundExpr(new Operation.Constant(value), List.of(), type);
    }

    private static ValueType typeOf(@Nullable Object value) {
        if (value == null) {
            return ValueType.NULL;
        } else if (value instanceof Boolean) {
            return ValueType.BOOLEAN;
        } else if (value instanceof Long) {
            return ValueType.INT64;
        } else if (value instanceof Double) {
            return ValueType.FLOAT64;
        } else if (value instanceof BigDecimal decimal) {
            return ValueType.decimal(
                    Math.max(decimal.precision() - Math.min(0, decimal.scale()), decimal.scale()),
                    Math.max(0, decimal.scale()));
        } else if (value instanceof LocalDate) {
            return ValueType.DATE32;
        } else if (value instanceof LocalTime time) {
            return ValueType.of(new ArrowType.Time(unitFor(time.getNano()), 64));
        } else if (value instanceof LocalDateTime time) {
            return ValueType.timestamp(unitFor(time.getNano()), null);
        } else if (value instanceof Instant instant) {
            return ValueType.timestamp(unitFor(instant.getNano()), "UTC");
        } else if (value instanceof Interval interval) {
            return interval.followsCalendar()
                    ? CALENDAR
                    : ValueType.duration(unitFor(interval.time().getNano()));
        }
        return ValueType.TEXT;
    }

    private static TimeUnit unitFor(int nanos) {
        return nanos % 1000 == 0 ? TimeUnit.MICROSECOND : TimeUnit.NANOSECOND;
    }

    public static boolean isConstant(BoundExpr expr) {
        return expr.operation() instanceof Operation.Constant;
    }

    /** The value of a constant; null for any other expression too. */
    public static @Nullable Object valueOf(BoundExpr expr) {
        return expr.operation() instanceof Operation.Constant constant ? constant.value() : null;
    }

    /** The value of an argument that must be constant text. */
    public static String text(String function, BoundExpr argument) {
        if (valueOf(argument) instanceof String text) {
            return text;
        }
        throw Kernels.wrongTypes(function, "constant text", List.of(argument));
    }

    public static void fill(BoundExpr constant, int rows, Lane lane) {
        Object value = valueOf(constant);
        Arrays.fill(lane.valid(), 0, rows, (byte) (value == null ? 0 : 1));
        if (value != null && constant.kind() != Kind.OPAQUE) {
            Values.set(value, constant.type(), lane, 0);
            Arrays.fill(lane.values(), 0, rows, lane.values()[0]);
            if (constant.kind() == Kind.DECIMAL) {
                Arrays.fill(lane.high(), 0, rows, lane.high()[0]);
            }
        }
    }

    private static long textLength(List<BoundExpr> constants) {
        return constants.stream()
                .mapToLong(expr -> valueOf(expr) instanceof String text ? text.length() : 0)
                .sum();
    }

    /** The expression as a constant if its operands are, unless that fails: the rows that would fail may never come. */
    static BoundExpr fold(BoundExpr expr) {
        if (!(expr.operation() instanceof Operation.Elementwise scalar)
                || expr.kind() == Kind.BINARY
                || !expr.operands().stream().allMatch(Constants::isConstant)
                || (expr.kind() == Kind.TEXT && textLength(expr.operands()) > LONGEST_FOLDED)) {
            return expr;
        }
        Lane[] operands = Stream.generate(() -> Lane.withRoomFor(1))
                .limit(expr.operands().size())
                .toArray(Lane[]::new);
        for (int i = 0; i < operands.length; i++) {
            fill(expr.operands().get(i), 1, operands[i]);
        }
        Lane out = Lane.withRoomFor(1);
        scalar.kernel().apply(operands, 1, out);
        try {
            return out.hasFaults()
                    ? expr
                    : typed(out.valid()[0] == 0 ? null : Values.get(expr.type(), out, 0), expr.type());
        } catch (ArithmeticException | DateTimeException beyondTheCalendar) {
            return expr;
        }
    }
}
