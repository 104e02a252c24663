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
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.jspecify.annotations.Nullable;

/** Runs the stages of a plan on a table on disk, with the results and the batches that they give in memory. */
final class DiskRun {
    private final Spill spill;
    private final List<Stage> stages;
    private final int[] lastUses;
    private final @Nullable BatchBoundaries boundaries;
    private DiskTable table;

    /** The keys of the last sort, while the table can still be {@linkplain DiskTable#slice sliced}. */
    private List<Integer> sortedBy = List.of();

    private DiskRun(Spill spill, Plan plan, DiskTable table, @Nullable BatchBoundaries boundaries) {
        this.boundaries = boundaries;
        this.spill = spill;
        this.table = table;
        stages = plan.stages();
        lastUses = plan.lastUses();
    }

    /** Takes over the input, and returns a table with the plan's results. The boundaries follow its rows. */
    static DiskTable run(Spill spill, Plan plan, DiskTable input, @Nullable BatchBoundaries boundaries, Meter meter) {
        DiskRun run = new DiskRun(spill, plan, input, boundaries);
        double count = run.stages.size();
        for (int from = 0, to; from < count; from = to) {
            to = run.endOfStep(from);
            try {
                run.step(from, to, meter.part(from / count, to / count));
            } catch (RowFailure e) {
                if (run.table.slots().contains(spill.positionSlot())) {
                    throw e.inInput(run::inputRow);
                }
                boolean reselected = run.stages.subList(0, from).stream().anyMatch(Stage::changesRows);
                throw reselected ? e.afterSelection() : e;
            }
        }
        return run.table;
    }

    private long inputRow(long row) {
        Page page = table.pages().stream()
                .filter(each -> row < each.endRow())
                .findFirst()
                .orElseThrow();
        try (Context context = spill.context();
                SlotTable numbers = table.read(page, List.of(spill.positionSlot()), context)) {
            return numbers.longs(spill.positionSlot(), (int) (row - page.firstRow()), 1)[0];
        }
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
        return stages.get(index)
                .windowOrder()
                .<Set<Integer>>map(window -> new TreeSet<>(window.partition()))
                .orElse(Set.of());
    }

    private void step(int from, int to, Meter meter) {
        IntPredicate isNeeded = slot -> lastUses[slot] >= to;
        List<Stage> step = stages.subList(from, to);
        List<Integer> kept = table.slots().stream().filter(isNeeded::test).toList();
        Stage first = step.get(0);
        if (first instanceof Stage.Windowed) {
            Set<Integer> keys = partitionKeys(from);
            DiskWindows windows = new DiskWindows(spill, plan(step, isNeeded), List.copyOf(keys), reads(step));
            if (!keys.isEmpty()
                    && sortedBy.size() >= keys.size()
                    && keys.containsAll(sortedBy.subList(0, keys.size()))) {
                windows.runInOrder(table, meter);
            } else {
                windows.run(table, isNeeded, meter);
                sortedBy = List.of();
            }
            table.keepOnly(isNeeded);
        } else if (first instanceof Stage.Grouped grouped) {
            List<Integer> totals =
                    grouped.writes().stream().filter(isNeeded::test).toList();
            DiskTable rows = table; // It stays open after a failure, whose row it must tell.
            table = DiskGroups.run(spill, grouped, rows, kept, totals, meter);
            rows.close();
            sortedBy = List.of();
        } else if (first instanceof Stage.Project || first instanceof Stage.TopN) {
            project(plan(step, isNeeded), meter);
            table.keepOnly(isNeeded);
        } else if (first instanceof Stage.Filter filter) {
            replaceTable(before -> filter(filter, kept, meter));
        } else if (first instanceof Stage.Sort sort) {
            long wanted = to < stages.size() ? stages.get(to).rowsWanted() : Long.MAX_VALUE;
            replaceTable(before -> DiskSort.run(spill, sort, before, kept, wanted, meter));
            // An ordered dictionary sorts by its entries, of which several may have one value.
            sortedBy = sort.order().slots().stream()
                    .distinct()
                    .takeWhile(slot -> !isOrdered(spill.field(slot).getDictionary()))
                    .toList();
        } else {
            replaceTable(before -> limit((Stage.Limit) first, kept));
        }
        meter.set(1);
    }

    private static boolean isOrdered(@Nullable DictionaryEncoding encoding) {
        return encoding != null && encoding.isOrdered();
    }

    /** The step as a plan whose results are what it writes for later steps. */
    private Plan plan(List<Stage> step, IntPredicate isNeeded) {
        return spill.plan(
                step,
                step.stream()
                        .flatMap(stage -> stage.writes().stream())
                        .filter(isNeeded::test)
                        .toList());
    }

    private List<Integer> reads(List<Stage> step) {
        Set<Integer> read =
                step.stream().flatMap(stage -> stage.reads().stream()).collect(Collectors.toSet());
        return table.slots().stream().filter(read::contains).toList();
    }

    private void replaceTable(UnaryOperator<DiskTable> selection) {
        try (DiskTable before = table) {
            table = selection.apply(before);
        }
    }

    private void project(Plan plan, Meter meter) {
        SpilledRun spilled = spill.newSpilledRun(plan.results());
        table.forEachPage(reads(plan.stages()), meter, (page, slotTable, context) -> {
            Execution.run(plan, slotTable, context, done -> {});
            spilled.append(slotTable);
        });
        table.add(spilled);
    }

    private DiskTable filter(Stage.Filter filter, List<Integer> kept, Meter meter) {
        SpilledRun spilled = spill.newSpilledRun(kept);
        List<Integer> sizes = new ArrayList<>();
        Plan plan = spill.plan(List.of(filter), kept);
        int condition = filter.condition();
        BatchBoundaries.Filtering filtering = boundaries == null ? null : boundaries.filter();
        table.forEachPage(table.slots(), meter, (page, slotTable, context) -> {
            if (filtering != null) {
                filtering.add(slotTable.get(condition));
            }
            Execution.run(plan, slotTable, context, done -> {});
            slotTable.batches().sizes().forEach(sizes::add);
            spilled.append(slotTable);
        });
        if (filtering != null) {
            filtering.finish();
        }
        return new DiskTable(spill, spilled, sizes);
    }

    private DiskTable limit(Stage.Limit limit, List<Integer> kept) {
        SpilledRun spilled = spill.newSpilledRun(kept);
        for (Page page : table.pages()) {
            long from = Math.max(limit.offset(), page.firstRow());
            long to = Math.min(limit.rowsWanted(), page.endRow());
            if (from < to) {
                Stage own = new Stage.Limit(from - page.firstRow(), to - from);
                try (Context context = spill.context();
                        SlotTable slotTable = table.read(page, kept, context)) {
                    Execution.run(spill.plan(List.of(own), kept), slotTable, context, done -> {});
                    spilled.append(slotTable);
                }
            }
        }
        if (boundaries != null) {
            boundaries.limit(limit);
        }
        return new DiskTable(spill, spilled, spilled.rows() == 0 ? List.of(0) : spilled.batchSizes());
    }
}
