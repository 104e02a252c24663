package dev.mullion.engine.function.aggregate;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Increment;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.PartitionRanges;
import dev.mullion.engine.function.Recurrence;
import dev.mullion.engine.function.Totalizer;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.model.tree.FrameSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Gives an {@link Accumulator} every frame: by a running state where it starts with the partition, by two stacks where
 * it slides, and by a sparse table where it jumps.
 */
public record AggregateKernel(Accumulator accumulator, FrameRule frame, long minCount)
        implements Kernel, Recurrence, Totalizer {
    /** The index of the state of no rows. */
    public static final int EMPTY = 0;

    @Override
    public Requirement requirement() {
        return Requirement.of(frame, accumulator.history(minCount));
    }

    @Override
    public String algorithm() {
        return isRunning() ? "running aggregate" : frame.jumps() ? "disjoint sparse table" : "two stacks";
    }

    /** Whether every frame is a first part of the partition. */
    public boolean isRunning() {
        return frame.startsUnbounded() && frame.exclusion() == FrameSpec.Exclusion.NO_OTHERS;
    }

    @Override
    public int scratchPerRow() {
        return 32 + (isRunning() ? 1 : frame.jumps() ? 5 : 4) * Long.BYTES * accumulator.width();
    }

    @Override
    public boolean mayGiveNull() {
        return minCount > 0 || accumulator.mayGiveNull();
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        AggregateKernel simplest =
                new AggregateKernel(accumulator.specializedFor(operands, tile.rows()), tile.simplest(frame), minCount);
        new FrameAggregation(simplest, tile, operands).evaluate(out);
    }

    /** Gives each row the result of its state, or null if that has too few values. It may change the indices. */
    public void finish(long[] states, int[] at, int from, int to, Lane out) {
        if (minCount == 0) {
            accumulator.finish(states, at, from, to, out);
            return;
        }
        for (int i = from, width = accumulator.width(); i < to; i++) {
            at[i] = states[at[i] * width] < minCount ? EMPTY : at[i];
        }
        accumulator.finish(states, at, from, to, out);
        byte[] valid = out.valid();
        for (int i = from; i < to; i++) {
            valid[i] &= (byte) (-at[i] >>> 31);
        }
    }

    @Override
    public Optional<Recurrence> recurrence() {
        return frame.withoutTies().isRunning() ? Optional.of(this) : Optional.empty();
    }

    @Override
    public Optional<Increment> increment(List<ValueType> operands) {
        return frame.startsUnbounded() ? Kernel.super.increment(operands) : TwoStacksIncrement.of(this, operands);
    }

    @Override
    public Optional<Totalizer> totalizer() {
        return frame.isWholePartition() ? Optional.of(this) : Optional.empty();
    }

    @Override
    public Summary start(int partitions) {
        return new Summary(partitions, accumulator.width());
    }

    @Override
    public void advance(Lane[] operands, int[] partitions, int rows, Summary summary, Lane out, Scratch scratch) {
        long[] after = scratch.longs((rows + 1L) * accumulator.width());
        Arrays.fill(after, 0, accumulator.width(), 0);
        accumulator.specializedFor(operands, rows).addEach(operands, partitions, rows, summary.words(), after);
        finish(after, consecutive(1, 0, rows, scratch), 0, rows, out);
    }

    @Override
    public void add(Lane[] operands, int[] partitions, int rows, Summary summary) {
        accumulator.specializedFor(operands, rows).addEach(operands, partitions, rows, summary.words(), null);
    }

    @Override
    public void add(Lane[] operands, PartitionRanges runs, Summary summary, Scratch scratch) {
        Accumulator specialized = accumulator.specializedFor(operands, runs.rows());
        for (int run = 0; run < runs.count(); run++) {
            int from = runs.starts()[run];
            specialized.fold(operands, from, runs.starts()[run + 1], summary.words(), runs.partitions()[run], scratch);
        }
    }

    @Override
    public boolean isExact() {
        return accumulator.isExact();
    }

    @Override
    public void merge(Summary earlier, Summary later) {
        int count = earlier.partitions();
        int words = count * accumulator.width();
        long[] both = Arrays.copyOf(earlier.words(), 2 * words);
        System.arraycopy(later.words(), 0, both, words, words);
        Scratch scratch = new Scratch();
        accumulator.combine(
                both, consecutive(0, 0, count, scratch), consecutive(count, 0, count, scratch), 0, count, 0);
        System.arraycopy(both, 0, earlier.words(), 0, words);
    }

    @Override
    public void finish(Summary summary, Lane out) {
        int count = summary.partitions();
        long[] afterEmpty = new long[(count + 1) * accumulator.width()];
        System.arraycopy(summary.words(), 0, afterEmpty, accumulator.width(), count * accumulator.width());
        finish(afterEmpty, consecutive(1, 0, count, new Scratch()), 0, count, out);
    }

    /** For each row {@code i} of a range, {@code base + i}. */
    static int[] consecutive(int base, int from, int to, Scratch scratch) {
        int[] indices = scratch.ints(to);
        for (int i = from; i < to; i++) {
            indices[i] = base + i;
        }
        return indices;
    }
}
