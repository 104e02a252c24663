package dev.mullion.engine.scalar.cast;

import dev.mullion.engine.column.buffer.BufferKernel;
import dev.mullion.engine.column.buffer.FloatFunction;
import dev.mullion.engine.column.buffer.LongFunction;
import dev.mullion.engine.column.buffer.ValueKernel;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.text.Texts;
import dev.mullion.model.RequestException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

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
        String name = lenient ? "try_cast" : "cast";
        if (widens(from, to)) {
            BoundExpr copy = Kernels.of(name, to, List.of(expr), (in, rows, out) -> {
                out.copy(0, rows, in[0], 0, to.kind() == Kind.DECIMAL);
                out.copyBytesOf(in[0]);
            });
            return Kernels.onBuffers(operands -> ValueKernel.of(operands.get(0)), copy);
        }
        BoundExpr cast = Kernels.rowwise(
                name,
                to,
                List.of(expr),
                fastPath(from, to),
                (in, row, out) -> convertOne(from, to, lenient, in[0], row, out));
        BufferKernel.Binder binder = binder(from.kind(), to);
        return binder == null ? cast : Kernels.onBuffers(binder, cast);
    }

    private static BufferKernel.@Nullable Binder binder(Kind from, ValueType to) {
        Layout layout = Layout.of(to.arrow());
        if (from == Kind.INTEGER && to.kind() == Kind.INTEGER) {
            return layout == Layout.INT32 ? LongFunction.TO_INT32 : null;
        } else if (from == Kind.INTEGER && to.equals(ValueType.FLOAT64)) {
            return LongFunction.TO_FLOAT64;
        }
        return from == Kind.FLOAT && layout == Layout.FLOAT32 ? FloatFunction.TO_FLOAT32 : null;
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

    private static @Nullable ScalarKernel fastPath(ValueType from, ValueType to) {
        if (from.kind().isBytes() || to.kind().isBytes()) {
            return to.kind() == Kind.TEXT ? ToText.fastPath(from) : FromText.fastPath(to);
        }
        return from.kind().isTemporal() ? TemporalCasts.fastPath(from, to) : NumberCasts.fastPath(from, to);
    }
}
