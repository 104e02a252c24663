package dev.mullion.engine.simd;

/**
 * The longs from {@code least} to {@code least + span}, which may wrap around, among keys that are in the order of their values.
 *
 * @param mask the bits of a value that count
 * @param ofDoubles whether those are the bits of a double, and else a key as they are
 * @param span not negative
 */
public record KeyRange(long mask, boolean ofDoubles, long least, long span) {
    /** Both zeros have the key 0. */
    public static long keyOfDouble(long bits) {
        long sign = bits >> 63;
        return (bits ^ (sign >>> 1)) - sign;
    }

    /** 1 or 0, with no branch to mispredict. */
    long isOutside(long value) {
        long distance = (ofDoubles ? keyOfDouble(value & mask) : value & mask) - least;
        return (distance | (span - distance)) >>> 63;
    }
}
