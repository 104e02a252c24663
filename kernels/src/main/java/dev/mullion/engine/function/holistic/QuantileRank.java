package dev.mullion.engine.function.holistic;

import java.math.BigDecimal;

/** Where a quantile lies among so many sorted values: at an index, and a share of the way to the next. */
final class QuantileRank {
    private final BigDecimal fraction;
    private final boolean discrete;
    private final double share;

    /** Whether a count times the share is never rounded, as with medians and quartiles. */
    private final boolean isExact;

    private int size;
    int index;
    double beyond;

    QuantileRank(BigDecimal fraction, boolean discrete) {
        this.fraction = fraction;
        this.discrete = discrete;
        share = fraction.doubleValue();
        isExact = fraction.scale() <= 3 && share * 8 == Math.rint(share * 8);
    }

    void aimAt(int count) {
        if (count == size) {
            return;
        }
        size = count;
        int steps = discrete ? count : count - 1;
        double rank = share * steps;
        index = (int) rank;
        beyond = rank - index;
        // Rounding can move a whole rank off itself: 0.07 of 100 is 7, not 7.000000000000001.
        if (!isExact && Math.abs(rank - Math.rint(rank)) < 1e-6) {
            BigDecimal exact = fraction.multiply(BigDecimal.valueOf(steps));
            index = exact.intValue();
            beyond = exact.subtract(BigDecimal.valueOf(index)).doubleValue();
        }
        if (discrete) {
            index = Math.max(0, beyond == 0 ? index - 1 : index);
            beyond = 0;
        }
    }
}
