package dev.mullion.spark;

import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.WindowOrder;
import java.util.List;
import java.util.Optional;

/** A part of a plan that needs at most one shuffle. */
sealed interface PlanFragment {
    /**
     * Stages that each task runs on its own rows.
     *
     * @param partitionKeys the slots that rows are first shuffled by; absent if the stages have no window
     * @param inputs the slots that come from Spark
     * @param outputs the slots that go back to it
     */
    record Compute(
            Optional<List<Integer>> partitionKeys, List<Integer> inputs, List<Stage> stages, List<Integer> outputs)
            implements PlanFragment {
        boolean hasWindow() {
            return partitionKeys.isPresent();
        }
    }

    /** A sort of the whole table and a cut of it, which Spark does. */
    record Arrange(List<WindowOrder.Key> order, long offset, long count) implements PlanFragment {}
}
