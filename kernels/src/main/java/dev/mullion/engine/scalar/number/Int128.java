package dev.mullion.engine.scalar.number;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.stream.LongStream;

/** Signed 128-bit integers as their two halves, which is how lanes hold decimals. */
public final class Int128 {
    public static final int PRECISION = 38;

    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();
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

    /** The nearest double to a decimal. */
    public static double toDouble(long high, long low, int scale) {
        boolean isExact = fitsLong(high, low)
                && low > -(1L << 53)
                && low < 1L << 53
                && scale >= 0
                && scale < POWERS_OF_TEN.length;
        return isExact
                ? (double) low / (double) POWERS_OF_TEN[scale]
                : toBigDecimal(high, low, scale).doubleValue();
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
