package dev.mullion.engine.function.moment;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.function.CallArguments;
import dev.mullion.engine.function.sum.Quotients;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.number.Int128;

/**
 * One variable of a moment, as seven longs of an accumulator's state: an origin in two halves, an exponent, the mean,
 * and the sum of squared deviations.
 *
 * <p>The origin is one of the values, and all others are measured from it in their own type before anything is rounded,
 * so an offset that they share costs no precision. Distances count in units of two to the exponent, which is 0 unless
 * the values are so large or small that their fourth powers would leave the range of doubles.
 *
 * <p>A million small steps added to one double would each be rounded, and on regular data all the same way. So the mean
 * and every sum of powers are two longs: the recent steps, and then the total of those before, into which they are
 * {@linkplain #settle settled} now and then without loss.
 *
 * @param unit how many of a lane's integers make 1
 */
record Axis(Kind kind, double unit) {
    static final int WIDTH = 7;
    static final int ORIGIN = 0;
    static final int ORIGIN_HIGH = 1;
    static final int EXPONENT = 2;
    static final int MEAN = 3;
    static final int SQUARES = 5;

    /** The counts at which recent steps are settled are the multiples of this. */
    static final int STEPS = 1 << 9;

    static Axis of(BoundExpr value) {
        return new Axis(value.kind(), Math.pow(10, CallArguments.scaleOf(value)));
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
        states[at + MEAN + 1] = 0;
        states[at + SQUARES + 1] = 0;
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
        return states[at + ORIGIN] << 1 == 0 && states[at + SQUARES] == 0 && states[at + SQUARES + 1] == 0;
    }

    /** The value of a pair of longs that is a mean or a sum of powers. */
    static double total(long[] states, int pair) {
        return Lane.toDouble(states[pair + 1]) + Lane.toDouble(states[pair]);
    }

    /** By what power of two a state's distances must be scaled to count in the units of another exponent. */
    static int rescaling(long[] states, int at, int exponent) {
        return (int) states[at + EXPONENT] - exponent;
    }

    /** Stores the sum of two pairs, each scaled by a power of two, and of one more step. */
    static void add(long[] states, int a, int scaleOfA, int b, int scaleOfB, double step, int target, long count) {
        double recent = scaled(states, a, scaleOfA) + scaled(states, b, scaleOfB) + step;
        settle(states, target, recent, scaled(states, a + 1, scaleOfA) + scaled(states, b + 1, scaleOfB), count);
    }

    /** Stores a pair, with the recent steps moved into the total if the count is one to do that at. */
    static void settle(long[] states, int pair, double recent, double before, long count) {
        boolean settles = (count & (STEPS - 1)) == 0;
        double total = before + recent;
        states[pair] = Lane.toBits(settles ? Quotients.errorOfSum(before, recent, total) : recent);
        states[pair + 1] = Lane.toBits(settles ? total : before);
    }

    private static double scaled(long[] states, int word, int exponent) {
        return scaled(Lane.toDouble(states[word]), exponent);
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
        int scaleOfA = rescaling(states, a, exponent);
        int scaleOfB = rescaling(states, b, exponent);
        return origins
                + (scaled(states, b + MEAN + 1, scaleOfB) - scaled(states, a + MEAN + 1, scaleOfA))
                + (scaled(states, b + MEAN, scaleOfB) - scaled(states, a + MEAN, scaleOfA));
    }

    /** The {@link #gap} to one value if neither that nor the state needs an exponent or a high half; else NaN. */
    double gapIfPlain(long value, long[] states, int at) {
        boolean isPlain = kind == Kind.FLOAT
                ? Double.isFinite(Lane.toDouble(value)) && exponentOf(Lane.toDouble(value)) == 0
                : kind != Kind.DECIMAL;
        return isPlain && states[at + EXPONENT] == 0
                ? distance(0, value, 0, states[at + ORIGIN])
                        + (0 - Lane.toDouble(states[at + MEAN + 1]))
                        + (0 - Lane.toDouble(states[at + MEAN]))
                : Double.NaN;
    }

    /** As {@link #merge} with such a value, at a count that settles nothing. */
    static void append(long[] states, int at, double gap, double shift, double before) {
        increase(states, at + SQUARES, gap * shift * before);
        increase(states, at + MEAN, shift);
    }

    static void increase(long[] states, int pair, double step) {
        states[pair] = Lane.toBits(Lane.toDouble(states[pair]) + step);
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
     * @param first the first state's values
     * @param count those of both
     */
    static void merge(
            long[] states, int a, int b, int target, int exponent, double gap, double shift, long first, long count) {
        int scaleOfA = rescaling(states, a, exponent);
        int scaleOfB = rescaling(states, b, exponent);
        double between = gap * shift * Lane.countAsDouble(first);
        add(states, a + SQUARES, 2 * scaleOfA, b + SQUARES, 2 * scaleOfB, between, target + SQUARES, count);
        settle(
                states,
                target + MEAN,
                scaled(states, a + MEAN, scaleOfA) + shift,
                scaled(states, a + MEAN + 1, scaleOfA),
                count);
        states[target + ORIGIN] = states[a + ORIGIN];
        states[target + ORIGIN_HIGH] = states[a + ORIGIN_HIGH];
        states[target + EXPONENT] = exponent;
    }

    /** The mean in the state's units. */
    double mean(long[] states, int at) {
        long low = states[at + ORIGIN];
        double origin = kind == Kind.FLOAT
                ? scaled(Lane.toDouble(low), (int) -states[at + EXPONENT])
                : distance(states[at + ORIGIN_HIGH], low, 0, 0);
        return origin + total(states, at + MEAN);
    }
}
