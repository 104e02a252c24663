package dev.mullion.io.parquet.write;

import dev.mullion.io.parquet.write.LeafType.Order;
import org.apache.parquet.format.Statistics;

/**
 * Bounds of integers and floats, found on keys that order as signed longs.
 *
 * <p>A chunk with a NaN gets none. DuckDB, Polars and Spark take NaN for the greatest value, and would skip its rows by
 * bounds that left it out.
 */
final class NumberBounds implements Bounds {
    /** The key of -0.0. */
    private static final long NEGATIVE_ZERO = -1;

    private final int width;
    private final boolean isFloat;

    /** The bits that a key has inverted, always and if the number is negative. */
    private final long flip;

    private final long flipIfNegative;

    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;

    NumberBounds(LeafType type) {
        width = type.width();
        isFloat = type.order() == Order.FLOAT;
        flip = type.order() == Order.UNSIGNED ? Long.MIN_VALUE : 0;
        flipIfNegative = isFloat ? Long.MAX_VALUE >>> (Long.SIZE - Byte.SIZE * width) : 0;
    }

    @Override
    public void add(Values values, int from, int to) {
        long[] words = values.words;
        long least = min;
        long greatest = max;
        for (int i = from; i < to; i++) {
            long key = key(words[i]);
            least = Math.min(least, key);
            greatest = Math.max(greatest, key);
        }
        min = least;
        max = greatest;
    }

    /** Its own inverse. */
    private long key(long bits) {
        return bits ^ flip ^ (bits >> 63 & flipIfNegative);
    }

    @Override
    public void describeIn(Statistics statistics) {
        if (isFloat) {
            if (max > infinity() || min < ~infinity()) {
                return;
            }
            statistics.setNan_count(0);
        }
        if (min <= max) {
            // The format asks for bounds that take in both zeros.
            statistics.setMin_value(plain(isFloat && min == 0 ? NEGATIVE_ZERO : min));
            statistics.setMax_value(plain(isFloat && max == NEGATIVE_ZERO ? 0 : max));
            statistics.setIs_min_value_exact(true).setIs_max_value_exact(true);
        }
    }

    private long infinity() {
        return switch (width) {
            case Short.BYTES -> 0x7C00;
            case Float.BYTES -> Float.floatToRawIntBits(Float.POSITIVE_INFINITY);
            default -> Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);
        };
    }

    private byte[] plain(long key) {
        byte[] bytes = new byte[width];
        for (int i = 0; i < width; i++) {
            bytes[i] = (byte) (key(key) >> (Byte.SIZE * i));
        }
        return bytes;
    }
}
