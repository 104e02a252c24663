package dev.mullion.oracle;

import java.math.BigDecimal;
import java.util.stream.DoubleStream;

/** Quantiles that interpolate between floats. */
final class SlowQuantiles {
    static final BigDecimal HALF = new BigDecimal("0.5");

    /** A few roundings, for the mean of two values. */
    private static final double MIDPOINT_TOLERANCE = 0x1p-51;

    private SlowQuantiles() {}

    static Estimate quantile(double[] values, BigDecimal fraction) {
        Neighbours neighbours = Neighbours.of(values, fraction);
        return neighbours.areFinite()
                ? Estimate.around(neighbours.between(), Estimate.ROUNDING, neighbours.size())
                : Estimate.near(neighbours.rounded());
    }

    /** Every distance moves with the rounding of the median. */
    static Estimate medianDeviation(double[] values) {
        Neighbours middle = Neighbours.of(values, HALF);
        double median = middle.rounded();
        Neighbours distances = Neighbours.of(
                DoubleStream.of(values).map(value -> Math.abs(value - median)).toArray(), HALF);
        return distances.areFinite()
                ? Estimate.around(
                        distances.between(),
                        MIDPOINT_TOLERANCE,
                        distances.size().plus(middle.size()))
                : Estimate.near(distances.rounded());
    }

    /** The values on either side of a rank, which are the same one if the rank is whole. */
    private record Neighbours(double low, double high, BigDecimal share) {
        static Neighbours of(double[] values, BigDecimal fraction) {
            double[] sorted = DoubleStream.of(values).sorted().toArray();
            BigDecimal rank = fraction.multiply(BigDecimal.valueOf(sorted.length - 1L));
            int whole = rank.intValue();
            BigDecimal share = rank.subtract(BigDecimal.valueOf(whole));
            return new Neighbours(sorted[whole], sorted[whole + share.signum()], share);
        }

        boolean areFinite() {
            return Double.isFinite(low) && Double.isFinite(high);
        }

        Rational between() {
            Rational gap = Rational.exact(high).minus(Rational.exact(low));
            return Rational.exact(low).plus(gap.times(Rational.exact(share)));
        }

        double rounded() {
            return areFinite() ? between().toDouble() : low + high;
        }

        Rational size() {
            return Rational.exact(Math.max(Math.abs(low), Math.abs(high)));
        }
    }
}
