package dev.mullion.engine.simd;

import static java.lang.Double.doubleToLongBits;
import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

/** The loops in plain Java. The twins use them for the rows that fill no whole vector. */
class ScalarLoops implements Loops {
    private static final long INFINITY = 0x7FF0_0000_0000_0000L;
    private static final long NAN = 0x7FF8_0000_0000_0000L;

    @Override
    public void subtract(long[] a, int aFrom, long[] b, int bFrom, long[] out, int outFrom, int count) {
        for (int i = 0; i < count; i++) {
            out[outFrom + i] = doubleToRawLongBits(longBitsToDouble(a[aFrom + i]) - longBitsToDouble(b[bFrom + i]));
        }
    }

    @Override
    public void divide(long[] a, long[] b, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = doubleToRawLongBits(longBitsToDouble(a[i]) / longBitsToDouble(b[i]));
        }
    }

    @Override
    public void add(long[] a, long[] b, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = doubleToLongBits(longBitsToDouble(a[i]) + longBitsToDouble(b[i]));
        }
    }

    @Override
    public void multiply(long[] a, long[] b, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = doubleToLongBits(longBitsToDouble(a[i]) * longBitsToDouble(b[i]));
        }
    }

    /** In integer arithmetic alone, which the JIT compiler can turn into vector instructions. */
    @Override
    public void encodeDoubles(long[] values, long flip, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            long magnitude = values[i] & Long.MAX_VALUE;
            long isNan = (INFINITY - magnitude) >> 63;
            long isNegative = (values[i] & -magnitude) >> 63;
            long number = magnitude ^ isNegative;
            out[i] = number ^ ((number ^ NAN) & isNan) ^ flip;
        }
    }

    @Override
    public boolean ascends(long[] values, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            if (values[i] < values[i - 1]) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void widen(long[] extent, long[] values, int from, int to) {
        long min = extent[0];
        long max = extent[1];
        for (int i = from; i < to; i++) {
            long value = values[i];
            if (value < min) {
                min = value;
            }
            if (value > max) {
                max = value;
            }
        }
        extent[0] = min;
        extent[1] = max;
    }
}
