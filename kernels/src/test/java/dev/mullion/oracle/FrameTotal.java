package dev.mullion.oracle;

import java.util.BitSet;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;

/**
 * The sum or product of a term over any positions of a partition. It starts from the last answer, takes in the
 * positions that are new and takes out those that are gone, which in rationals leaves no trace.
 */
final class FrameTotal {
    private final IntFunction<Rational> term;
    private final BinaryOperator<Rational> takeIn;
    private final BinaryOperator<Rational> takeOut;
    private BitSet members = new BitSet();
    private Rational total;

    private FrameTotal(
            IntFunction<Rational> term,
            Rational empty,
            BinaryOperator<Rational> takeIn,
            BinaryOperator<Rational> takeOut) {
        this.term = term;
        this.total = empty;
        this.takeIn = takeIn;
        this.takeOut = takeOut;
    }

    /** An exact sum. */
    static FrameTotal sum(IntFunction<Rational> term) {
        return new FrameTotal(term, Rational.ZERO, Rational::plus, Rational::minus);
    }

    /** A product of terms that are not zero, each step to {@link Rational#PRECISION} bits. */
    static FrameTotal product(IntFunction<Rational> term) {
        return new FrameTotal(
                term,
                Rational.ONE,
                (a, b) -> a.times(b).truncated(),
                (a, b) -> a.dividedBy(b).truncated());
    }

    /** Asks for the terms of these positions and of the last call's, and no others. */
    Rational over(int[] positions) {
        BitSet next = new BitSet();
        for (int position : positions) {
            next.set(position);
        }
        members.xor(next);
        members.stream().forEach(i -> total = (next.get(i) ? takeIn : takeOut).apply(total, term.apply(i)));
        members = next;
        return total;
    }
}
