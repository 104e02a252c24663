package dev.mullion.oracle;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.stream.IntStream;

/**
 * The exponentially weighted mean and deviation of the values added so far, to {@link Rational#PRECISION} bits. A new
 * value leaves a share of their weight to those before it and takes the rest. A weight of 0 as a float64 forgets a
 * value.
 */
final class SlowExponential {
    /**
     * The only excuse: a deviation of values beyond 1e300 may be NaN or infinite. If finite, it must still be right.
     */
    record MayOverflow(Object otherwise) {}

    private static final Rational LARGEST_SAFE = Rational.exact(1e300);

    /** Far past the last weight that a float64 holds, so longer gaps are all alike. */
    private static final BigInteger MOST_HALF_LIVES = BigInteger.valueOf(2000);

    /** The sum of 1 / (k 2^k). */
    private static final Rational LN_2 = IntStream.rangeClosed(1, Rational.PRECISION)
            .mapToObj(k -> Rational.ONE.dividedBy(k).timesTwoTo(-k).truncated())
            .reduce(Rational.ZERO, Rational::plus);

    private Rational latest;
    private Rational least;
    private Rational greatest;

    /** The mean is held as its distance from the latest value, so that an offset takes none of its bits. */
    private Rational meanLessLatest;

    private Rational variance;

    /** The sum of w[i] w[j] where i and j differ, which is 1 less the sum of the weights' squares. */
    private Rational pairWeight;

    /** How many steps' roundings a mean in floats still carries. */
    private double memory;

    /**
     * The same recurrences in floats with every finite value as 0, so each is 0 until NaN or an infinity reaches it.
     */
    private double nonFiniteMean;

    private double nonFiniteVariance;
    private Object deviation;

    /** The share that is kept after some seconds: 2^-(whole half-lives) times the series of e^-(the rest * ln 2). */
    static Rational decay(BigDecimal seconds, Duration halfLife) {
        BigInteger whole = seconds.toBigInteger().divide(BigInteger.valueOf(halfLife.toSeconds()));
        Rational rest = Rational.exact(seconds).dividedBy(halfLife.toSeconds()).minus(Rational.exact(whole));
        Rational power = rest.times(LN_2).times(-1).truncated();
        Rational sum = Rational.ONE;
        for (int k = 36; k > 0; k--) {
            sum = Rational.ONE.plus(sum.times(power).dividedBy(k).truncated());
        }
        return sum.timesTwoTo(-whole.min(MOST_HALF_LIVES).intValueExact());
    }

    /**
     * Adds a value that is not null. The first must keep nothing. The variance and its correction shrink alike in a
     * gap, so the deviation right after one is of the earlier values too, however little weight they are left with.
     */
    void add(Object value, Rational kept) {
        double nonFinite = SlowNumbers.nonFinitePart(value);
        Rational number = nonFinite == 0 ? Rational.exact(value) : Rational.ZERO;
        Rational weight = Rational.ONE.minus(kept);
        if (kept.signum() == 0) {
            deviation = null;
        } else if (weight.signum() > 0) {
            Rational distance = number.minus(latest).minus(meanLessLatest).truncated();
            latest = number;
            least = least.min(number);
            greatest = greatest.max(number);
            meanLessLatest = distance.times(kept).times(-1).truncated();
            variance = kept.times(variance.plus(weight.times(distance.pow(2)))).truncated();
            pairWeight =
                    kept.times(kept.times(pairWeight).plus(weight.times(2))).truncated();
            memory = kept.toDouble() * memory + 1;
            nonFiniteVariance += Math.abs(nonFinite - nonFiniteMean);
            nonFiniteMean += nonFinite;
            deviation = correctedDeviation();
        }
        if (kept.toDouble() == 0) {
            latest = least = greatest = number;
            meanLessLatest = variance = pairWeight = Rational.ZERO;
            memory = 1;
            nonFiniteMean = nonFinite;
            nonFiniteVariance = nonFinite == 0 ? 0 : Double.NaN;
        }
    }

    /** Held to a share of the values' range, and to eight roundings or a subnormal step for each step in memory. */
    Object mean() {
        if (nonFiniteMean != 0) {
            return nonFiniteMean;
        }
        Rational step = size().timesTwoTo(-50).plus(Rational.exact(Double.MIN_VALUE));
        Rational error = range().times(Rational.exact(SlowMoments.TOLERANCE)).plus(step.times(Rational.exact(memory)));
        return Estimate.around(latest.plus(meanLessLatest), 1, error);
    }

    /** Corrected for bias, so null while one value has all the weight. Held to a share of the values' range. */
    Object deviation() {
        return deviation;
    }

    private Object correctedDeviation() {
        Object result = nonFiniteVariance != 0
                ? (Object) nonFiniteVariance
                : Estimate.around(variance.dividedBy(pairWeight).sqrt(), SlowMoments.TOLERANCE, range())
                        .clamped(0, Double.POSITIVE_INFINITY);
        return size().compareTo(LARGEST_SAFE) > 0 ? new MayOverflow(result) : result;
    }

    private Rational range() {
        return greatest.minus(least);
    }

    private Rational size() {
        return least.abs().max(greatest.abs());
    }
}
