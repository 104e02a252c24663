package dev.mullion.engine.function.holistic;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameChanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.SetKernel;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * {@code entropy}, as {@code (n log n - sum of c log c) / n} over the count c of each value. The sum is kept exactly, in
 * fixed point, so it does not depend on the rows that have come and gone.
 */
public record Entropy(FrameRule frame, Kind kind, long minCount) implements SetKernel {
    public static final List<WindowFunction> FUNCTIONS = List.of(WindowFunction.of(
            "entropy", "x", "float64", "Shannon's entropy, in bits, of how often each value occurs.", Entropy::bind));

    private static final double[] SMALL_TERMS =
            IntStream.range(0, 1024).mapToDouble(Entropy::computeTerm).toArray();

    private static BoundExpr bind(CallSite call) {
        BoundExpr key = call.identity(0);
        return call.onFrames(new Entropy(call.frame(), key.kind(), call.minCount()), ValueType.FLOAT64, key);
    }

    @Override
    public void follow(FrameChanges changes, Tile tile, Lane[] operands, Lane out) {
        SortedValues sorted = SortedValues.of(operands[0], kind, tile);
        int[] ids = sorted.ids(tile);
        int[] counts = tile.scratch().ints(sorted.count());
        Arrays.fill(counts, 0, sorted.count(), 0);
        Terms terms = new Terms();
        int size = 0;
        double entropy = 0;
        for (int i = tile.from(); i < tile.to(); i++) {
            int at = changes.start(i);
            boolean changed = at < changes.end(i);
            for (; at < changes.end(i); at++) {
                int leaves = changes.rows()[at] >> 31;
                int id = ids[changes.rows()[at] ^ leaves];
                if (id != SortedValues.NONE) {
                    terms.add(term(counts[id]), -1);
                    counts[id] += leaves | 1;
                    terms.add(term(counts[id]), 1);
                    size += leaves | 1;
                }
            }
            entropy = changed ? terms.shortOf(term(size)) / size : entropy;
            out.setDouble(i, size > 0 && size >= minCount, entropy);
        }
    }

    private static double term(int count) {
        return count < SMALL_TERMS.length ? SMALL_TERMS[count] : computeTerm(count);
    }

    private static double computeTerm(int count) {
        return count == 0 ? 0 : count * (StrictMath.log(count) / StrictMath.log(2));
    }

    /** An exact sum of terms. Each is a multiple of 2^-52, and together they stay below 2^37. */
    private static final class Terms {
        private static final double COARSE = 0x1p21;
        private static final double FINE = 0x1p31;

        private long coarse;
        private long fine;

        void add(double term, int sign) {
            coarse += sign * coarse(term);
            fine += sign * fine(term);
        }

        /** A term less this sum. */
        double shortOf(double term) {
            return ((double) (coarse(term) - coarse) + (double) (fine(term) - fine) / FINE) / COARSE;
        }

        private static long coarse(double term) {
            return (long) (term * COARSE);
        }

        private static long fine(double term) {
            return (long) ((term * COARSE - Math.floor(term * COARSE)) * FINE);
        }
    }

    @Override
    public String algorithm() {
        return "sliding counts";
    }
}
