package dev.mullion.engine.scalar.number;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.scalar.Rowwise;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.stream.LongStream;

/** Signed 128-bit integers as their two halves, which is how lanes hold decimals. */
public final class Int128 {
    public static final int PRECISION = 38;

    /** A long holds any number of this many digits. */
    public static final int LONG_DIGITS = 18;

    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();
    private static final double[] UNITS =
            LongStream.of(POWERS_OF_TEN).asDoubleStream().toArray();
    private static final BigInteger LIMIT = BigInteger.TEN.pow(PRECISION);
    private static final long LIMIT_HIGH = LIMIT.shiftRight(Long.SIZE).longValue();
    private static final long LIMIT_LOW = LIMIT.longValue();

    private Int128() {}

    /** Ten to a power from 0 to 18. */
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    public static boolean fitsLong(long high, long low) {
        return high == low >> 63;
    }

    /** For a fast path on exact numbers: defers the rows that a signed long does not hold. */
    public static void deferWide(Kind kind, Lane in, int rows, Lane out) {
        if (kind == Kind.DECIMAL || kind == Kind.UNSIGNED) {
            long[] low = in.values();
            long[] high = kind == Kind.DECIMAL ? in.high() : null;
            for (int i = 0; i < rows; i++) {
                if (!fitsLong(high == null ? 0 : high[i], low[i])) {
                    Rowwise.defer(out, i);
                }
            }
        }
    }

    /** Makes decimals of the longs in a lane. */
    public static void extendSigns(Lane lane, int rows) {
        long[] low = lane.values();
        long[] high = lane.high();
        for (int i = 0; i < rows; i++) {
            high[i] = low[i] >> 63;
        }
    }

    public static boolean fitsPrecision38(long high, long low) {
        return compare(high, low, LIMIT_HIGH, LIMIT_LOW) < 0 && compare(high, low, ~LIMIT_HIGH, -LIMIT_LOW) > 0;
    }

    public static int compare(long highA, long lowA, long highB, long lowB) {
        return highA != highB ? Long.compare(highA, highB) : Long.compareUnsigned(lowA, lowB);
    }

    public static double unsignedToDouble(long bits) {
        return bits >= 0 ? (double) bits : 2.0 * (double) (bits >>> 1 | (bits & 1));
    }

    /** The nearest double to the difference of two longs, which may take 65 bits. */
    public static double subtractToDouble(long a, long b, boolean unsigned) {
        long flip = unsigned ? Long.MIN_VALUE : 0;
        long wrapped = a - b;
        if (((a ^ b) & (a ^ flip ^ wrapped)) < 0) {
            return (a ^ flip) < 0 ? -unsignedToDouble(-wrapped) : unsignedToDouble(wrapped);
        }
        return (double) wrapped;
    }

    /** The nearest double to a long, without a cast where {@link Lane#countAsDouble} is exact. */
    public static double toDouble(long value) {
        return (value + (1L << 51)) >>> 52 == 0 ? Lane.countAsDouble(value) : (double) value;
    }

    /** The nearest double to a decimal. */
    public static double toDouble(long high, long low, int scale) {
        if (fitsLong(high, low) && scale >= 0 && scale <= LONG_DIGITS) {
            double unit = UNITS[scale];
            double rounded = toDouble(low);
            double quotient = rounded / unit;
            if (Math.abs(rounded) < 0x1p53) {
                return quotient;
            }
            // What the two roundings lost, which settles the last bit unless the value is within a hair of a tie.
            double lost = (Math.fma(-quotient, unit, rounded) + (double) (low - (long) rounded)) / unit;
            double nearest = quotient + lost * (1 + 0x1p-30);
            if (nearest == quotient + lost * (1 - 0x1p-30) && rounded < 0x1p63) {
                return nearest;
            }
        }
        return toBigDecimal(high, low, scale).doubleValue();
    }

    public static BigDecimal toBigDecimal(long high, long low, int scale) {
        return fitsLong(high, low)
                ? BigDecimal.valueOf(low, scale)
                : new BigDecimal(
                        new BigInteger(ByteBuffer.allocate(16)
                                .putLong(high)
                                .putLong(low)
                                .array()),
                        scale);
    }
}
