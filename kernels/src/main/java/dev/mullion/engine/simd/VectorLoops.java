package dev.mullion.engine.simd;

import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.NEG;
import static jdk.incubator.vector.VectorOperators.XOR;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The Vector API twins. Only {@link Loops} names this class, so it is never loaded without its module. */
final class VectorLoops extends ScalarLoops {
    private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;
    private static final int STEP = LONGS.length();
    private static final VectorSpecies<Double> FOUR = DoubleVector.SPECIES_256;
    private static final int RUN = 512;
    private static final long INFINITY = Double.doubleToLongBits(Double.POSITIVE_INFINITY);
    private static final long NAN = Double.doubleToLongBits(Double.NaN);

    @Override
    public void subtract(long[] a, int aFrom, long[] b, int bFrom, long[] out, int outFrom, int count) {
        int whole = LONGS.loopBound(count);
        for (int i = 0; i < whole; i += STEP) {
            doubles(a, aFrom + i)
                    .sub(doubles(b, bFrom + i))
                    .reinterpretAsLongs()
                    .intoArray(out, outFrom + i);
        }
        super.subtract(a, aFrom + whole, b, bFrom + whole, out, outFrom + whole, count - whole);
    }

    @Override
    public void divide(long[] a, long[] b, long[] out, int from, int to) {
        int end = from + LONGS.loopBound(to - from);
        for (int i = from; i < end; i += STEP) {
            doubles(a, i).div(doubles(b, i)).reinterpretAsLongs().intoArray(out, i);
        }
        super.divide(a, b, out, end, to);
    }

    @Override
    public void add(long[] a, long[] b, long[] out, int from, int to) {
        int end = from + LONGS.loopBound(to - from);
        for (int i = from; i < end; i += STEP) {
            withOneNaN(doubles(a, i).add(doubles(b, i))).intoArray(out, i);
        }
        super.add(a, b, out, end, to);
    }

    @Override
    public void multiply(long[] a, long[] b, long[] out, int from, int to) {
        int end = from + LONGS.loopBound(to - from);
        for (int i = from; i < end; i += STEP) {
            withOneNaN(doubles(a, i).mul(doubles(b, i))).intoArray(out, i);
        }
        super.multiply(a, b, out, end, to);
    }

    @Override
    public void encodeDoubles(long[] values, long flip, long[] out, int from, int to) {
        int end = from + LONGS.loopBound(to - from);
        for (int i = from; i < end; i += STEP) {
            LongVector bits = withOneNaN(doubles(values, i).add(0.0));
            LongVector ifNegative = bits.lanewise(LSHR, 63).lanewise(NEG).lanewise(LSHR, 1);
            bits.lanewise(XOR, ifNegative).lanewise(XOR, flip).intoArray(out, i);
        }
        super.encodeDoubles(values, flip, out, end, to);
    }

    @Override
    public boolean ascends(long[] values, int from, int to) {
        int end = from + LONGS.loopBound(Math.max(0, to - from - 1));
        for (int i = from; i < end; i += STEP) {
            if (longs(values, i + 1).lt(longs(values, i)).anyTrue()) {
                return false;
            }
        }
        return super.ascends(values, end, to);
    }

    @Override
    public void widen(long[] extent, long[] values, int from, int to) {
        int end = from + LONGS.loopBound(to - from);
        // After the first few values, hardly any lies outside what has been seen.
        for (int i = from; i < end; i += STEP) {
            LongVector next = longs(values, i);
            if (next.lt(extent[0]).or(next.compare(GT, extent[1])).anyTrue()) {
                super.widen(extent, values, i, i + STEP);
            }
        }
        super.widen(extent, values, end, to);
    }

    @Override
    public void widenMagnitudes(long[] extent, long[] values, int from, int to) {
        int end = from + LONGS.loopBound(to - from);
        for (int i = from; i < end; i += STEP) {
            LongVector magnitudes = longs(values, i).and(Long.MAX_VALUE);
            LongVector lessOne = magnitudes.sub(1).and(Long.MAX_VALUE);
            if (lessOne.lt(extent[0] - 1).or(magnitudes.compare(GT, extent[1])).anyTrue()) {
                super.widenMagnitudes(extent, values, i, i + STEP);
            }
        }
        super.widenMagnitudes(extent, values, end, to);
    }

    @Override
    public void sumParts(long[] values, int count, double shift, double[] totals) {
        int end = LONGS.loopBound(count);
        DoubleVector highs = DoubleVector.zero(DoubleVector.SPECIES_PREFERRED);
        DoubleVector lows = highs;
        for (int i = 0; i < end; i += STEP) {
            DoubleVector next = doubles(values, i);
            DoubleVector upper = next.add(shift).sub(shift);
            highs = highs.add(upper);
            lows = lows.add(next.sub(upper));
        }
        totals[0] = highs.reduceLanes(VectorOperators.ADD);
        totals[1] = lows.reduceLanes(VectorOperators.ADD);
        addParts(values, end, count, shift, totals);
    }

    /** The parts are stored first, and then summed in place, a run that fits the first-level cache at a time. */
    @Override
    public void prefixSums(long[] values, int from, int to, double shift, double[] highs, double[] lows) {
        int done = from;
        for (; STEP >= FOUR.length() && to - done >= RUN; done += RUN) {
            for (int i = done; i < done + RUN; i += STEP) {
                DoubleVector next = doubles(values, i);
                DoubleVector upper = next.add(shift).sub(shift);
                upper.intoArray(highs, i + 1);
                next.sub(upper).intoArray(lows, i + 1);
            }
            accumulate(highs, done);
            accumulate(lows, done);
        }
        super.prefixSums(values, done, to, shift, highs, lows);
    }

    /** A total is the one four places back plus the last four parts, which are read before their places are written. */
    private static void accumulate(double[] parts, int total) {
        DoubleVector lastFour = lastFour(parts, total + 4);
        for (int i = total + 1; i < total + 4; i++) {
            parts[i] += parts[i - 1];
        }
        DoubleVector totals = DoubleVector.fromArray(FOUR, parts, total);
        for (int i = total + 4; i < total + RUN - 4; i += 4) {
            totals = totals.add(lastFour);
            lastFour = lastFour(parts, i + 4);
            totals.intoArray(parts, i);
        }
        totals.add(lastFour).intoArray(parts, total + RUN - 4);
        parts[total + RUN] += parts[total + RUN - 1];
    }

    private static DoubleVector lastFour(double[] parts, int at) {
        DoubleVector earlier =
                DoubleVector.fromArray(FOUR, parts, at - 3).add(DoubleVector.fromArray(FOUR, parts, at - 2));
        return earlier.add(DoubleVector.fromArray(FOUR, parts, at - 1).add(DoubleVector.fromArray(FOUR, parts, at)));
    }

    private static LongVector withOneNaN(DoubleVector values) {
        LongVector bits = values.reinterpretAsLongs();
        return bits.blend(NAN, bits.and(Long.MAX_VALUE).compare(GT, INFINITY));
    }

    private static LongVector longs(long[] values, int at) {
        return LongVector.fromArray(LONGS, values, at);
    }

    private static DoubleVector doubles(long[] bits, int at) {
        return longs(bits, at).reinterpretAsDoubles();
    }
}
