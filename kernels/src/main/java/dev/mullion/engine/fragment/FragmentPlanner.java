package dev.mullion.engine.fragment;

import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.StreamPlan;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.model.tree.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Groups a plan's stages into fragments.
 *
 * <p>A shuffle loses the order of rows, on which ties depend. So the order is tracked as keys, those of each sort in
 * front of the ones before it, and restored only where it shows: in a task before its windows, at a limit, and at the
 * end.
 */
final class FragmentPlanner {
    private final List<PlanFragment> fragments = new ArrayList<>();
    private List<WindowOrder.Key> order;
    private boolean owesSort;

    /**
     * The fragment in the making: its stages, the keys of its shuffle, and the order that its tasks have put their rows
     * in.
     */
    private final List<Stage> stages = new ArrayList<>();

    private @Nullable List<Integer> partitionKeys;
    private List<WindowOrder.Key> taskOrder = List.of();

    private FragmentPlanner(List<WindowOrder.Key> inputOrder) {
        order = inputOrder;
    }

    static List<PlanFragment> of(Plan plan, List<WindowOrder.Key> inputOrder) {
        FragmentPlanner planner = new FragmentPlanner(inputOrder);
        plan.stages().forEach(planner::add);
        planner.endFragment();
        if (planner.owesSort) {
            planner.addArrange(0, Step.Select.NO_LIMIT);
        }
        return planner.connect(plan.results());
    }

    /**
     * The fragments of a stream with windows. The last has them all, and is shuffled by the keys that they share. One may
     * come before it, to compute those keys or to filter.
     */
    static List<PlanFragment> ofStream(StreamPlan plan, List<Integer> inputOrder) {
        List<Stage> all =
                plan.steps().stream().flatMap(step -> step.stages().stream()).toList();
        List<Integer> keys = plan.sharedKeys();
        FragmentPlanner planner = new FragmentPlanner(List.of());
        all.stream().takeWhile(stage -> stage.windows().isEmpty()).forEach(planner.stages::add);
        List<Stage> rest = all.subList(planner.stages.size(), all.size());
        if (!planner.canJoinFragment(keys)) {
            planner.endFragment();
        }
        planner.partitionKeys = keys;
        planner.stages.addAll(rest);
        planner.endFragment();
        return planner.connect(Stream.concat(plan.plan().results().stream(), inputOrder.stream())
                .toList());
    }

    private void add(Stage stage) {
        if (!stage.windows().isEmpty()) {
            addPartitioned(stage, stage.windows().get(0).window().partition());
        } else if (stage instanceof Stage.Sort sort) {
            Set<Integer> seen = new HashSet<>();
            order = Stream.concat(sort.order().order().stream(), order.stream())
                    .filter(key -> seen.add(key.slot()))
                    .toList();
            owesSort = true;
        } else if (stage instanceof Stage.Limit limit) {
            endFragment();
            addArrange(limit.offset(), limit.count());
        } else {
            stages.add(stage);
        }
    }

    private void addArrange(long offset, long count) {
        List<PlanFragment.SortKey> keys = order.stream()
                .map(key -> new PlanFragment.SortKey(key.slot(), key.descending(), key.nullsFirst()))
                .toList();
        fragments.add(new PlanFragment.Arrange(keys, offset, count));
    }

    /** A group has the order keys of its first row, so the order goes on through it. */
    private void addPartitioned(Stage stage, List<Integer> keys) {
        if (!canJoinFragment(keys)) {
            endFragment();
        }
        if (partitionKeys == null) {
            partitionKeys = keys;
        }
        if (!taskOrder.equals(order)) {
            stages.add(new Stage.Sort(new WindowOrder(List.of(), order)));
            taskOrder = order;
        }
        stages.add(stage);
    }

    /**
     * Rows that were shuffled by some of a window's keys are whole partitions of it. Stages without a window can wait
     * until after the shuffle, unless they compute its keys or make it smaller.
     */
    private boolean canJoinFragment(List<Integer> keys) {
        return partitionKeys != null
                ? keys.containsAll(partitionKeys)
                : stages.stream().noneMatch(Stage::changesRows) && Collections.disjoint(keys, writes(stages));
    }

    private void endFragment() {
        if (!stages.isEmpty()) {
            fragments.add(new PlanFragment.Compute(
                    Optional.ofNullable(partitionKeys), List.of(), List.copyOf(stages), List.of()));
        }
        stages.clear();
        partitionKeys = null;
        taskOrder = List.of();
    }

    /** The fragments with their inputs and outputs: no slot travels further than it is needed. */
    private List<PlanFragment> connect(List<Integer> results) {
        Set<Integer> needed = new TreeSet<>(results);
        for (int i = fragments.size() - 1; i >= 0; i--) {
            if (fragments.get(i) instanceof PlanFragment.Compute fragment) {
                List<Integer> outputs = List.copyOf(needed);
                fragment.stages().forEach(stage -> needed.addAll(stage.reads()));
                writes(fragment.stages()).forEach(needed::remove);
                fragments.set(
                        i,
                        new PlanFragment.Compute(
                                fragment.partitionKeys(), List.copyOf(needed), fragment.stages(), outputs));
            } else {
                ((PlanFragment.Arrange) fragments.get(i)).order().forEach(key -> needed.add(key.column()));
            }
        }
        return List.copyOf(fragments);
    }

    private static List<Integer> writes(List<Stage> stages) {
        return stages.stream().flatMap(stage -> stage.writes().stream()).toList();
    }
}
