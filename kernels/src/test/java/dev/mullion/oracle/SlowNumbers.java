package dev.mullion.oracle;

import java.util.List;
import java.util.stream.IntStream;

/** A partition's column of numbers as they are stored, and their totals over positions that are not null. */
final class SlowNumbers {
    /** Four roundings, for turning a factor into a float64 and multiplying by it. */
    private static final double TOLERANCE_PER_FACTOR = 0x1p-51;

    private final List<?> values;
    private final List<FrameTotal> powerSums;
    private final FrameTotal product = FrameTotal.product(this::at);

    SlowNumbers(List<?> values) {
        this.values = values;
        this.powerSums = IntStream.rangeClosed(1, 4)
                .mapToObj(power -> FrameTotal.sum(i -> at(i).pow(power)))
                .toList();
    }

    /** The value if it is NaN or infinite, and otherwise 0. */
    static double nonFinitePart(Object value) {
        return value instanceof Double number && !Double.isFinite(number) ? number : 0;
    }

    Rational at(int position) {
        return Rational.exact(values.get(position));
    }

    boolean areFinite(int[] frame) {
        return nonFiniteSum(frame) == 0;
    }

    /** The sum of finite values, each to a power from 1 to 4. */
    Rational powerSum(int power, int[] frame) {
        return powerSums.get(power - 1).over(frame);
    }

    double sum(int[] frame) {
        return areFinite(frame) ? powerSum(1, frame).toDouble() : nonFiniteSum(frame);
    }

    double mean(int[] frame) {
        return areFinite(frame) ? powerSum(1, frame).dividedBy(frame.length).toDouble() : nonFiniteSum(frame);
    }

    /** A zero, an infinity or NaN decides the product by IEEE, and the other factors then give only their signs. */
    Object product(int[] frame) {
        double signs = 1;
        for (int position : frame) {
            double value = ((Number) values.get(position)).doubleValue();
            signs *= Double.isFinite(value) ? Math.signum(value) : value;
        }
        if (Math.abs(signs) != 1) {
            return signs;
        }
        Rational exact = product.over(frame);
        return Estimate.around(exact, TOLERANCE_PER_FACTOR * frame.length, exact);
    }

    private double nonFiniteSum(int[] frame) {
        double sum = 0;
        for (int position : frame) {
            sum += nonFinitePart(values.get(position));
        }
        return sum;
    }
}
