package dev.mullion.engine.simd;

import static jdk.incubator.vector.DoubleVector.fromArray;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The Vector API twins. Only {@link Loops} names this class, so it is never loaded without its module.
 *
 * <p>Each long loop is {@link NotInlined}, and none passes a vector to or from a method of ours. The JIT compiler does
 * not always inline one, and then every vector becomes an object.
 */
final class VectorLoops extends ScalarLoops {
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;
    private static final int STEP = LONGS.length();
    private static final VectorSpecies<Double> DOUBLES = LONGS.withLanes(double.class);
    private static final IntVector LOWER_HALVES =
            LongVector.broadcast(LONGS, Integer.MAX_VALUE).reinterpretAsInts();
    private static final long[] PLACES = LongStream.range(0, Long.SIZE).toArray();
    private static final int[] INT_BITS =
            IntStream.range(0, Integer.SIZE).map(place -> 1 << place).toArray();
    private static final long INFINITY = Double.doubleToLongBits(Double.POSITIVE_INFINITY);
    private static final long NAN = Double.doubleToLongBits(Double.NaN);

    @Override
    public void subtract(long[] a, int aFrom, long[] b, int bFrom, long[] out, int outFrom, int count) {
        int whole = LONGS.loopBound(count);
        NotInlined.run(() -> {
            for (int i = 0; i < whole; i += STEP) {
                LongVector.fromArray(LONGS, a, aFrom + i)
                        .reinterpretAsDoubles()
                        .sub(LongVector.fromArray(LONGS, b, bFrom + i).reinterpretAsDoubles())
                        .reinterpretAsLongs()
                        .intoArray(out, outFrom + i);
            }
        });
        super.subtract(a, aFrom + whole, b, bFrom + whole, out, outFrom + whole, count - whole);
    }

    @Override
    public void divide(long[] a, long[] b, long[] out, int from, int to) {
        int end = from + LONGS.loopBound(to - from);
        NotInlined.run(() -> {
            for (int i = from; i < end; i += STEP) {
                LongVector.fromArray(LONGS, a, i)
                        .reinterpretAsDoubles()
                        .div(LongVector.fromArray(LONGS, b, i).reinterpretAsDoubles())
                        .reinterpretAsLongs()
                        .intoArray(out, i);
            }
        });
        super.divide(a, b, out, end, to);
    }

    @Override
    public void add(long[] a, long[] b, long[] out, int from, int to) {
        int end = from + LONGS.loopBound(to - from);
        NotInlined.run(() -> {
            for (int i = from; i < end; i += STEP) {
                LongVector bits = LongVector.fromArray(LONGS, a, i)
                        .reinterpretAsDoubles()
                        .add(LongVector.fromArray(LONGS, b, i).reinterpretAsDoubles())
                        .reinterpretAsLongs();
                bits.blend(NAN, bits.and(Long.MAX_VALUE).compare(GT, INFINITY)).intoArray(out, i);
            }
        });
        super.add(a, b, out, end, to);
    }

    @Override
    public void multiply(long[] a, long[] b, long[] out, int from, int to) {
        int end = from + LONGS.loopBound(to - from);
        NotInlined.run(() -> {
            for (int i = from; i < end; i += STEP) {
                LongVector bits = LongVector.fromArray(LONGS, a, i)
                        .reinterpretAsDoubles()
                        .mul(LongVector.fromArray(LONGS, b, i).reinterpretAsDoubles())
                        .reinterpretAsLongs();
                bits.blend(NAN, bits.and(Long.MAX_VALUE).compare(GT, INFINITY)).intoArray(out, i);
            }
        });
        super.multiply(a, b, out, end, to);
    }

    @Override
    public void squareRoot(long[] a, long[] out, int from, int to) {
        int end = from + LONGS.loopBound(to - from);
        NotInlined.run(() -> {
            for (int i = from; i < end; i += STEP) {
                LongVector bits = LongVector.fromArray(LONGS, a, i)
                        .reinterpretAsDoubles()
                        .sqrt()
                        .reinterpretAsLongs();
                bits.blend(NAN, bits.and(Long.MAX_VALUE).compare(GT, INFINITY)).intoArray(out, i);
            }
        });
        super.squareRoot(a, out, end, to);
    }

    @Override
    public void lowestBits(long[] values, int from, int words, long[] bits) {
        NotInlined.run(() -> {
            for (int word = 0; word < words; word++) {
                LongVector found = LongVector.zero(LONGS);
                for (int i = 0; i < Long.SIZE; i += STEP) {
                    found = found.or(LongVector.fromArray(LONGS, values, from + word * Long.SIZE + i)
                            .and(1)
                            .lanewise(LSHL, LongVector.fromArray(LONGS, PLACES, i)));
                }
                bits[word] = found.reduceLanes(VectorOperators.OR);
            }
        });
    }

    @Override
    public void outside(KeyRange range, long[] values, int words, long[] bits) {
        NotInlined.run(() -> {
            long mask = range.mask();
            long turnsBelow = range.ofDoubles() ? 0 : Long.MIN_VALUE;
            long least = range.least();
            LongVector span = LongVector.broadcast(LONGS, range.span());
            LongVector sign = LongVector.broadcast(LONGS, Long.MIN_VALUE);
            for (int word = 0; word < words; word++) {
                LongVector found = LongVector.zero(LONGS);
                for (int i = 0; i < Long.SIZE; i += STEP) {
                    LongVector next = LongVector.fromArray(LONGS, values, word * Long.SIZE + i)
                            .and(mask);
                    LongVector distance =
                            next.blend(sign.sub(next), next.lt(turnsBelow)).sub(least);
                    found = found.or(distance.or(span.sub(distance))
                            .lanewise(LSHR, 63)
                            .lanewise(LSHL, LongVector.fromArray(LONGS, PLACES, i)));
                }
                bits[word] = found.reduceLanes(VectorOperators.OR);
            }
        });
    }

    /** Offset by the least int, signed numbers compare as unsigned ones do. */
    @Override
    public void outside(int least, int span, int[] values, int words, long[] bits) {
        NotInlined.run(() -> {
            IntVector zero = IntVector.zero(INTS);
            for (int half = 0; half < 2 * words; half++) {
                IntVector found = zero;
                for (int i = 0; i < Integer.SIZE; i += INTS.length()) {
                    IntVector distance = IntVector.fromArray(INTS, values, half * Integer.SIZE + i)
                            .add(Integer.MIN_VALUE - least);
                    found = found.or(zero.blend(
                            IntVector.fromArray(INTS, INT_BITS, i), distance.compare(GT, Integer.MIN_VALUE + span)));
                }
                bits[half / 2] =
                        bits[half / 2] >>> Integer.SIZE | (long) found.reduceLanes(VectorOperators.OR) << Integer.SIZE;
            }
        });
    }

    @Override
    public void widen(int[] extent, int[] values, int from, int to) {
        int end = from + INTS.loopBound(to - from);
        NotInlined.run(() -> {
            IntVector least = IntVector.broadcast(INTS, extent[0]);
            IntVector greatest = IntVector.broadcast(INTS, extent[1]);
            for (int i = from; i < end; i += INTS.length()) {
                IntVector next = IntVector.fromArray(INTS, values, i);
                least = least.min(next);
                greatest = greatest.max(next);
            }
            extent[0] = least.reduceLanes(VectorOperators.MIN);
            extent[1] = greatest.reduceLanes(VectorOperators.MAX);
        });
        super.widen(extent, values, end, to);
    }

    @Override
    public void widenMagnitudes(int[] extent, long[] values, int from, int to) {
        int end = from + LONGS.loopBound(to - from);
        NotInlined.run(() -> {
            IntVector least = IntVector.broadcast(INTS, extent[0]);
            IntVector greatest = IntVector.broadcast(INTS, extent[1]);
            for (int i = from; i < end; i += STEP) {
                LongVector next = LongVector.fromArray(LONGS, values, i);
                least = least.min(next.sub(1).reinterpretAsInts().and(Integer.MAX_VALUE));
                greatest = greatest.max(next.reinterpretAsInts().and(Integer.MAX_VALUE));
            }
            extent[0] = least.or(LOWER_HALVES).reduceLanes(VectorOperators.MIN);
            extent[1] = greatest.and(LOWER_HALVES.not()).reduceLanes(VectorOperators.MAX);
        });
        super.widenMagnitudes(extent, values, end, to);
    }

    @Override
    public void sumParts(long[] values, int from, int to, double shift, double[] totals) {
        int end = from + LONGS.loopBound(to - from);
        NotInlined.run(() -> {
            DoubleVector highs = DoubleVector.zero(DOUBLES);
            DoubleVector lows = highs;
            for (int i = from; i < end; i += STEP) {
                DoubleVector next = LongVector.fromArray(LONGS, values, i).reinterpretAsDoubles();
                DoubleVector upper = next.add(shift).sub(shift);
                highs = highs.add(upper);
                lows = lows.add(next.sub(upper));
            }
            totals[0] = highs.reduceLanes(VectorOperators.ADD);
            totals[1] = lows.reduceLanes(VectorOperators.ADD);
        });
        addParts(values, end, to, shift, totals);
    }

    @Override
    public boolean roundSums(Sums.Differences sums, double fewest, long[] out, int at, int count) {
        Sums ends = sums.ends();
        Sums starts = sums.starts();
        int whole = LONGS.loopBound(count);
        boolean[] enough = {true};
        NotInlined.run(() -> {
            for (int i = 0, end = sums.end(), start = sums.start(); i < whole; i += STEP) {
                fromArray(DOUBLES, ends.highs(), end + i)
                        .sub(fromArray(DOUBLES, starts.highs(), start + i))
                        .add(fromArray(DOUBLES, ends.lows(), end + i).sub(fromArray(DOUBLES, starts.lows(), start + i)))
                        .reinterpretAsLongs()
                        .intoArray(out, at + i);
                enough[0] &= !fromArray(DOUBLES, ends.counts(), end + i)
                        .sub(fromArray(DOUBLES, starts.counts(), start + i))
                        .lt(fewest)
                        .anyTrue();
            }
        });
        return roundSums(sums, fewest, out, at, whole, count) && enough[0];
    }

    @Override
    public boolean roundMeans(Sums.Differences sums, double fewest, long[] out, int at, int count) {
        Sums ends = sums.ends();
        Sums starts = sums.starts();
        int whole = LONGS.loopBound(count);
        boolean[] enough = {true};
        NotInlined.run(() -> {
            DoubleVector zero = DoubleVector.zero(DOUBLES);
            DoubleVector one = DoubleVector.broadcast(DOUBLES, 1);
            for (int i = 0, end = sums.end(), start = sums.start(); i < whole; i += STEP) {
                DoubleVector high =
                        fromArray(DOUBLES, ends.highs(), end + i).sub(fromArray(DOUBLES, starts.highs(), start + i));
                DoubleVector low =
                        fromArray(DOUBLES, ends.lows(), end + i).sub(fromArray(DOUBLES, starts.lows(), start + i));
                DoubleVector counts =
                        fromArray(DOUBLES, ends.counts(), end + i).sub(fromArray(DOUBLES, starts.counts(), start + i));
                DoubleVector sum = high.add(low);
                DoubleVector reciprocal = one.div(counts);
                DoubleVector quotient = sum.mul(reciprocal);
                DoubleVector rest = low.sub(sum.sub(high)).sub(quotient.fma(counts, zero.sub(sum)));
                DoubleVector correction = rest.mul(reciprocal);
                quotient.add(correction.fma(zero.sub(counts), rest).fma(reciprocal, correction))
                        .reinterpretAsLongs()
                        .intoArray(out, at + i);
                enough[0] &= !counts.lt(fewest).anyTrue();
            }
        });
        return roundMeans(sums, fewest, out, at, whole, count) && enough[0];
    }
}
