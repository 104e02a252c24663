package dev.mullion.engine.fragment;

import dev.mullion.engine.plan.Stage;
import java.util.List;
import java.util.Optional;

/** A part of a plan that needs at most one shuffle. Columns have the numbers of their {@link DistributedPlan}. */
public sealed interface PlanFragment {
    /** Work that each task does on its own rows. It is no record, so that its stages stay inside the engine. */
    final class Compute implements PlanFragment {
        private final Optional<List<Integer>> partitionKeys;
        private final List<Integer> inputs;
        private final List<Stage> stages;
        private final List<Integer> outputs;

        Compute(
                Optional<List<Integer>> partitionKeys,
                List<Integer> inputs,
                List<Stage> stages,
                List<Integer> outputs) {
            this.partitionKeys = partitionKeys;
            this.inputs = inputs;
            this.stages = stages;
            this.outputs = outputs;
        }

        /** The columns that rows are first shuffled by; absent if there is no window. */
        public Optional<List<Integer>> partitionKeys() {
            return partitionKeys;
        }

        public boolean hasWindow() {
            return partitionKeys.isPresent();
        }

        /** Whether it makes one group of all rows, and so must run once even if there are none. */
        public boolean runsWithoutRows() {
            return stages.stream()
                    .anyMatch(stage -> stage instanceof Stage.Grouped grouped
                            && grouped.keys().isEmpty());
        }

        /** The columns that a task is given. */
        public List<Integer> inputs() {
            return inputs;
        }

        /** The columns that it gives back. */
        public List<Integer> outputs() {
            return outputs;
        }

        List<Stage> stages() {
            return stages;
        }
    }

    /** A sort of the whole table and a cut of it, which the cluster does. */
    record Arrange(List<SortKey> order, long offset, long count) implements PlanFragment {}

    /** A key of an {@link Arrange}. */
    record SortKey(int column, boolean descending, boolean nullsFirst) {}
}
