package dev.mullion.engine.function.sum;

import java.math.BigInteger;

/**
 * The exact total of any doubles, which may be taken away again. It is a long accumulator, as in Neal's "Fast exact
 * summation using small and large superaccumulators": a fixed-point number in digits of 32 bits, each in a long so that
 * carries can wait. NaNs and infinities are counted beside it.
 *
 * @param words all of its state
 */
record ExactSum(long[] words) {
    private static final int NANS = 0;
    private static final int POSITIVE_INFINITIES = 1;
    private static final int NEGATIVE_INFINITIES = 2;
    private static final int ADDITIONS = 3;

    /** The range of the words whose digits may not be 0. */
    private static final int LOWEST = 4;

    private static final int HIGHEST = 5;

    /** Where the digit of 2^-1074 lies. Those above reach past any total of 2^63 doubles. */
    private static final int DIGITS = 6;

    private static final int LENGTH = DIGITS + 70;
    private static final long DIGIT_MASK = 0xFFFF_FFFFL;
    private static final int ADDITIONS_PER_CARRY = 1 << 30;

    static ExactSum zero() {
        long[] words = new long[LENGTH];
        words[LOWEST] = LENGTH;
        return new ExactSum(words);
    }

    ExactSum copy() {
        return new ExactSum(words.clone());
    }

    /** @param sign 1 to add the value, and -1 to take it away */
    void add(double value, int sign) {
        long bits = Double.doubleToRawLongBits(value);
        int exponent = (int) (bits >>> 52) & 0x7FF;
        if (exponent == 0x7FF) {
            words[Double.isNaN(value) ? NANS : value > 0 ? POSITIVE_INFINITIES : NEGATIVE_INFINITIES] += sign;
        } else if (value != 0) {
            long significand = (bits & ((1L << 52) - 1)) | (exponent == 0 ? 0 : 1L << 52);
            int position = Math.max(0, exponent - 1);
            int at = DIGITS + position / Integer.SIZE;
            int shift = position % Integer.SIZE;
            long upper = significand >>> (Integer.SIZE - shift);
            long factor = bits < 0 ? -sign : sign;
            words[at] += factor * ((significand << shift) & DIGIT_MASK);
            words[at + 1] += factor * (upper & DIGIT_MASK);
            words[at + 2] += factor * (upper >>> Integer.SIZE);
            words[LOWEST] = Math.min(words[LOWEST], at);
            words[HIGHEST] = Math.max(words[HIGHEST], at + 2);
            if (++words[ADDITIONS] == ADDITIONS_PER_CARRY) {
                normalize();
            }
        }
    }

    void add(ExactSum other) {
        add(other, 1);
    }

    void add(ExactSum other, int sign) {
        other.normalize();
        for (int at = 0; at < LENGTH; at++) {
            words[at] += at < ADDITIONS || at >= DIGITS ? sign * other.words[at] : 0;
        }
        words[LOWEST] = Math.min(words[LOWEST], other.words[LOWEST]);
        words[HIGHEST] = Math.max(words[HIGHEST], other.words[HIGHEST]);
        normalize();
    }

    /** Leaves every digit below 2^32 in size and with the sign of the total, and the range tight. Returns that sign. */
    private int normalize() {
        words[ADDITIONS] = 0;
        int lowest = (int) words[LOWEST];
        int highest = (int) words[HIGHEST];
        long above = 0;
        for (int at = lowest; at <= highest; at++) {
            above = (words[at] + above) >> Integer.SIZE;
        }
        int sign = above < 0 ? -1 : 1;
        long carry = 0;
        for (int at = lowest; at <= highest || carry != 0; at++) {
            long digit = sign * words[at] + carry;
            words[at] = sign * (digit & DIGIT_MASK);
            carry = digit >> Integer.SIZE;
            highest = Math.max(highest, at);
        }
        while (highest >= lowest && words[highest] == 0) {
            highest--;
        }
        while (lowest <= highest && words[lowest] == 0) {
            lowest++;
        }
        boolean isZero = lowest > highest;
        words[LOWEST] = isZero ? LENGTH : lowest;
        words[HIGHEST] = isZero ? 0 : highest;
        return isZero ? 0 : sign;
    }

    /** The total divided by a positive count, rounded once. A total that is not 0 is at least the least double. */
    double dividedBy(long count) {
        boolean positive = words[POSITIVE_INFINITIES] != 0;
        boolean negative = words[NEGATIVE_INFINITIES] != 0;
        if (words[NANS] != 0 || positive || negative) {
            return words[NANS] != 0 || (positive && negative)
                    ? Double.NaN
                    : positive ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        }
        int sign = normalize();
        if (sign == 0) {
            return 0;
        }
        double quick = fromLeadingBits(count);
        if (!Double.isNaN(quick)) {
            return sign * quick;
        }
        BigInteger total = BigInteger.ZERO;
        for (int at = (int) words[HIGHEST]; at >= words[LOWEST]; at--) {
            total = total.shiftLeft(Integer.SIZE).add(BigInteger.valueOf(words[at]));
        }
        return Quotients.exactly(total, BigInteger.valueOf(count), exponentOf((int) words[LOWEST]));
    }

    /** The size of the quotient, if the total's first hundred bits settle it and it is not subnormal; or else NaN. */
    private double fromLeadingBits(long count) {
        int highest = (int) words[HIGHEST];
        long upper = digit(highest) << Integer.SIZE | digit(highest - 1);
        long lower = digit(highest - 2) << Integer.SIZE | digit(highest - 3);
        int zeros = Long.numberOfLeadingZeros(upper);
        upper = upper << zeros | (lower >>> 1 >>> (Long.SIZE - 1 - zeros));
        lower <<= zeros;
        boolean isCut = lower << 36 != 0 || words[LOWEST] < highest - 3;
        double high = (double) (upper >>> 14) * 0x1p50;
        double low = (double) ((upper & 0x3FFF) << 36 | lower >>> 28);
        double quotient = Math.scalb(
                Quotients.ifCertain(high, low, isCut ? 16 : 0, (double) count), exponentOf(highest - 3) + 28 - zeros);
        return quotient > Double.MIN_NORMAL && count < 1L << 53 ? quotient : Double.NaN;
    }

    private long digit(int at) {
        return at < DIGITS ? 0 : Math.abs(words[at]);
    }

    private static int exponentOf(int at) {
        return Integer.SIZE * (at - DIGITS) - 1074;
    }
}
