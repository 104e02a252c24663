package dev.mullion.engine.scalar.number;

import java.math.BigInteger;
import java.math.RoundingMode;

/** Divides any long by a positive constant with one multiplication (Granlund and Montgomery, 1994). */
public final class Divisor {
    private final long value;
    private final long multiplier;
    private final int shift;

    public Divisor(long value) {
        this.value = value;
        shift = Math.max(0, 63 - Long.numberOfLeadingZeros(value - 1));
        multiplier = BigInteger.ONE
                        .shiftLeft(Long.SIZE + shift)
                        .divide(BigInteger.valueOf(value))
                        .longValue()
                + 1;
    }

    public long value() {
        return value;
    }

    /** The quotient rounded towards zero, as {@code /} gives it. */
    public long divide(long dividend) {
        return ((Math.multiplyHigh(multiplier, dividend) + dividend) >> shift) - (dividend >> 63);
    }

    public long remainder(long dividend) {
        return dividend - divide(dividend) * value;
    }

    public long floorDiv(long dividend) {
        long sign = dividend >> 63;
        long size = dividend ^ sign;
        return ((Math.multiplyHigh(multiplier, size) + size) >> shift) ^ sign;
    }

    public long floorMod(long dividend) {
        return dividend - floorDiv(dividend) * value;
    }

    /** The quotient rounded by {@code FLOOR}, {@code CEILING}, {@code DOWN} or {@code HALF_UP}. */
    public long divide(long dividend, RoundingMode mode) {
        long quotient = divide(dividend);
        long remainder = dividend - quotient * value;
        if (mode == RoundingMode.HALF_UP) {
            long belowHalf = (value - 1) >> 1;
            return quotient + ((belowHalf - remainder) >>> 63) - ((belowHalf + remainder) >>> 63);
        }
        return mode == RoundingMode.FLOOR
                ? quotient + (remainder >> 63)
                : mode == RoundingMode.CEILING ? quotient + (-remainder >>> 63) : quotient;
    }
}
