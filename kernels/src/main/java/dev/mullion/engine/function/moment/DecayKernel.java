package dev.mullion.engine.function.moment;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.FrameBound;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Recurrence;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import java.util.Optional;

/** A statistic whose result on each row follows from that row and the state after the one before. */
interface DecayKernel extends Kernel, Recurrence {
    /** The longs of a state, which begins with those of its {@link Decay}. */
    int width();

    /** Computes consecutive rows of one partition, whose state begins at {@code at}. */
    void run(Lane[] operands, int from, int to, long[] states, int at, Decay.Shares shares, Lane out);

    @Override
    default void evaluate(Tile tile, Lane[] operands, Lane out) {
        Summary carried = tile.carried();
        long[] state = carried == null ? new long[width()] : carried.words().clone();
        Decay.Shares shares = new Decay.Shares();
        for (int p = 0; p < tile.partitions(); p++) {
            Arrays.fill(state, 0, p == 0 ? 0 : width(), 0);
            run(operands, tile.from(p), tile.to(p), state, 0, shares, out);
        }
        tile.carry(Summary.of(state));
    }

    @Override
    default Summary start(int partitions) {
        return new Summary(partitions, width());
    }

    @Override
    default void advance(Lane[] operands, int[] partitions, int rows, Summary summary, Lane out, Scratch scratch) {
        Decay.Shares shares = new Decay.Shares();
        for (int i = 0, width = width(); i < rows; i++) {
            run(operands, i, i + 1, summary.words(), width * partitions[i], shares, out);
        }
    }

    @Override
    default Requirement requirement() {
        return Requirement.of(
                FrameRule.between(FrameBound.UNBOUNDED, FrameBound.CURRENT_ROW), Requirement.History.SUMMARY);
    }

    @Override
    default Optional<Recurrence> recurrence() {
        return Optional.of(this);
    }

    @Override
    default String algorithm() {
        return "recurrence";
    }
}
