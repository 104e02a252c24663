package dev.mullion.engine.spill;

import dev.mullion.engine.exec.Execution;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;

/** Runs the stages of a plan on a table on disk, with the results and the batches that they give in memory. */
final class DiskRun {
    private final Spill spill;
    private final List<Stage> stages;
    private final int[] lastUses;
    private DiskTable table;

    private DiskRun(Spill spill, Plan plan, DiskTable table) {
        this.spill = spill;
        this.table = table;
        stages = plan.stages();
        lastUses = plan.lastUses();
    }

    /** Takes over the input, and returns a table with the plan's results. */
    static DiskTable run(Spill spill, Plan plan, DiskTable input, Meter meter) {
        DiskRun run = new DiskRun(spill, plan, input);
        double count = run.stages.size();
        for (int from = 0, to; from < count; from = to) {
            to = run.endOfStep(from);
            try {
                run.step(from, to, meter.part(from / count, to / count));
            } catch (RowFailure e) {
                boolean reselected = run.stages.subList(0, from).stream().anyMatch(Stage.Selection.class::isInstance);
                throw reselected ? e.afterSelection() : e;
            }
        }
        return run.table;
    }

    /** Windows on the same partitions share one split. Without keys there is none, and each needs less memory alone. */
    private int endOfStep(int from) {
        Set<Integer> keys = partitionKeys(from);
        int to = from + 1;
        while (!keys.isEmpty() && to < stages.size() && partitionKeys(to).equals(keys)) {
            to++;
        }
        return to;
    }

    private Set<Integer> partitionKeys(int index) {
        return stages.get(index) instanceof Stage.Windowed windowed
                ? new TreeSet<>(windowed.window().partition())
                : Set.of();
    }

    private void step(int from, int to, Meter meter) {
        IntPredicate isNeeded = slot -> lastUses[slot] >= to;
        if (stages.get(from) instanceof Stage.Selection selection) {
            List<Integer> kept = table.slots().stream().filter(isNeeded::test).toList();
            try (DiskTable before = table) {
                table = selection instanceof Stage.Sort sort
                        ? DiskSort.run(spill, sort, before, kept, rowsWantedBy(to), meter)
                        : select(selection, kept, meter);
            }
        } else {
            compute(from, to, isNeeded, meter);
            table.keepOnly(isNeeded);
        }
        meter.set(1);
    }

    private void compute(int from, int to, IntPredicate isNeeded, Meter meter) {
        List<Stage> step = stages.subList(from, to);
        List<Integer> reads = table.slots().stream()
                .filter(slot -> step.stream().anyMatch(stage -> stage.reads().contains(slot)))
                .toList();
        List<Integer> results = step.stream()
                .flatMap(stage -> Budget.assignments(stage).stream())
                .map(Stage.Assignment::slot)
                .filter(isNeeded::test)
                .toList();
        Plan plan = spill.plan(step, results);
        if (step.get(0) instanceof Stage.Windowed) {
            new DiskWindows(spill, plan, List.copyOf(partitionKeys(from)), reads).run(table, isNeeded, meter);
        } else {
            SpilledRun spilled = spill.newSpilledRun(results);
            table.forEachPage(reads, meter, (page, slotTable, context) -> {
                Execution.run(plan, slotTable, context, done -> {});
                spilled.append(slotTable);
            });
            table.add(spilled);
        }
    }

    private long rowsWantedBy(int index) {
        return index < stages.size() && stages.get(index) instanceof Stage.Limit limit ? endOf(limit) : Long.MAX_VALUE;
    }

    private static long endOf(Stage.Limit limit) {
        return limit.offset() + Math.min(limit.count(), Long.MAX_VALUE - limit.offset());
    }

    private DiskTable select(Stage.Selection selection, List<Integer> kept, Meter meter) {
        SpilledRun spilled = spill.newSpilledRun(kept);
        if (selection instanceof Stage.Limit limit) {
            limit(limit, kept, spilled);
            return new DiskTable(spill, spilled, spilled.rows() == 0 ? List.of(0) : spilled.batchSizes());
        }
        List<Integer> sizes = new ArrayList<>();
        Plan plan = spill.plan(List.of(selection), kept);
        table.forEachPage(table.slots(), meter, (page, slotTable, context) -> {
            Execution.run(plan, slotTable, context, done -> {});
            slotTable.batches().sizes().forEach(sizes::add);
            spilled.append(slotTable);
        });
        return new DiskTable(spill, spilled, sizes);
    }

    private void limit(Stage.Limit limit, List<Integer> kept, SpilledRun into) {
        for (Page page : table.pages()) {
            long from = Math.max(limit.offset(), page.firstRow());
            long to = Math.min(endOf(limit), page.endRow());
            if (from < to) {
                Stage own = new Stage.Limit(from - page.firstRow(), to - from);
                try (Context context = spill.context();
                        SlotTable slotTable = table.read(page, kept, context)) {
                    Execution.run(spill.plan(List.of(own), kept), slotTable, context, done -> {});
                    into.append(slotTable);
                }
            }
        }
    }
}
