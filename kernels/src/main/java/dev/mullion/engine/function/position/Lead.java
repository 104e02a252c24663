package dev.mullion.engine.function.position;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.function.Increment;
import dev.mullion.engine.function.PartitionRuns;
import dev.mullion.engine.runtime.Scratch;

/** {@code lead} on rows that come a few at a time. It remembers nothing, as the rows that it reads are waiting. */
record Lead(int offset, boolean wide) implements Increment {
    @Override
    public int width() {
        return 0;
    }

    @Override
    public void advance(
            PartitionRuns runs, Lane[] operands, Summary summary, Summary queues, Lane out, Scratch scratch) {
        for (int row = 0; row < runs.rows(); row++) {
            int ahead = runs.rowAfter(row, offset);
            if (ahead < 0 && operands.length == 1) {
                out.valid()[row] = 0;
            } else {
                out.set(row, operands[ahead < 0 ? 1 : 0], ahead < 0 ? row : ahead, wide);
            }
        }
    }
}
