package dev.mullion.engine.simd;

import static java.lang.Double.doubleToLongBits;
import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

/** The loops in plain Java. The twins use them for the rows that fill no whole vector. */
class ScalarLoops implements Loops {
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

    @Override
    public void squareRoot(long[] a, long[] out, int from, int to) {
        for (int i = from; i < to; i++) {
            out[i] = doubleToLongBits(Math.sqrt(longBitsToDouble(a[i])));
        }
    }

    @Override
    public void lowestBits(long[] values, int from, int words, long[] bits) {
        for (int word = 0; word < words; word++) {
            long found = 0;
            for (int i = 0, first = from + word * Long.SIZE; i < Long.SIZE; i++) {
                found |= (values[first + i] & 1) << i;
            }
            bits[word] = found;
        }
    }

    @Override
    public void outside(KeyRange range, long[] values, int words, long[] bits) {
        for (int word = 0; word < words; word++) {
            long found = 0;
            for (int i = word * Long.SIZE, end = i + Long.SIZE; i < end; i++) {
                found = 2 * found + range.isOutside(values[i]);
            }
            bits[word] = Long.reverse(found);
        }
    }

    @Override
    public void outside(int least, int span, int[] values, int words, long[] bits) {
        long longest = Integer.toUnsignedLong(span);
        for (int word = 0; word < words; word++) {
            long found = 0;
            for (int i = word * Long.SIZE, end = i + Long.SIZE; i < end; i++) {
                found = 2 * found + ((longest - Integer.toUnsignedLong(values[i] - least)) >>> 63);
            }
            bits[word] = Long.reverse(found);
        }
    }

    @Override
    public void widen(int[] extent, int[] values, int from, int to) {
        int min = extent[0];
        int max = extent[1];
        for (int i = from; i < to; i++) {
            min = Math.min(min, values[i]);
            max = Math.max(max, values[i]);
        }
        extent[0] = min;
        extent[1] = max;
    }

    @Override
    public void widenMagnitudes(int[] extent, long[] values, int from, int to) {
        int least = extent[0];
        int greatest = extent[1];
        for (int i = from; i < to; i++) {
            int upper = (int) (values[i] >>> Integer.SIZE) & Integer.MAX_VALUE;
            // After the first few values, hardly any lies outside what has been seen.
            if (upper > greatest) {
                greatest = upper;
            }
            int lessOne = (int) ((values[i] - 1) >>> Integer.SIZE) & Integer.MAX_VALUE;
            if (lessOne < least) {
                least = lessOne;
            }
        }
        extent[0] = least;
        extent[1] = greatest;
    }

    @Override
    public void sumParts(long[] values, int from, int to, double shift, double[] totals) {
        totals[0] = 0;
        totals[1] = 0;
        addParts(values, from, to, shift, totals);
    }

    static void addParts(long[] values, int from, int to, double shift, double[] totals) {
        double high = totals[0];
        double low = totals[1];
        for (int i = from; i < to; i++) {
            double value = longBitsToDouble(values[i]);
            double upper = (value + shift) - shift;
            high += upper;
            low += value - upper;
        }
        totals[0] = high;
        totals[1] = low;
    }

    @Override
    public boolean roundSums(Sums.Differences sums, double fewest, long[] out, int at, int count) {
        return roundSums(sums, fewest, out, at, 0, count);
    }

    static boolean roundSums(Sums.Differences sums, double fewest, long[] out, int at, int from, int to) {
        boolean enough = true;
        for (int i = from; i < to; i++) {
            out[at + i] = doubleToRawLongBits(sums.high(i) + sums.low(i));
            enough &= sums.count(i) >= fewest;
        }
        return enough;
    }

    @Override
    public boolean roundMeans(Sums.Differences sums, double fewest, long[] out, int at, int count) {
        return roundMeans(sums, fewest, out, at, 0, count);
    }

    static boolean roundMeans(Sums.Differences sums, double fewest, long[] out, int at, int from, int to) {
        boolean enough = true;
        for (int i = from; i < to; i++) {
            double high = sums.high(i);
            double low = sums.low(i);
            double count = sums.count(i);
            double sum = high + low;
            double reciprocal = 1 / count;
            double quotient = sum * reciprocal;
            double rest = (low - (sum - high)) - Math.fma(quotient, count, 0 - sum);
            double correction = rest * reciprocal;
            out[at + i] = doubleToRawLongBits(
                    quotient + Math.fma(Math.fma(correction, 0 - count, rest), reciprocal, correction));
            enough &= count >= fewest;
        }
        return enough;
    }
}
