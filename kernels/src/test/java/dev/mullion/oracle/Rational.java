package dev.mullion.oracle;

import dev.mullion.testing.Values;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * The number {@code numerator / denominator * 2^exponent}, of any magnitude. Fractions are not reduced, so that the
 * terms of a column keep one denominator and add quickly; equal numbers are therefore found by {@link #compareTo}.
 */
final class Rational implements Comparable<Rational> {
    static final Rational ZERO = of(0);
    static final Rational ONE = of(1);

    /** The bits that {@link #truncated} keeps: three times those of a float64. */
    static final int PRECISION = 160;

    private final BigInteger numerator;
    private final BigInteger denominator;
    private final int exponent;

    private Rational(BigInteger numerator, BigInteger denominator, int exponent) {
        int zeros = Math.max(0, numerator.getLowestSetBit());
        this.numerator = (denominator.signum() < 0 ? numerator.negate() : numerator).shiftRight(zeros);
        this.denominator = denominator.abs();
        this.exponent = numerator.signum() == 0 ? 0 : exponent + zeros;
    }

    static Rational of(long value) {
        return new Rational(BigInteger.valueOf(value), BigInteger.ONE, 0);
    }

    /** A finite value of a column, as {@link Values#exact} reads it. */
    static Rational exact(Object value) {
        if (value instanceof Double number) {
            if (!Double.isFinite(number)) {
                throw new IllegalArgumentException(number + " is not rational");
            }
            int lastPlace = Math.getExponent(number) - 52;
            return of((long) Math.scalb(number, -lastPlace)).timesTwoTo(lastPlace);
        }
        BigDecimal decimal = Values.exact(value);
        return new Rational(decimal.unscaledValue(), BigInteger.TEN.pow(decimal.scale()), 0);
    }

    Rational plus(Rational other) {
        if (signum() == 0 || other.signum() == 0) {
            return signum() == 0 ? other : this;
        }
        int least = Math.min(exponent, other.exponent);
        BigInteger left = numerator.shiftLeft(exponent - least);
        BigInteger right = other.numerator.shiftLeft(other.exponent - least);
        return denominator.equals(other.denominator)
                ? new Rational(left.add(right), denominator, least)
                : new Rational(
                        left.multiply(other.denominator).add(right.multiply(denominator)),
                        denominator.multiply(other.denominator),
                        least);
    }

    Rational minus(Rational other) {
        return plus(other.times(-1));
    }

    Rational times(Rational other) {
        return new Rational(
                numerator.multiply(other.numerator),
                denominator.multiply(other.denominator),
                exponent + other.exponent);
    }

    Rational times(long factor) {
        return times(of(factor));
    }

    Rational timesTwoTo(int power) {
        return new Rational(numerator, denominator, exponent + power);
    }

    Rational dividedBy(Rational other) {
        if (other.signum() == 0) {
            throw new ArithmeticException("division by zero");
        }
        return new Rational(
                numerator.multiply(other.denominator),
                denominator.multiply(other.numerator),
                exponent - other.exponent);
    }

    Rational dividedBy(long divisor) {
        return dividedBy(of(divisor));
    }

    Rational pow(int power) {
        return new Rational(numerator.pow(power), denominator.pow(power), exponent * power);
    }

    Rational abs() {
        return times(signum());
    }

    Rational max(Rational other) {
        return compareTo(other) >= 0 ? this : other;
    }

    Rational min(Rational other) {
        return compareTo(other) <= 0 ? this : other;
    }

    int signum() {
        return numerator.signum();
    }

    @Override
    public int compareTo(Rational other) {
        return minus(other).signum();
    }

    /** The leading {@link #PRECISION} bits or one more, for results whose exact digits would grow without end. */
    Rational truncated() {
        int lastPlace = magnitude() - PRECISION;
        return new Rational(inUnitsOfTwoTo(lastPlace)[0], BigInteger.ONE, lastPlace);
    }

    /** The square root to about 100 bits: a float64's root and one step of Newton's method. */
    Rational sqrt() {
        if (signum() == 0) {
            return ZERO;
        }
        int half = magnitude() / 2;
        Rational square = timesTwoTo(-2 * half).truncated();
        Rational guess = exact(Math.sqrt(square.toDouble()));
        return guess.plus(square.dividedBy(guess)).timesTwoTo(half - 1).truncated();
    }

    /** The nearest float64, or the even one of two, as IEEE rounds. Zero is +0.0; what underflows keeps its sign. */
    double toDouble() {
        if (signum() <= 0) {
            return signum() == 0 ? 0.0 : -abs().toDouble();
        } else if (Math.abs(magnitude()) > 1100) {
            return magnitude() > 0 ? Double.POSITIVE_INFINITY : 0.0;
        }
        int firstPlace = inUnitsOfTwoTo(magnitude())[0].signum() > 0 ? magnitude() : magnitude() - 1;
        int lastPlace = Math.max(firstPlace, Double.MIN_EXPONENT) - 52;
        BigInteger[] halves = inUnitsOfTwoTo(lastPlace - 1);
        long below = halves[0].longValueExact() / 2;
        boolean up = halves[0].testBit(0) && (halves[1].signum() != 0 || below % 2 == 1);
        return Math.scalb((double) (up ? below + 1 : below), lastPlace);
    }

    /** An m such that the absolute value lies strictly between 2^(m - 1) and 2^(m + 1). */
    private int magnitude() {
        return numerator.abs().bitLength() - denominator.bitLength() + exponent;
    }

    /** How many whole units this holds, and a remainder that is zero if nothing is left over. */
    private BigInteger[] inUnitsOfTwoTo(int place) {
        return exponent >= place
                ? numerator.shiftLeft(exponent - place).divideAndRemainder(denominator)
                : numerator.divideAndRemainder(denominator.shiftLeft(place - exponent));
    }
}
