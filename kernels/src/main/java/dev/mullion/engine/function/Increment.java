package dev.mullion.engine.function;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.runtime.Scratch;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Computes a call on a few new rows of many partitions, in a time that does not grow with its frame, and with the same
 * bits as its {@link Kernel}. Where the frame ends with a row's peers, it is given all of them at once.
 */
public interface Increment {
    /** The longs that a partition has in the summary. */
    int width();

    /** The rows that each partition keeps for its frames, if it keeps any. */
    default @Nullable FrameQueue queue() {
        return null;
    }

    /** Adds the rows to be computed to their partitions' summaries and queues, and gives them their results. */
    void advance(PartitionRuns runs, Lane[] operands, Summary summary, Summary queues, Lane out, Scratch scratch);

    /** A recurrence as an increment, unless it needs peers for something other than the end of its frame. */
    static Optional<Increment> of(Recurrence recurrence, Requirement requirement) {
        return requirement.needsPeers() && !requirement.frame().readsPeers()
                ? Optional.empty()
                : Optional.of(new Recurring(recurrence, recurrence.start(0).words().length, requirement.needsPeers()));
    }

    /** Where the frame ends with peers, they share the result of their last. */
    record Recurring(Recurrence recurrence, int width, boolean endsWithPeers) implements Increment {
        @Override
        public void advance(
                PartitionRuns runs, Lane[] operands, Summary summary, Summary queues, Lane out, Scratch scratch) {
            Lane each = endsWithPeers ? Lane.withRoomFor(runs.rows()) : out;
            recurrence.advance(operands, runs.partitionOfRow(), runs.rows(), summary, each, scratch);
            if (endsWithPeers) {
                int[] ends = runs.peerEnds(scratch);
                for (int row = 0; row < runs.rows(); row++) {
                    out.set(row, each, ends[row] - 1, each.hasHighHalves());
                    Lane.Fault fault = each.fault(ends[row] - 1);
                    if (fault != null) {
                        out.fail(row, fault);
                    }
                }
            }
        }
    }
}
