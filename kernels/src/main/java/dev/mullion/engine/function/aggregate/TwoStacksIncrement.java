package dev.mullion.engine.function.aggregate;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.FrameRanges;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.frame.TwoStackBlocks;
import dev.mullion.engine.function.FrameQueue;
import dev.mullion.engine.function.Increment;
import dev.mullion.engine.function.PartitionRuns;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The two stacks of {@link FrameAggregation}, with the same pivots, for rows that come a few at a time. A partition's
 * summary is the state of its head, and each row before the pivot has the state of its tail beside it in the queue.
 */
public record TwoStacksIncrement(AggregateKernel kernel, FrameQueue queue) implements Increment {
    public static Optional<Increment> of(AggregateKernel kernel, List<ValueType> operands) {
        return kernel.accumulator().history(kernel.minCount()).equals(Requirement.History.SUMMARY)
                ? FrameQueue.of(kernel.frame(), operands, kernel.accumulator().width())
                        .map(queue -> new TwoStacksIncrement(kernel, queue))
                : Optional.empty();
    }

    @Override
    public int width() {
        return kernel.accumulator().width();
    }

    @Override
    public void advance(
            PartitionRuns runs, Lane[] operands, Summary summary, Summary queues, Lane out, Scratch scratch) {
        FrameRanges frames = queue.append(runs, operands, queues, scratch);
        Pass pass = new Pass(runs, frames, summary.words(), queues, scratch);
        for (int p = 0; p < runs.partitions(); p++) {
            pass.go(p, runs.starts()[p], runs.starts()[p + 1]);
        }
        int rows = runs.rows();
        pass.accumulator.combine(pass.states, pass.tails, pass.heads, 0, rows, pass.results);
        kernel.finish(pass.states, AggregateKernel.consecutive(pass.results, 0, rows, scratch), 0, rows, out);
    }

    /** Its states are the empty one, a head's seed, a tail for each row, a head for each that enters, and the results. */
    private final class Pass {
        private static final int SEED = 1;

        final Accumulator accumulator;
        final long[] states;
        final int[] tails;
        final int[] heads;
        final int results;
        private final int width = width();
        private final FrameRanges frames;
        private final long[] summaries;
        private final Summary queues;
        private final Scratch scratch;
        private final Lane[] entering;
        private final int[] firstEntering;
        private final int firstTail;
        private final int firstHead;

        Pass(PartitionRuns runs, FrameRanges frames, long[] summaries, Summary queues, Scratch scratch) {
            this.frames = frames;
            this.summaries = summaries;
            this.queues = queues;
            this.scratch = scratch;
            firstEntering = scratch.ints(runs.partitions() + 1L);
            firstEntering[0] = 0;
            for (int p = 0; p < runs.partitions(); p++) {
                int last = runs.starts()[p + 1] - 1;
                firstEntering[p + 1] =
                        firstEntering[p] + (last < runs.starts()[p] ? 0 : frames.ends()[last] - endOf(p));
            }
            int count = firstEntering[runs.partitions()];
            entering = queue.lanes(count, scratch);
            for (int p = 0; p < runs.partitions(); p++) {
                int to = endOf(p) + firstEntering[p + 1] - firstEntering[p];
                queue.load(queue.ringOf(queues, p), endOf(p), to, entering, firstEntering[p]);
            }
            accumulator = kernel.accumulator().specializedFor(entering, count);
            firstTail = SEED + runs.partitions();
            firstHead = firstTail + runs.rows();
            results = firstHead + count;
            states = scratch.longs(((long) results + runs.rows()) * width);
            Arrays.fill(states, 0, width, 0);
            System.arraycopy(summaries, 0, states, SEED * width, runs.partitions() * width);
            tails = scratch.ints(runs.rows());
            heads = scratch.ints(runs.rows());
        }

        private int endOf(int partition) {
            return (int) queues.words()[FrameQueue.WIDTH * partition + FrameQueue.END];
        }

        void go(int partition, int from, int to) {
            int[] starts = frames.starts();
            int[] ends = frames.ends();
            FrameQueue.Ring ring = queue.ringOf(queues, partition);
            long[] places = queues.words();
            int end = endOf(partition);
            int toLane = firstEntering[partition] - end;
            int pivot = (int) places[FrameQueue.WIDTH * partition + FrameQueue.PIVOT];
            int head = SEED + partition;
            for (int first = from, row = from; row < to; first = row) {
                if (starts[row] > pivot) {
                    pivot = TwoStackBlocks.nextPivot(starts[row], ends[row], end);
                    stackTails(ring, starts[row], pivot);
                    end = pivot;
                    head = AggregateKernel.EMPTY;
                }
                for (; row < to && starts[row] <= pivot; row++) {
                    heads[row] = ends[row] > end ? firstHead + toLane + ends[row] - 1 : head;
                    tails[row] = starts[row] < pivot ? firstTail + row : AggregateKernel.EMPTY;
                }
                for (int each = first; each < row && starts[each] < pivot; each++) {
                    copy(ring.words(), ring.extraAt(starts[each]), states, (firstTail + each) * width);
                }
                accumulator.scan(entering, toLane + end, ends[row - 1] - end, 1, states, head, firstHead);
                head = heads[row - 1];
                end = ends[row - 1];
            }
            if (from < to) {
                copy(states, head * width, summaries, partition * width);
                places[FrameQueue.WIDTH * partition + FrameQueue.START] = starts[to - 1];
                places[FrameQueue.WIDTH * partition + FrameQueue.END] = end;
                places[FrameQueue.WIDTH * partition + FrameQueue.PIVOT] = pivot;
            }
        }

        /** These rows all lie past the pivot before, so no earlier summary has a tail among them. */
        private void stackTails(FrameQueue.Ring ring, int start, int pivot) {
            Scratch.Mark mark = scratch.mark();
            int count = pivot - start;
            Lane[] lanes = queue.lanes(count, scratch);
            queue.load(ring, start, pivot, lanes, 0);
            long[] stack = scratch.longs((count + 1L) * width);
            Arrays.fill(stack, 0, width, 0);
            kernel.accumulator()
                    .specializedFor(lanes, count)
                    .scan(lanes, count - 1, count, -1, stack, AggregateKernel.EMPTY, 1);
            for (int i = 0; i < count; i++) {
                copy(stack, (i + 1) * width, ring.words(), ring.extraAt(start + i));
            }
            scratch.release(mark);
        }

        private void copy(long[] source, int from, long[] target, int to) {
            for (int word = 0; word < width; word++) {
                target[to + word] = source[from + word];
            }
        }
    }
}
