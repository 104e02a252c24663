package dev.mullion.engine.scalar.cast;

import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.Decimal256Column;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.Nesting;
import dev.mullion.engine.scalar.number.Int128;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Brings decimal256, which lanes cannot hold, into the types that they can. A value of more than 38 digits is a fault of
 * its row, so it is an error only where it is needed.
 */
public final class Decimal256Casts {
    private Decimal256Casts() {}

    /** Turns the first rows of a lane, as {@link Decimal256Column#read} left them, into the result. */
    @FunctionalInterface
    private interface Conversion {
        void apply(Decimal256Column source, int from, int count, Lane lane);
    }

    public static boolean isDecimal256(ValueType type) {
        return type.arrow() instanceof ArrowType.Decimal decimal && decimal.getBitWidth() == 256;
    }

    /**
     * The same numbers as decimal128.
     *
     * @param column the name of the column that they come from, for the error
     */
    public static BoundExpr narrow(BoundExpr wide, String column) {
        ValueType type = ValueType.decimal(
                Math.min(Int128.PRECISION, wide.type().precision()), wide.type().scale());
        return checked(converted(wide, type, (source, from, count, lane) -> {}), wide.type(), column, false);
    }

    /** The numbers in a type on the way to a cast's, which loses no value that the cast could give. */
    public static BoundExpr towards(BoundExpr wide, ValueType target, String column, boolean orNull) {
        int scale = wide.type().scale();
        if (target.kind() == Kind.TEXT) {
            return converted(
                    wide, ValueType.TEXT, (source, from, count, lane) -> toText(source, from, count, lane, scale));
        } else if (target.kind() == Kind.FLOAT || target.kind() == Kind.BOOLEAN) {
            return converted(
                    wide, ValueType.FLOAT64, (source, from, count, lane) -> toFloat(source, from, count, lane, scale));
        }
        int kept = Math.min(scale, target.scale());
        BoundExpr rounded = converted(wide, ValueType.decimal(Int128.PRECISION, kept), (source, from, count, lane) -> {
            if (kept < scale) {
                round(source, from, count, lane, scale - kept);
            }
        });
        return checked(rounded, wide.type(), column, orNull);
    }

    private static BoundExpr converted(BoundExpr wide, ValueType type, Conversion conversion) {
        return Nesting.columnwise("from_decimal256", type, List.of(wide), (in, batches, context) -> {
            Decimal256Column source = new Decimal256Column(in.get(0));
            try (ColumnWriter writer = new ColumnWriter(type, batches, context)) {
                context.workers().forRanges(batches.rows(), context.sizes().tile(), (from, to, scratch) -> {
                    Lane lane = Lane.borrow(scratch, to - from);
                    source.read(from, to - from, lane);
                    conversion.apply(source, from, to - from, lane);
                    writer.write(from, to - from, lane, 0);
                });
                return writer.finish();
            }
        });
    }

    private static void toText(Decimal256Column source, int from, int count, Lane lane, int scale) {
        for (int i = 0; i < count; i++) {
            if (lane.valid()[i] != 0) {
                Values.setText(new BigDecimal(source.get(from + i), scale).toPlainString(), lane, i);
            }
        }
    }

    private static void toFloat(Decimal256Column source, int from, int count, Lane lane, int scale) {
        long[] values = lane.values();
        long[] high = lane.high();
        for (int i = 0; i < count; i++) {
            if (lane.valid()[i] != 0) {
                values[i] = Lane.toBits(
                        high[i] == Decimal256Column.TOO_WIDE
                                ? new BigDecimal(source.get(from + i), scale).doubleValue()
                                : Int128.toDouble(high[i], values[i], scale));
            }
        }
    }

    private static void round(Decimal256Column source, int from, int count, Lane lane, int droppedDigits) {
        for (int i = 0; i < count; i++) {
            if (lane.valid()[i] != 0) {
                BigInteger rounded = new BigDecimal(source.get(from + i), droppedDigits)
                        .setScale(0, RoundingMode.HALF_UP)
                        .unscaledValue();
                lane.values()[i] = rounded.longValue();
                lane.high()[i] = rounded.bitLength() < 2 * Long.SIZE
                        ? rounded.shiftRight(Long.SIZE).longValue()
                        : Decimal256Column.TOO_WIDE;
            }
        }
    }

    private static BoundExpr checked(BoundExpr unchecked, ValueType wide, String column, boolean orNull) {
        Lane.Fault overflow = new Lane.Fault(
                "overflow: a " + wide + " of column \"" + column + "\" has more than the " + Int128.PRECISION
                        + " digits that decimals compute with; cast it to double, or to a decimal of fewer places",
                null);
        String name = orNull ? "fitting_or_null" : "fitting";
        return Kernels.of(name, unchecked.type(), List.of(unchecked), (in, rows, out) -> {
            out.copy(0, rows, in[0], 0, true);
            long[] low = out.values();
            long[] high = out.high();
            byte[] valid = out.valid();
            for (int i = 0; i < rows; i++) {
                if (valid[i] != 0 && !Int128.fitsPrecision38(high[i], low[i])) {
                    valid[i] = 0;
                    if (!orNull) {
                        out.fail(i, overflow);
                    }
                }
            }
        });
    }
}
