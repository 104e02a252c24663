package dev.mullion.engine.function.moment;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.number.Int128;

/**
 * One variable of a moment, as five longs of an accumulator's state: an origin in two halves, an exponent, the mean,
 * and the sum of squared deviations.
 *
 * <p>The origin is one of the values, and all others are measured from it in their own type before anything is rounded,
 * so an offset that they share costs no precision. Distances count in units of two to the exponent, which is 0 unless
 * the values are so large or small that their fourth powers would leave the range of doubles.
 *
 * @param unit how many of a lane's integers make 1
 */
record Axis(Kind kind, double unit) {
    static final int WIDTH = 5;
    static final int ORIGIN = 0;
    static final int ORIGIN_HIGH = 1;
    static final int EXPONENT = 2;
    static final int MEAN = 3;
    static final int SQUARES = 4;

    static Axis of(BoundExpr value) {
        return new Axis(value.kind(), Math.pow(10, CallSite.scaleOf(value)));
    }

    /** The multiple of 256 nearest to a float's exponent; 0 for one that is zero or not finite. */
    static int exponentOf(double value) {
        return value == 0 || !Double.isFinite(value) ? 0 : (Math.getExponent(value) + 128) & -256;
    }

    void lift(Lane lane, int row, long[] states, int at) {
        double value = kind == Kind.FLOAT ? Lane.toDouble(lane.values()[row]) : 0;
        states[at + ORIGIN] = lane.values()[row];
        states[at + ORIGIN_HIGH] = kind == Kind.DECIMAL ? lane.high()[row] : 0;
        states[at + EXPONENT] = exponentOf(value);
        states[at + MEAN] = 0;
        states[at + SQUARES] = Lane.toBits(Double.isFinite(value) ? 0 : Double.NaN);
    }

    /** The exponent of two states together: the greater, unless that state has only zeros. */
    static int commonExponent(long[] states, int a, int b) {
        long first = states[a + EXPONENT];
        long second = states[b + EXPONENT];
        return (int)
                (first == second || isZero(states, b) ? first : isZero(states, a) ? second : Math.max(first, second));
    }

    private static boolean isZero(long[] states, int at) {
        return states[at + ORIGIN] << 1 == 0 && states[at + SQUARES] == 0;
    }

    /** A state's sum of powers of distances, in the units of another exponent. */
    static double rescaled(long[] states, int at, int word, int power, int exponent) {
        return scaled(Lane.toDouble(states[at + word]), power * ((int) states[at + EXPONENT] - exponent));
    }

    static double scaled(double value, int exponent) {
        return exponent == 0 ? value : Math.scalb(value, exponent);
    }

    /** The second state's mean less the first's. */
    double gap(long[] states, int a, int b, int exponent) {
        double origins = kind == Kind.FLOAT
                ? scaled(Lane.toDouble(states[b + ORIGIN]), -exponent)
                        - scaled(Lane.toDouble(states[a + ORIGIN]), -exponent)
                : distance(states[b + ORIGIN_HIGH], states[b + ORIGIN], states[a + ORIGIN_HIGH], states[a + ORIGIN]);
        return origins + (rescaled(states, b, MEAN, 1, exponent) - rescaled(states, a, MEAN, 1, exponent));
    }

    /** One value less another, as the lane counts. The high halves are read for decimals alone. */
    double distance(long high, long low, long originHigh, long originLow) {
        if (kind == Kind.FLOAT) {
            return Lane.toDouble(low) - Lane.toDouble(originLow);
        }
        if (kind != Kind.DECIMAL) {
            return Int128.subtractToDouble(low, originLow, kind == Kind.UNSIGNED);
        }
        long top = high - originHigh - (Long.compareUnsigned(low, originLow) < 0 ? 1 : 0);
        if (((high ^ originHigh) & (high ^ top)) < 0) {
            return ((double) high - (double) originHigh) * 0x1p64;
        }
        long bottom = low - originLow;
        return Int128.fitsLong(top, bottom) ? (double) bottom : (double) top * 0x1p64 + Int128.unsignedToDouble(bottom);
    }

    /**
     * Combines two states as Chan, Golub and LeVeque do, on the first one's origin. Equal values leave the squares at
     * 0.
     *
     * @param shift the {@link #gap} times the second state's share of the values
     * @param count the first state's values
     */
    static void merge(long[] states, int a, int b, int target, int exponent, double gap, double shift, double count) {
        double mean = rescaled(states, a, MEAN, 1, exponent) + shift;
        double squares = rescaled(states, a, SQUARES, 2, exponent)
                + rescaled(states, b, SQUARES, 2, exponent)
                + gap * shift * count;
        states[target + ORIGIN] = states[a + ORIGIN];
        states[target + ORIGIN_HIGH] = states[a + ORIGIN_HIGH];
        states[target + EXPONENT] = exponent;
        states[target + MEAN] = Lane.toBits(mean);
        states[target + SQUARES] = Lane.toBits(squares);
    }

    /** The mean in the state's units. */
    double mean(long[] states, int at) {
        long low = states[at + ORIGIN];
        double origin = kind == Kind.FLOAT
                ? scaled(Lane.toDouble(low), (int) -states[at + EXPONENT])
                : distance(states[at + ORIGIN_HIGH], low, 0, 0);
        return origin + Lane.toDouble(states[at + MEAN]);
    }
}
