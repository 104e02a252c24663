package dev.mullion.engine.function.position;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.function.Increment;
import dev.mullion.engine.function.PartitionRuns;
import dev.mullion.engine.runtime.Scratch;

/** {@code rank} or {@code dense_rank} on rows that come a few at a time. A partition has its count and its last rank. */
record PeerRanks(boolean isDense) implements Increment {
    @Override
    public int width() {
        return 2;
    }

    @Override
    public void advance(
            PartitionRuns runs, Lane[] operands, Summary summary, Summary queues, Lane out, Scratch scratch) {
        long[] states = summary.words();
        for (int row = 0; row < runs.rows(); row++) {
            int state = 2 * runs.partitionOfRow()[row];
            states[state]++;
            if (runs.startsPeers()[row] != 0) {
                states[state + 1] = isDense ? states[state + 1] + 1 : states[state];
            }
            out.values()[row] = states[state + 1];
            out.valid()[row] = 1;
        }
    }
}
