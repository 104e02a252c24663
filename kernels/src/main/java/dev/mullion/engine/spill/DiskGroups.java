package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.take.Gather;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.runtime.Context;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs a {@link Stage.Grouped} on a table on disk. Rows are split by their keys until a bucket fits in memory or is one
 * group, and the groups are then sorted by the numbers of their first rows.
 */
final class DiskGroups {
    private final Spill spill;
    private final Stage.Grouped stage;
    private final Plan plan;

    /** The slots that a group takes from its first row. */
    private final List<Integer> carried;

    private final List<Integer> reads;
    private final SpilledRun groups;

    private DiskGroups(Spill spill, Stage.Grouped stage, List<Integer> carried, List<Integer> totals) {
        this.spill = spill;
        this.stage = stage;
        this.carried = carried;
        reads = union(carried, stage.reads());
        plan = spill.plan(List.of(stage), union(carried, totals));
        groups = spill.newSpilledRun(plan.results());
    }

    /** A table of the groups, with the kept slots of their first rows and these of the stage's. It may drop the input's slots. */
    static DiskTable run(
            Spill spill, Stage.Grouped stage, DiskTable table, List<Integer> kept, List<Integer> totals, Meter meter) {
        if (stage.keys().isEmpty() || table.rows() == 0) {
            return new DiskGroups(spill, stage, kept, totals).of(table, meter);
        }
        int number = spill.rowNumberSlot();
        SpilledRun numbers = spill.newSpilledRun(List.of(number));
        table.forEachPage(List.of(), meter.part(0, 0.05), (page, slotTable, context) -> {
            slotTable.put(number, Gather.sequence(page.firstRow(), 1, page.batches(), context));
            numbers.append(slotTable);
        });
        table.add(numbers);
        Stage.Sort byFirstRow =
                new Stage.Sort(new WindowOrder(List.of(), List.of(new WindowOrder.Key(number, false, false))));
        try (DiskTable unordered =
                new DiskGroups(spill, stage, union(kept, List.of(number)), totals).of(table, meter.part(0.05, 0.8))) {
            return DiskSort.run(spill, byFirstRow, unordered, union(kept, totals), Long.MAX_VALUE, meter.part(0.8, 1));
        }
    }

    private static List<Integer> union(Collection<Integer> some, Collection<Integer> others) {
        return Stream.concat(some.stream(), others.stream()).distinct().toList();
    }

    private DiskTable of(DiskTable table, Meter meter) {
        append(table, stage.keys().isEmpty(), 0, meter);
        return new DiskTable(spill, groups, groups.rows() == 0 ? List.of(0) : groups.coalescedSizes());
    }

    private void append(DiskTable table, boolean isOneGroup, int depth, Meter meter) {
        long bytes = table.bytes(reads);
        // A total takes one pass over the pages. Other calls need their group in memory, whatever the estimate.
        boolean mustFit = isOneGroup && !stage.requirements().stream().allMatch(Requirement::isTotal);
        boolean isTried = table.rows() == 0 || mustFit || spill.budget().fits(plan, table.rows(), bytes);
        if (isTried && spill.attempt(plan, table, groups, reads)) {
            return;
        }
        if (isOneGroup) {
            appendLargeGroup(table, meter);
            return;
        }
        KeyHash hash = new KeyHash(stage.keys(), spill.budget().buckets(plan, table.rows(), bytes), depth);
        try (Scatter scatter = new Scatter(spill, table, reads, hash, meter.part(0, 0.5))) {
            table.keepOnly(slot -> slot == spill.positionSlot());
            scatter.forEachCoalescedBucket(meter.part(0.5, 1), (bucket, rows, part) -> {
                if (rows.rows() > 0) {
                    append(rows, hash.isOnePartition(bucket), depth + 1, part);
                }
            });
        }
    }

    private void appendLargeGroup(DiskTable table, Meter meter) {
        try (Context context = spill.context();
                SlotTable group = spill.slotTable(Batches.of(1))) {
            double count = stage.windows().size();
            for (int i = 0; i < count; i++) {
                Stage.Windowed window = stage.windows().get(i);
                if (!window.assignments().isEmpty()) {
                    try (SpilledRun totals =
                            DiskPartition.summarize(spill, window, table, meter.part(i / count, (i + 1) / count))) {
                        totals.read(0, window.writes(), group, context);
                    }
                }
            }
            Page first = table.pages().stream()
                    .filter(page -> page.rows() > 0)
                    .findFirst()
                    .orElseThrow();
            try (SlotTable rows = table.read(first, carried, context)) {
                rows.copyRange(carried, 0, group, context);
            }
            groups.append(group);
        }
    }
}
