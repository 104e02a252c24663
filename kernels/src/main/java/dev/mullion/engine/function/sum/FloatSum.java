package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.FrameRanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Recurrence;
import dev.mullion.engine.function.Totalizer;
import dev.mullion.engine.runtime.RawMemory;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The exact total or mean of floats, rounded once. It does not depend on the order of addition, and so may subtract: a
 * frame's total is a difference of {@link PrefixSums}. The few rows that those leave in doubt get an {@link ExactSum}
 * that slides along. What is carried to the next part of a partition is a count and such a sum.
 */
record FloatSum(FrameRule frame, boolean mean, long minCount) implements Kernel {
    /** The rows whose totals are rounded together, few enough to stay in the first-level cache. */
    static final int BATCH = 512;

    /** Calls on the same values share their prefix sums. */
    private record Summed(Lane lane, long version) {}

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        FrameRule rule = tile.simplest(frame);
        Summary carried = rule.startsUnbounded() ? tile.carried() : null;
        ExactSum seed =
                carried == null ? ExactSum.zero() : new ExactSum((long[]) Objects.requireNonNull(carried.object(0)));
        PrefixSums sums = carried == null
                ? tile.shared(
                        new Summed(operands[0], operands[0].version()),
                        PrefixSums.class,
                        scratch -> new PrefixSums(operands[0], tile, seed, 0, scratch))
                : new PrefixSums(operands[0], tile, seed, carried.words()[0], tile.scratch());
        if (rule.startsUnbounded() && tile.goesOn()) {
            Summary next = Summary.of(sums.countBefore(tile.keepFrom()));
            next.setObject(0, sums.totalBefore(tile.keepFrom()).words());
            tile.carry(next);
        }
        if (tile.from() == tile.to()) {
            return;
        }

        List<FrameRanges> pieces = rule.countsRows() && sums.isExact()
                ? List.of()
                : tile.frames(rule, operands).pieces();
        double[] high = tile.scratch().doubles(BATCH);
        double[] low = tile.scratch().doubles(BATCH);
        double[] counts = tile.scratch().doubles(BATCH);
        double[] results = tile.scratch().doubles(BATCH);
        SlidingSum exact = null;
        for (int from = tile.from(), partition = 0, rows; from < tile.to(); from += rows) {
            rows = Math.min(BATCH, tile.to() - from);
            if (pieces.isEmpty()) {
                partition = sums.ofRows(rule, partition, from, rows, high, low, counts);
            } else {
                sums.ofPieces(pieces, from, rows, high, low, counts);
            }
            round(high, low, counts, rows, results, tile.scratch());
            write(results, counts, from, rows, out);
            for (int i = 0; i < rows && !sums.isExact(); i++) {
                double slack = out.valid()[from + i] == 0 ? 0 : sums.slack(pieces, from + i);
                if (slack > 0) {
                    double divisor = mean ? counts[i] : 1;
                    double result = Quotients.ifCertain(high[i], low[i], slack, divisor);
                    if (Double.isNaN(result)) {
                        exact = exact == null ? new SlidingSum(operands[0], pieces, tile.first(), seed) : exact;
                        result = exact.of(from + i).dividedBy((long) divisor);
                    }
                    out.setDouble(from + i, true, result);
                }
            }
        }
    }

    /**
     * The steps of {@link Quotients#ifCertain}, in loops that the compiler turns into vector instructions. On a grid no
     * remainder is rounded. A quotient by way of the reciprocal is corrected as Markstein does, so that ties stay
     * exact.
     */
    private void round(double[] high, double[] low, double[] counts, int rows, double[] results, Scratch scratch) {
        if (!mean) {
            for (int i = 0; i < rows; i++) {
                results[i] = high[i] + low[i];
            }
            return;
        }
        Scratch.Mark mark = scratch.mark();
        double[] reciprocals = scratch.doubles(BATCH);
        double[] rests = scratch.doubles(BATCH);
        scratch.release(mark);
        for (int i = 0; i < rows; i++) {
            reciprocals[i] = 1 / counts[i];
        }
        for (int i = 0; i < rows; i++) {
            double sum = high[i] + low[i];
            rests[i] = low[i] - (sum - high[i]);
            results[i] = sum;
        }
        for (int i = 0; i < rows; i++) {
            double quotient = results[i] * reciprocals[i];
            rests[i] -= Math.fma(quotient, counts[i], 0 - results[i]);
            results[i] = quotient;
        }
        for (int i = 0; i < rows; i++) {
            double correction = rests[i] * reciprocals[i];
            results[i] += Math.fma(Math.fma(correction, 0 - counts[i], rests[i]), reciprocals[i], correction);
        }
    }

    private void write(double[] results, double[] counts, int from, int rows, Lane out) {
        RawMemory.copyBits(results, out.values(), from, rows);
        byte[] valid = out.valid();
        Arrays.fill(valid, from, from + rows, (byte) 1);
        double least = (double) Math.max(1, minCount);
        for (int i = 0; i < rows; i++) {
            if (counts[i] < least) {
                valid[from + i] = 0;
            }
        }
    }

    @Override
    public Requirement requirement() {
        return Requirement.of(frame, Requirement.History.SUMMARY);
    }

    @Override
    public String algorithm() {
        return "exact prefix sums";
    }

    @Override
    public Optional<Recurrence> recurrence() {
        return frame.withoutTies().isRunning() ? Optional.of(new RunningFloatSums(mean, minCount)) : Optional.empty();
    }

    @Override
    public Optional<Totalizer> totalizer() {
        return frame.isWholePartition() ? Optional.of(new RunningFloatSums(mean, minCount)) : Optional.empty();
    }
}
