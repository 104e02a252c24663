package dev.mullion.engine.order;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;

/** Longs whose signed order is the order of the values that they stand for. */
public final class SortCode {
    private static final long INFINITY = Double.doubleToLongBits(Double.POSITIVE_INFINITY);
    private static final long NAN = Double.doubleToLongBits(Double.NaN);

    private SortCode() {}

    /** Every NaN is one value, above infinity, and -0 is 0. */
    public static long of(double value) {
        return flipNegative(Double.doubleToLongBits(value + 0.0));
    }

    /** The code of one lane value of a fixed kind; for a decimal, that of its low half. */
    public static long of(Kind kind, long value) {
        if (kind == Kind.FLOAT) {
            return of(Lane.toDouble(value));
        }
        return kind == Kind.UNSIGNED || kind == Kind.DECIMAL ? value ^ Long.MIN_VALUE : value;
    }

    /** Turns a double's bits into a code that keeps -0 below 0, and such a code back into bits. */
    public static long flipNegative(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }

    /** The codes of many lane values. The arrays may be the same. */
    public static void encode(Kind kind, boolean descending, long[] values, int count, long[] codes) {
        long flip = (descending ? -1 : 0) ^ of(kind, 0);
        if (kind == Kind.FLOAT) {
            encodeDoubles(values, flip, count, codes);
        } else if (flip != 0 || values != codes) {
            for (int i = 0; i < count; i++) {
                codes[i] = values[i] ^ flip;
            }
        }
    }

    /** In integer arithmetic alone, which the JIT compiler can turn into vector instructions. */
    private static void encodeDoubles(long[] values, long flip, int count, long[] codes) {
        for (int i = 0; i < count; i++) {
            long magnitude = values[i] & Long.MAX_VALUE;
            long isNan = (INFINITY - magnitude) >> 63;
            long isNegative = (values[i] & -magnitude) >> 63;
            long number = magnitude ^ isNegative;
            codes[i] = number ^ ((number ^ NAN) & isNan) ^ flip;
        }
    }
}
