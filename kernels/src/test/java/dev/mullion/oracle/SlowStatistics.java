package dev.mullion.oracle;

import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Sums, products, quantiles and exponential averages of floats, each with the error that rounding can explain. */
final class SlowStatistics {
    private SlowStatistics() {}

    /** DoubleStream's sum is compensated, so it is far more precise than the estimate claims. */
    static Estimate sum(double[] values) {
        double size =
                DoubleStream.of(values).filter(Double::isFinite).map(Math::abs).sum();
        return Double.isFinite(size) ? Estimate.of(DoubleStream.of(values).sum(), size) : Estimate.UNKNOWABLE;
    }

    static Estimate product(double[] values) {
        double[] digits = DoubleStream.of(values)
                .map(value -> Math.log10(Math.abs(value)))
                .filter(Double::isFinite)
                .toArray();
        if (DoubleStream.of(digits).filter(d -> d > 0).sum() > 300
                || DoubleStream.of(digits).filter(d -> d < 0).sum() < -300) {
            return Estimate.UNKNOWABLE;
        }
        double product = DoubleStream.of(values).reduce(1, (a, b) -> a * b);
        return Estimate.of(product, product * values.length);
    }

    static Estimate weightedMean(double[] values, double[] weights) {
        double[] terms = IntStream.range(0, values.length)
                .mapToDouble(i -> values[i] * weights[i])
                .toArray();
        Estimate total = sum(terms);
        Estimate weight = sum(weights);
        boolean exactWeights = DoubleStream.of(weights).allMatch(w -> Math.abs(w) < 1e9 && w * 4 == Math.rint(w * 4));
        if (weight.value() == 0 && exactWeights) {
            return null;
        } else if (Math.abs(weight.value()) <= 2 * weight.error()
                || !SlowMoments.inRange(values)
                || !SlowMoments.inRange(weights)) {
            return Estimate.UNKNOWABLE;
        }
        double mean = total.value() / weight.value();
        return new Estimate(
                mean,
                Double.isFinite(mean)
                        ? 2 * (total.error() + Math.abs(mean) * weight.error()) / Math.abs(weight.value())
                        : 0);
    }

    static Estimate quantile(double[] values, double fraction) {
        double[] sorted = DoubleStream.of(values).sorted().toArray();
        double position = fraction * (sorted.length - 1);
        double low = sorted[(int) Math.floor(position)];
        double high = sorted[(int) Math.ceil(position)];
        double share = position - Math.floor(position);
        return Estimate.of(
                Double.compare(low, high) == 0 ? low : low * (1 - share) + high * share,
                Math.max(Math.abs(low), Math.abs(high)));
    }

    static Estimate medianDeviation(double[] values) {
        Estimate median = quantile(values, 0.5);
        Estimate deviation = quantile(
                DoubleStream.of(values)
                        .map(value -> Math.abs(value - median.value()))
                        .toArray(),
                0.5);
        return new Estimate(deviation.value(), deviation.error() + median.error());
    }

    /** The weighted mean, or the unbiased weighted deviation, where each value takes its alpha from all weights before. */
    static Estimate exponential(double[] values, double[] alphas, boolean deviation) {
        double[] weights = new double[values.length];
        double left = 1;
        for (int i = values.length - 1; i >= 0; i--) {
            weights[i] = i == 0 ? left : left * alphas[i];
            left *= 1 - alphas[i];
        }
        double squares = total(weights, i -> weights[i]);
        if (deviation && squares == 1) {
            return null;
        } else if (!DoubleStream.of(values).allMatch(Double::isFinite) || !SlowMoments.inRange(values)) {
            return Estimate.UNKNOWABLE;
        }
        double mean = total(weights, i -> values[i]);
        double largest = DoubleStream.of(values).map(Math::abs).max().orElseThrow();
        if (!deviation) {
            return Estimate.of(mean, largest * 10);
        }
        double variance = total(weights, i -> Math.pow(values[i] - mean, 2));
        return Estimate.of(variance, 10 * largest * (Math.sqrt(variance) + largest * Estimate.ROUNDING))
                .dividedBy(1 - squares)
                .sqrt();
    }

    private static double total(double[] weights, IntToDoubleFunction term) {
        return IntStream.range(0, weights.length)
                .mapToDouble(i -> weights[i] * term.applyAsDouble(i))
                .sum();
    }
}
