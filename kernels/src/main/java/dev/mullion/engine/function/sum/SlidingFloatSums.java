package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.FrameRanges;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.function.FrameQueue;
import dev.mullion.engine.function.Increment;
import dev.mullion.engine.function.PartitionRuns;
import dev.mullion.engine.runtime.Scratch;

/** The exact totals or means of floats in trailing frames: a value is added as it enters, and taken away as it leaves. */
record SlidingFloatSums(RunningFloatSums sums, FrameQueue queue) implements Increment {
    @Override
    public int width() {
        return RunningFloatSums.WIDTH;
    }

    @Override
    public void advance(
            PartitionRuns runs, Lane[] operands, Summary summary, Summary queues, Lane out, Scratch scratch) {
        FrameRanges frames = queue.append(runs, operands, queues, scratch);
        long[] places = queues.words();
        long[] states = summary.words();
        for (int p = 0; p < runs.partitions(); p++) {
            FrameQueue.Ring ring = queue.ringOf(queues, p);
            int start = (int) places[FrameQueue.WIDTH * p + FrameQueue.START];
            int end = (int) places[FrameQueue.WIDTH * p + FrameQueue.END];
            for (int row = runs.starts()[p]; row < runs.starts()[p + 1]; row++) {
                if (frames.starts()[row] >= end) {
                    RunningFloatSums.clear(p, summary);
                    start = frames.starts()[row];
                    end = start;
                }
                for (; start < frames.starts()[row]; start++) {
                    RunningFloatSums.add(ring.valueAt(start), ring.validAt(start), -1, p, states, summary);
                }
                for (; end < frames.ends()[row]; end++) {
                    RunningFloatSums.add(ring.valueAt(end), ring.validAt(end), 1, p, states, summary);
                }
                sums.result(p, states, summary, out, row);
            }
            RunningFloatSums.settle(p, summary);
            places[FrameQueue.WIDTH * p + FrameQueue.START] = start;
            places[FrameQueue.WIDTH * p + FrameQueue.END] = end;
        }
    }
}
