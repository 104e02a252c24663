package dev.mullion.engine.function.ordered;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Frames;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.aggregate.Accumulator;
import dev.mullion.engine.function.aggregate.AggregateKernel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gives an {@link Accumulator} a {@link RowSequence} of every frame: by a running state where each sequence is the start
 * of a longer one, and else by a {@link StateTreap}.
 */
public record SequenceAggregate(AggregateKernel aggregate, RowSequence sequence) implements Kernel {
    /** Without a sequence, the aggregate itself. */
    public static Kernel of(AggregateKernel aggregate, @Nullable RowSequence sequence) {
        return sequence == null ? aggregate : new SequenceAggregate(aggregate, sequence);
    }

    @Override
    public void evaluate(Tile tile, Lane[] operands, Lane out) {
        Frames frames = tile.frames(aggregate.frame(), operands);
        RowOrder distinct = sequence.distinct();
        if (distinct != null && isRunning()) {
            run(
                    distinct.sort(tile, operands).firstTies(),
                    frames.pieces().get(0).ends(),
                    tile,
                    operands,
                    out);
            return;
        }
        long[] names = tile.scratch().longs(tile.rows());
        for (int p = 0; p < tile.partitions(); p++) {
            for (int row = tile.partitionStarts()[p]; row < tile.partitionStarts()[p + 1]; row++) {
                // With DISTINCT the tile may have sampled rows, whose places in the partition are unknown.
                names[row] = distinct == null ? row + tile.offset(p) : distinct.fingerprint(operands, row);
            }
        }
        SortedRows sorted = sequence.order().sort(tile, operands);
        sequence.walk(
                frames, tile, operands, sorted, new StateTreap(aggregate, sorted.places(), names, tile, operands, out));
    }

    private boolean isRunning() {
        return aggregate.isRunning() && sequence.order().keys().isEmpty();
    }

    private void run(int[] ids, int[] ends, Tile tile, Lane[] operands, Lane out) {
        int rows = tile.rows();
        Accumulator accumulator = aggregate.accumulator().specializedFor(operands, rows);
        long[] states = tile.scratch().longs((rows + 1L) * accumulator.width());
        Arrays.fill(states, 0, accumulator.width(), 0);
        byte[] seen = tile.scratch().bytes(rows);
        Arrays.fill(seen, 0, rows, (byte) 0);
        byte[] kept = operands[sequence.mask()].valid();
        int[] after = tile.scratch().ints(rows);
        int[] at = tile.scratch().ints(rows);
        int[] starts = tile.partitionStarts();
        for (int p = 0, used = 0; p < tile.partitions(); p++) {
            for (int row = starts[p], state = AggregateKernel.EMPTY; row < starts[p + 1]; row++) {
                if (kept[row] > seen[ids[row]]) {
                    seen[ids[row]] = 1;
                    used++;
                    accumulator.scan(operands, row, 1, 1, states, state, used - row);
                    state = used;
                }
                after[row] = state;
            }
            for (int i = tile.from(p), to = tile.to(p); i < to; i++) {
                at[i] = ends[i] > starts[p] ? after[ends[i] - 1] : AggregateKernel.EMPTY;
            }
        }
        aggregate.finish(states, at, tile.from(), tile.to(), out);
    }

    @Override
    public Requirement requirement() {
        return sequence.requirement(aggregate.frame());
    }

    @Override
    public String algorithm() {
        return isRunning() ? "running aggregate of first appearances" : "treap of partial aggregates";
    }

    @Override
    public int scratchPerRow() {
        return RowSequence.SCRATCH_PER_ROW
                + 2 * Long.BYTES * aggregate.accumulator().width();
    }

    @Override
    public boolean mayGiveNull() {
        return aggregate.mayGiveNull();
    }
}
