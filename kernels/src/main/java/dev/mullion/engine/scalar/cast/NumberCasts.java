package dev.mullion.engine.scalar.cast;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.Rowwise;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.number.Divisor;
import dev.mullion.engine.scalar.number.Int128;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** The fast paths of casts among numbers and booleans. They defer what takes more than a long, or does not fit. */
public final class NumberCasts {
    private NumberCasts() {}

    static @Nullable ScalarKernel fastPath(ValueType from, ValueType to) {
        if (to.kind() == Kind.BOOLEAN) {
            return from.kind() == Kind.DECIMAL ? null : (in, rows, out) -> toBooleans(from.kind(), in[0], rows, out);
        }
        if (to.kind() == Kind.FLOAT) {
            return to.bitWidth() < Float.SIZE
                    ? null
                    : (in, rows, out) -> {
                        toDoubles(from, in[0], rows, out.values());
                        narrow(to, rows, out);
                    };
        }
        int digits = to.scale() - from.scale();
        if (Math.abs(digits) > Int128.LONG_DIGITS || (from.kind() == Kind.FLOAT && digits < 0)) {
            return null;
        }
        if (from.kind() != Kind.FLOAT) {
            return rescaling(from, Math.max(0, -digits), RoundingMode.HALF_UP, Math.max(0, digits), to);
        }
        return (in, rows, out) -> {
            if (to.kind() == Kind.DECIMAL) {
                roundDigits(in[0].values(), (double) Int128.powerOfTen(digits), rows, out);
            } else {
                roundToEven(in[0].values(), rows, out);
            }
            scaleInto(to, 1, out.values(), rows, out);
        };
    }

    /** Rounds off some last digits of an exact number, and then appends some zeros; at most 18 of either. */
    public static ScalarKernel rescaling(ValueType from, int dropped, RoundingMode mode, int appended, ValueType to) {
        Divisor divisor = new Divisor(Int128.powerOfTen(dropped));
        return (in, rows, out) -> {
            Int128.deferWide(from.kind(), in[0], rows, out);
            long[] values = in[0].values();
            long[] results = out.values();
            for (int i = 0; dropped > 0 && i < rows; i++) {
                results[i] = divisor.divide(values[i], mode);
            }
            scaleInto(to, Int128.powerOfTen(appended), dropped > 0 ? results : values, rows, out);
        };
    }

    /** Multiplies longs into the unscaled values of an exact type. */
    static void scaleInto(ValueType type, long factor, long[] values, int rows, Lane out) {
        long greatest = type.kind() != Kind.DECIMAL
                ? -1L >>> (Long.SIZE - Math.min(63, type.valueBits()))
                : type.precision() > Int128.LONG_DIGITS ? Long.MAX_VALUE : Int128.powerOfTen(type.precision()) - 1;
        long highest = greatest / factor;
        long lowest = type.isSigned() ? -highest : 0;
        long[] results = out.values();
        for (int i = 0; i < rows; i++) {
            if (values[i] < lowest || values[i] > highest) {
                Rowwise.defer(out, i);
            }
            results[i] = values[i] * factor;
        }
        if (type.kind() == Kind.DECIMAL) {
            Int128.extendSigns(out, rows);
        }
    }

    /**
     * A float is cast by the digits that it shows, which differ from its value by less than its last bit. So the product
     * rounds the same way unless it is within a few last bits of a tie.
     */
    private static void roundDigits(long[] floats, double unit, int rows, Lane out) {
        long[] results = out.values();
        for (int i = 0; i < rows; i++) {
            double scaled = Lane.toDouble(floats[i]) * unit;
            double rounded = Math.rint(scaled);
            results[i] = (long) rounded;
            if (!(Math.abs(scaled - rounded) + Math.abs(scaled) * 0x1p-50 < 0.5)) {
                Rowwise.defer(out, i);
            }
        }
    }

    private static void roundToEven(long[] floats, int rows, Lane out) {
        long[] results = out.values();
        for (int i = 0; i < rows; i++) {
            double rounded = Math.rint(Lane.toDouble(floats[i]));
            results[i] = (long) rounded;
            if (!(Math.abs(rounded) < 0x1p63)) {
                Rowwise.defer(out, i);
            }
        }
    }

    private static void toBooleans(Kind kind, Lane in, int rows, Lane out) {
        long[] values = in.values();
        long[] results = out.values();
        long mask = kind == Kind.FLOAT ? Long.MAX_VALUE : -1;
        for (int i = 0; i < rows; i++) {
            long bits = values[i] & mask;
            results[i] = (bits | -bits) >>> 63;
        }
    }

    private static void toDoubles(ValueType type, Lane in, int rows, long[] doubles) {
        long[] values = in.values();
        switch (type.kind()) {
            case FLOAT -> System.arraycopy(values, 0, doubles, 0, rows);
            case UNSIGNED -> {
                for (int i = 0; i < rows; i++) {
                    doubles[i] = Lane.toBits(Int128.unsignedToDouble(values[i]));
                }
            }
            case DECIMAL -> {
                long[] high = in.high();
                byte[] valid = in.valid();
                for (int i = 0, scale = type.scale(); i < rows; i++) {
                    doubles[i] = Lane.toBits(Int128.toDouble(high[i] & -valid[i], values[i] & -valid[i], scale));
                }
            }
            default -> {
                for (int i = 0; i < rows; i++) {
                    doubles[i] = Lane.toBits(Int128.toDouble(values[i]));
                }
            }
        }
    }

    /** Rounds the doubles in a result to float32, if that is its type. */
    static void narrow(ValueType type, int rows, Lane out) {
        long[] values = out.values();
        for (int i = 0, end = type.bitWidth() == Float.SIZE ? rows : 0; i < end; i++) {
            float narrowed = (float) Lane.toDouble(values[i]);
            values[i] = Lane.toBits(narrowed);
            if (Float.isInfinite(narrowed)) {
                Rowwise.defer(out, i);
            }
        }
    }
}
