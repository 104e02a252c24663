package dev.mullion.engine.scalar.cast;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.engine.scalar.text.Texts;
import dev.mullion.model.RequestException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Conversions between types. A value that does not fit is an error, never wrapped. */
public final class Casts {
    private Casts() {}

    /** The expression with exactly this type. A constant that cannot be converted is refused at once. */
    public static BoundExpr to(BoundExpr expr, ValueType type) {
        BoundExpr cast = convert(expr, type, false);
        Object constant = Constants.valueOf(expr);
        if (constant != null && !Constants.isConstant(cast) && type.kind() != Kind.BINARY) {
            throw new RequestException(complaint(Texts.quote(constant), expr.kind(), type));
        }
        return cast;
    }

    /** The same, but null for a value that cannot be converted. */
    public static BoundExpr orNull(BoundExpr expr, ValueType type) {
        return convert(expr, type, true);
    }

    /** The expression as lanes of this type would hold it, which for a narrower type of the same form it is already. */
    public static BoundExpr asLanesOf(BoundExpr expr, ValueType type) {
        return widens(expr.type(), type) ? expr : to(expr, type);
    }

    /** A number as the bits of doubles. */
    public static BoundExpr toFloat64(BoundExpr expr) {
        return asLanesOf(expr, ValueType.FLOAT64);
    }

    /** The same longs as another type: ticks as integers, or integers as ticks. */
    public static BoundExpr relabel(BoundExpr expr, ValueType type) {
        return Kernels.strict(
                "relabel",
                type,
                List.of(expr),
                (in, rows, out) -> System.arraycopy(in[0].values(), 0, out.values(), 0, rows));
    }

    /** Whether lanes of one type are lanes of the other as they are. */
    public static boolean widens(ValueType from, ValueType to) {
        return from.kind() == to.kind()
                && switch (to.kind()) {
                    case INTEGER -> from.valueBits() <= to.valueBits() && (to.isSigned() || !from.isSigned());
                    case FLOAT -> from.bitWidth() <= to.bitWidth();
                    case DECIMAL -> from.scale() == to.scale() && from.precision() <= to.precision();
                    case DATE, TIME, DURATION -> from.nanosPerTick() == to.nanosPerTick();
                    case TIMESTAMP -> from.nanosPerTick() == to.nanosPerTick() && from.hasZone() == to.hasZone();
                    case BINARY ->
                        !(to.arrow() instanceof ArrowType.FixedSizeBinary)
                                || from.arrow().equals(to.arrow());
                    case OPAQUE -> false;
                    default -> true;
                };
    }

    private static BoundExpr convert(BoundExpr expr, ValueType to, boolean lenient) {
        ValueType from = expr.type();
        // A cast is the way to shed the order that a value has from an ordered dictionary.
        if (from.equals(to) && (expr.levels() == null || from.dictionary() != null)) {
            return expr;
        }
        if (from.kind() == Kind.NULL) {
            return Constants.typed(null, to);
        }
        if (!isPossible(from.kind(), to.kind())) {
            throw new RequestException("cannot convert " + from + " to " + to);
        }
        Quick quick = quick(from, to);
        return Kernels.strict(lenient ? "try_cast" : "cast", to, List.of(expr), (in, rows, out) -> {
            byte[] valid = out.valid();
            for (int row = quick.convert(in[0], 0, rows, out);
                    row < rows;
                    row = quick.convert(in[0], row + 1, rows, out)) {
                if (valid[row] != 0) {
                    convertOne(from, to, lenient, in[0], row, out);
                }
            }
        });
    }

    private static boolean isPossible(Kind from, Kind to) {
        if (from == Kind.OPAQUE || to == Kind.OPAQUE || to == Kind.NULL) {
            return false;
        }
        boolean numeric = (from.isNumber() || from == Kind.BOOLEAN) && (to.isNumber() || to == Kind.BOOLEAN);
        return numeric
                || from == to
                || from == Kind.TEXT
                || to == Kind.TEXT
                || (from == Kind.DATE && to == Kind.TIMESTAMP)
                || (from == Kind.TIMESTAMP && (to == Kind.DATE || to == Kind.TIME));
    }

    private static void convertOne(ValueType from, ValueType to, boolean lenient, Lane in, int row, Lane out) {
        try {
            Object value = Values.get(from, in, row);
            if (value instanceof Instant instant) {
                value = instant.atZone(from.zone());
            } else if (value instanceof Double number && from.bitWidth() < 64 && to.kind() == Kind.TEXT) {
                value = number.floatValue();
            }
            Values.set(value, to, out, row);
        } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
            out.valid()[row] = 0;
            if (!lenient) {
                out.fail(row, complaint(Kernels.describe(from, in, row), from.kind(), to));
            }
        }
    }

    private static String complaint(String value, Kind from, ValueType to) {
        return from == Kind.TEXT ? "cannot read " + value + " as " + to : "overflow: " + value + " does not fit " + to;
    }

    /** Converts rows until it meets one that needs the general way, and returns that row, or else {@code to}. */
    @FunctionalInterface
    private interface Quick {
        int convert(Lane in, int from, int to, Lane out);
    }

    private static Quick quick(ValueType from, ValueType to) {
        if (widens(from, to)) {
            return (in, first, end, out) -> {
                out.copy(first, end - first, in, first, to.kind() == Kind.DECIMAL);
                out.copyBytesOf(in);
                return end;
            };
        }
        if (from.kind().isExact() && to.equals(ValueType.FLOAT64)) {
            return (in, first, end, out) -> toDoubles(from, in, first, end, out);
        }
        int digits = to.scale() - from.scale();
        if ((from.kind().isExact() || from.kind() == Kind.BOOLEAN)
                && to.kind().isExact()
                && digits >= 0
                && digits <= 18) {
            long greatest = to.kind() == Kind.DECIMAL
                    ? (to.precision() > 18 ? Long.MAX_VALUE : Int128.powerOfTen(to.precision()) - 1)
                    : -1L >>> (Long.SIZE - Math.min(63, to.valueBits()));
            return scaling(from.kind(), to.kind(), Int128.powerOfTen(digits), to.isSigned() ? -greatest : 0, greatest);
        }
        boolean sameClock = from.kind() == to.kind()
                ? from.hasZone() == to.hasZone()
                : from.kind() == Kind.DATE && to.kind() == Kind.TIMESTAMP && !to.hasZone();
        if (from.kind().isTemporal() && sameClock && from.nanosPerTick() >= to.nanosPerTick()) {
            return scaling(
                    from.kind(), to.kind(), from.nanosPerTick() / to.nanosPerTick(), -Long.MAX_VALUE, Long.MAX_VALUE);
        }
        return (in, first, end, out) -> first;
    }

    private static int toDoubles(ValueType type, Lane in, int from, int to, Lane out) {
        long[] values = in.values();
        long[] doubles = out.values();
        if (type.kind() == Kind.INTEGER) {
            for (int i = from; i < to; i++) {
                doubles[i] = Lane.toBits((double) values[i]);
            }
        } else if (type.kind() == Kind.UNSIGNED) {
            for (int i = from; i < to; i++) {
                doubles[i] = Lane.toBits(Int128.unsignedToDouble(values[i]));
            }
        } else {
            long[] high = in.high();
            byte[] valid = in.valid();
            for (int i = from, scale = type.scale(); i < to; i++) {
                doubles[i] = valid[i] == 0 ? 0 : Lane.toBits(Int128.toDouble(high[i], values[i], scale));
            }
        }
        return to;
    }

    /** Multiplies the values that fit a long, as far as the products lie between the limits. */
    private static Quick scaling(Kind source, Kind target, long factor, long least, long greatest) {
        long lowest = source == Kind.UNSIGNED ? 0 : least / factor;
        long highest = greatest / factor;
        return (in, from, to, out) -> {
            long[] values = in.values();
            long[] scaled = out.values();
            long[] high = source == Kind.DECIMAL ? in.high() : null;
            long[] scaledHigh = target == Kind.DECIMAL ? out.high() : null;
            for (int i = from; i < to; i++) {
                long value = values[i];
                if (value < lowest || value > highest || (high != null && !Int128.fitsLong(high[i], value))) {
                    return i;
                }
                scaled[i] = value * factor;
                if (scaledHigh != null) {
                    scaledHigh[i] = value >> 63;
                }
            }
            return to;
        };
    }
}
