package dev.mullion.engine.spill;

import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.WindowOrder;
import java.util.ArrayList;
import java.util.List;

/** Sorts stably, by dealing rows out to ranges of the order until each range can be sorted in memory. */
final class DiskSort {
    private final Spill spill;
    private final WindowOrder order;
    private final Plan plan;
    private final long wanted;
    private final SpilledRun sorted;

    private DiskSort(Spill spill, Stage.Sort stage, List<Integer> kept, long wanted) {
        this.spill = spill;
        this.wanted = wanted;
        order = stage.order();
        plan = spill.plan(List.of(stage), kept);
        sorted = spill.newSpilledRun(kept);
    }

    /** The kept slots in order, in batches of the same sizes. Rows after the first {@code wanted} may be missing. */
    static DiskTable run(Spill spill, Stage.Sort stage, DiskTable table, List<Integer> kept, long wanted, Meter meter) {
        DiskSort sort = new DiskSort(spill, stage, kept, wanted);
        sort.append(table, meter);
        List<Integer> sizes = new ArrayList<>();
        long left = sort.sorted.rows();
        for (Page page : table.pages()) {
            for (int size : page.batches().sizes().toArray()) {
                sizes.add((int) Math.min(size, left));
                left -= Math.min(size, left);
            }
        }
        return new DiskTable(spill, sort.sorted, sizes);
    }

    /** The kept slots in order. It may close the table. */
    static SpilledRun toSpilledRun(Spill spill, Stage.Sort stage, DiskTable table, List<Integer> kept, Meter meter) {
        DiskSort sort = new DiskSort(spill, stage, kept, Long.MAX_VALUE);
        sort.append(table, meter);
        return sort.sorted;
    }

    private void append(DiskTable table, Meter meter) {
        List<Integer> slots = table.slots();
        long bytes = table.bytes(slots);
        if (table.rows() == 0 || sorted.rows() >= wanted) {
            return;
        }
        if (table.rows() == 1) {
            table.forEachPage(slots, meter, (page, slotTable, context) -> sorted.append(slotTable));
        } else if (!spill.budget().fits(plan, table.rows(), bytes) || !spill.attempt(plan, table, sorted, slots)) {
            try (Scatter scatter = scatter(table, spill.budget().buckets(plan, table.rows(), bytes), meter)) {
                table.close();
                scatter.forEachCoalescedBucket(meter.part(0.5, 1), (bucket, rows, part) -> append(rows, part));
            }
        }
    }

    private Scatter scatter(DiskTable table, int buckets, Meter meter) {
        try (KeyRanges ranges = new KeyRanges(spill, table, order, buckets, meter.part(0, 0.05))) {
            return new Scatter(spill, table, table.slots(), ranges, meter.part(0.05, 0.5));
        }
    }
}
