package dev.mullion.engine.plan;

import dev.mullion.engine.frame.Lookahead;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.model.RequestException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Makes a {@link StreamPlan}, or says why there can be none. */
final class StreamPlanner {
    private final Plan plan;
    private final int inputs;
    private final List<List<Stage>> steps = new ArrayList<>();

    /** Since the last filter: for each slot, the number of steps of windows that come before it is filled. */
    private final Map<Integer, Integer> depthOfSlot = new HashMap<>();

    private final List<List<Stage>> projects = new ArrayList<>();
    private final List<Map<WindowOrder, List<Stage.Assignment>>> windows = new ArrayList<>();

    StreamPlanner(Plan plan, int inputs) {
        this.plan = plan;
        this.inputs = inputs;
    }

    StreamPlan plan() {
        for (Iterator<Stage> stages = plan.stages().iterator(); stages.hasNext(); ) {
            Stage stage = stages.next();
            if (stage instanceof Stage.TopN) {
                stages.next(); // Its filter only saves sorting, and would hide late rows.
            } else if (stage instanceof Stage.Filter) {
                flush();
                steps.add(List.of(stage));
            } else if (stage instanceof Stage.Project || stage instanceof Stage.Windowed) {
                place(stage);
            } else {
                throw refusal(
                        stage instanceof Stage.Sort
                                ? "sorting its output needs every row before it gives one; leave that out"
                                : stage instanceof Stage.Limit
                                        ? "LIMIT and OFFSET need an end; bound a ranking in QUALIFY instead"
                                        : "a group is not complete until the last row; use a running window in place of GROUP BY");
            }
        }
        flush();
        return withSlots(time());
    }

    static RequestException refusal(String reason) {
        return new RequestException("this request cannot run as a stream: " + reason);
    }

    private void place(Stage stage) {
        Map<Integer, List<Stage.Assignment>> projected = new TreeMap<>();
        for (Stage.Assignment assignment : stage.assignments()) {
            Stage alone = stage.keeping(slot -> slot == assignment.slot()).orElseThrow();
            int depth = alone.reads().stream()
                    .mapToInt(slot -> depthOfSlot.getOrDefault(slot, 0))
                    .max()
                    .orElse(0);
            while (windows.size() <= depth) {
                projects.add(new ArrayList<>());
                windows.add(new LinkedHashMap<>());
            }
            if (alone instanceof Stage.Windowed windowed) {
                check(windowed, assignment.slot());
                windows.get(depth)
                        .computeIfAbsent(windowed.window(), window -> new ArrayList<>())
                        .add(assignment);
            } else {
                projected.computeIfAbsent(depth, level -> new ArrayList<>()).add(assignment);
            }
            depthOfSlot.put(assignment.slot(), depth + (alone instanceof Stage.Windowed ? 1 : 0));
        }
        projected.forEach((depth, assignments) -> projects.get(depth).add(new Stage.Project(assignments)));
    }

    private void check(Stage.Windowed stage, int slot) {
        for (WindowOperation.Evaluate call : stage.calls()) {
            Requirement requirement = call.kernel().requirement();
            if (requirement.lookahead() == Lookahead.EVERYTHING) {
                throw refusal(call.function() + " in \"" + name(slot) + "\" needs " + future(requirement));
            } else if (requirement.lookahead() != Lookahead.NOTHING
                    && requirement.frame().readsPeers()
                    && stage.window().order().isEmpty()) {
                throw refusal(call.function() + " in \"" + name(slot)
                        + "\" needs every later row of the partition, as all are peers; give its window an ORDER BY");
            }
        }
    }

    private static String future(Requirement requirement) {
        if (requirement.needsSize()) {
            return "the number of all the partition's rows";
        }
        return requirement.frame().perRowBounds().stream().anyMatch(bound -> bound.lookahead() == Lookahead.EVERYTHING)
                ? "rows at an offset that comes from a column, which may reach any later row; use a constant"
                : "every later row of the partition; only a window with an ORDER BY and a frame that ends can stream";
    }

    private String name(int slot) {
        return plan.slots().get(slot).getName();
    }

    private void flush() {
        for (int depth = 0; depth < windows.size(); depth++) {
            projects.get(depth).forEach(project -> steps.add(List.of(project)));
            List<Stage> stages = new ArrayList<>();
            windows.get(depth).forEach((window, assignments) -> stages.add(new Stage.Windowed(window, assignments)));
            if (!stages.isEmpty()) {
                steps.add(stages);
            }
        }
        projects.clear();
        windows.clear();
        depthOfSlot.clear();
    }

    /** A watermark is compared with the rows as they come, so the key must be known before any window has run. */
    private WindowOrder.@Nullable Key time() {
        Set<Integer> later = new HashSet<>();
        for (List<Stage> step : steps) {
            boolean hasWindows = step.get(0) instanceof Stage.Windowed;
            for (Stage stage : step) {
                List<WindowOrder.Key> order =
                        stage.windowOrder().map(WindowOrder::order).orElse(List.of());
                if (!order.isEmpty() && !later.contains(order.get(0).slot())) {
                    return order.get(0);
                }
            }
            if (hasWindows || !later.isEmpty()) {
                step.forEach(stage -> later.addAll(stage.writes()));
            }
        }
        return null;
    }

    private StreamPlan withSlots(WindowOrder.@Nullable Key time) {
        Map<Integer, Integer> lastUse = new HashMap<>();
        for (int i = 0; i < steps.size(); i++) {
            for (Stage stage : steps.get(i)) {
                for (int slot : stage.reads()) {
                    lastUse.put(slot, i);
                }
                if (time != null && stage instanceof Stage.Windowed) {
                    lastUse.put(time.slot(), i);
                }
            }
        }
        plan.results().forEach(slot -> lastUse.put(slot, steps.size()));
        Set<Integer> live = new TreeSet<>(lastUse.keySet()).headSet(inputs);
        List<Stage> delaying = new ArrayList<>();
        List<StreamPlan.Step> planned = new ArrayList<>();
        for (List<Stage> step : steps) {
            Set<Integer> after = new TreeSet<>(live);
            step.forEach(stage -> after.addAll(stage.writes()));
            after.removeIf(slot -> lastUse.getOrDefault(slot, -1) <= planned.size());
            boolean isGated = step.stream().anyMatch(stage -> isOvertaken(stage, delaying));
            planned.add(new StreamPlan.Step(step, List.copyOf(live), List.copyOf(after), isGated));
            step.stream()
                    .filter(stage -> StreamPlan.lookaheadOf(stage) != Lookahead.NOTHING)
                    .forEach(delaying::add);
            live = after;
        }
        StreamPlan streaming = new StreamPlan(plan, planned, time);
        Optional<StreamPlan.Step> gated =
                planned.stream().filter(StreamPlan.Step::isGated).findFirst();
        if (gated.isPresent() && !streaming.isAllByTime()) {
            throw refusal(
                    "the window of \""
                            + name(gated.get().stages().get(0).writes().get(0))
                            + "\" reads rows that wait in another for later ones, so all windows need the same first ORDER BY key");
        }
        return streaming;
    }

    /** A window keeps the order of rows within its partitions, and so within any that lie inside those. */
    private static boolean isOvertaken(Stage stage, List<Stage> delaying) {
        return stage.windowOrder().stream()
                .anyMatch(window -> delaying.stream()
                        .map(earlier -> earlier.windowOrder().orElseThrow())
                        .anyMatch(earlier -> !earlier.order().equals(window.order())
                                || !window.partition().containsAll(earlier.partition())));
    }
}
