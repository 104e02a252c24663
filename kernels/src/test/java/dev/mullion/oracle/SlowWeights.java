package dev.mullion.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Exponential statistics as sums over all earlier values, each with its own weight. */
final class SlowWeights {
    private final List<Rational> weights = new ArrayList<>();
    private final List<Rational> ys = new ArrayList<>();
    private final List<Rational> xs = new ArrayList<>();

    /** Adds a pair with this weight, after the earlier ones have been multiplied by {@code kept}. */
    void add(Object y, Object x, Rational kept, Rational weight) {
        weights.replaceAll(earlier -> earlier.times(kept).truncated());
        weights.add(ys.isEmpty() ? Rational.ONE : weight.truncated());
        ys.add(Rational.exact(y));
        xs.add(Rational.exact(x));
    }

    Object of(String function) {
        Rational total = sum(weights::get);
        Rational size = sum(i -> weights.get(i).times(ys.get(i).abs()));
        Rational sum = sum(i -> weights.get(i).times(ys.get(i)));
        if (function.matches("ewm_sum|ewm_mean")) {
            Rational divisor = function.equals("ewm_sum") ? Rational.ONE : total;
            return Estimate.around(sum.dividedBy(divisor), SlowMoments.TOLERANCE, size.dividedBy(divisor));
        }
        Rational freedom = total.minus(sum(i -> weights.get(i).pow(2)).dividedBy(total));
        Rational yy = products(ys, ys);
        Rational spreads = yy.times(products(xs, xs)).sqrt();
        if (freedom.signum() == 0 || (function.equals("ewm_corr") && spreads.signum() == 0)) {
            return null;
        }
        Rational variance = yy.dividedBy(freedom);
        return switch (function) {
            case "ewm_var" -> Estimate.around(variance, SlowMoments.TOLERANCE, variance);
            case "ewm_stddev" -> Estimate.around(variance.sqrt(), SlowMoments.TOLERANCE, variance.sqrt());
            case "ewm_cov" ->
                Estimate.around(products(ys, xs).dividedBy(freedom), SlowMoments.TOLERANCE, spreads.dividedBy(freedom));
            default -> Estimate.around(products(ys, xs).dividedBy(spreads), SlowMoments.TOLERANCE, Rational.ONE);
        };
    }

    private Rational products(List<Rational> a, List<Rational> b) {
        Rational sumA = sum(i -> weights.get(i).times(a.get(i).minus(a.get(0)).truncated()));
        Rational sumB = sum(i -> weights.get(i).times(b.get(i).minus(b.get(0)).truncated()));
        return sum(i -> weights.get(i)
                        .times(a.get(i).minus(a.get(0)).truncated())
                        .times(b.get(i).minus(b.get(0)).truncated()))
                .minus(sumA.times(sumB).dividedBy(sum(weights::get)));
    }

    private Rational sum(IntFunction<Rational> term) {
        return IntStream.range(0, weights.size()).mapToObj(term).reduce(Rational.ZERO, Rational::plus);
    }
}
