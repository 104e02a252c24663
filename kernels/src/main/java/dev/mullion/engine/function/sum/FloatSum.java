package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRanges;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.FrameQueue;
import dev.mullion.engine.function.Increment;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Recurrence;
import dev.mullion.engine.function.Totalizer;
import dev.mullion.engine.simd.Loops;
import dev.mullion.engine.simd.Sums;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The exact total or mean of floats, rounded once. It does not depend on the order of addition, and so may subtract: a
 * frame's total is a difference of {@link PrefixSums}, or if it is very wide comes from {@link SlidingParts}. The few rows that those leave in doubt get an {@link ExactSum}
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
        SlidingParts sliding = SlidingParts.of(operands[0], tile, rule);
        if (sliding != null) {
            slide(sliding, tile, out);
            return;
        }
        Summary carried = rule.startsUnbounded() ? tile.carried() : null;
        ExactSum seed =
                carried == null ? ExactSum.zero() : new ExactSum((long[]) Objects.requireNonNull(carried.object(0)));
        PrefixSums sums = carried == null
                ? tile.shared(
                        new Summed(operands[0], operands[0].version()),
                        PrefixSums.class,
                        shared -> new PrefixSums(operands[0], tile, seed, 0, shared))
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
        Sums batch = PrefixSums.newBatch(tile.scratch());
        byte[] valid = out.valid();
        SlidingSum exact = null;
        for (int from = tile.from(), partition = 0, rows; from < tile.to(); from += rows) {
            rows = Math.min(BATCH, tile.to() - from);
            while (tile.partitionStarts()[partition + 1] <= from) {
                partition++;
            }
            Sums.Differences frames = pieces.isEmpty()
                    ? sums.ofRows(rule, partition, from, rows, batch)
                    : sums.ofPieces(pieces, from, rows, batch);
            round(frames, from, rows, out);
            for (int i = 0; i < rows && !sums.isExact(); i++) {
                double slack = valid[from + i] == 0 ? 0 : sums.slack(pieces, from + i);
                if (slack > 0) {
                    double divisor = mean ? frames.count(i) : 1;
                    double result = Quotients.ifCertain(frames.high(i), frames.low(i), slack, divisor);
                    if (Double.isNaN(result)) {
                        exact = exact == null ? new SlidingSum(operands[0], pieces, tile.first(), seed) : exact;
                        result = exact.of(from + i).dividedBy((long) divisor);
                    }
                    out.setDouble(from + i, true, result);
                }
            }
        }
    }

    private void slide(SlidingParts sliding, Tile tile, Lane out) {
        Sums batch = PrefixSums.newBatch(tile.scratch());
        for (int from = tile.from(), rows; from < tile.to(); from += rows) {
            rows = Math.min(BATCH, tile.to() - from);
            sliding.advance(from, rows, batch);
            round(new Sums.Differences(batch, 0, PrefixSums.ZEROS, 0), from, rows, out);
        }
    }

    private void round(Sums.Differences frames, int from, int rows, Lane out) {
        double fewest = (double) Math.max(1, minCount);
        boolean allHaveEnough = mean
                ? Loops.ACTIVE.roundMeans(frames, fewest, out.values(), from, rows)
                : Loops.ACTIVE.roundSums(frames, fewest, out.values(), from, rows);
        byte[] valid = out.valid();
        Arrays.fill(valid, from, from + rows, (byte) 1);
        for (int i = 0; i < rows && !allHaveEnough; i++) {
            valid[from + i] = (byte) (frames.count(i) < fewest ? 0 : 1);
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
    public Optional<Increment> increment(List<ValueType> operands) {
        return frame.startsUnbounded()
                ? Kernel.super.increment(operands)
                : FrameQueue.of(frame, operands, 0)
                        .map(queue -> new SlidingFloatSums(new RunningFloatSums(mean, minCount), queue));
    }

    @Override
    public Optional<Totalizer> totalizer() {
        return frame.isWholePartition() ? Optional.of(new RunningFloatSums(mean, minCount)) : Optional.empty();
    }
}
