package dev.mullion.engine.spill;

import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.RowFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Runs windowed stages that share their partition keys: on groups of whole partitions that fit in memory, and page by
 * page on a partition that does not.
 */
final class DiskWindows {
    private static final double SHARE_OF_SCATTER = 0.3;
    private static final double SHARE_OF_CUTTING = 0.1;

    private final Spill spill;
    private final Plan plan;
    private final List<Integer> keys;
    private final List<Integer> reads;

    DiskWindows(Spill spill, Plan plan, List<Integer> keys, List<Integer> reads) {
        this.spill = spill;
        this.plan = plan;
        this.keys = keys;
        this.reads = reads;
    }

    /** Adds the results to the table. Slots that are not needed afterwards are dropped as soon as they can be. */
    void run(DiskTable table, IntPredicate isNeeded, Meter meter) {
        SpilledRun results = spill.newSpilledRun(plan.results());
        if (runInMemory(table, keys.isEmpty(), results)) {
            table.add(results);
            return;
        }
        results.close();
        runInPieces(table, keys.isEmpty(), isNeeded, 0, meter);
    }

    /** The same for a table that was sorted by the keys, so that it only has to be cut: about once in each page. */
    void runInOrder(DiskTable table, Meter meter) {
        List<Long> cuts = new ArrayList<>(List.of(0L));
        table.forEachPage(keys, meter.part(0, SHARE_OF_CUTTING), (page, slotTable, context) -> {
            int change = KeyHash.firstChange(keys, slotTable, context.sizes().tile());
            if (page.index() > 0 && change < page.rows()) {
                cuts.add(page.firstRow() + change);
            }
        });
        cuts.add(table.rows());
        SpilledRun results = spill.newSpilledRun(plan.results());
        Meter computing = meter.part(SHARE_OF_CUTTING, 1);
        double total = Math.max(1, table.rows());
        for (int i = 1; i < cuts.size(); i++) {
            long from = cuts.get(i - 1);
            try (DiskTable rows = table.slice(from, cuts.get(i))) {
                append(rows, false, 0, results, computing.part(from / total, cuts.get(i) / total));
            } catch (RowFailure e) {
                throw e.renumbered(row -> from + row);
            }
        }
        table.add(results);
    }

    /** Appends the results of a table of whole partitions, whose own columns are not needed afterwards. */
    private void append(DiskTable rows, boolean isOnePartition, int depth, SpilledRun results, Meter meter) {
        if (!runInMemory(rows, isOnePartition, results)) {
            runInPieces(rows, isOnePartition, slot -> false, depth, meter);
            rows.forEachPage(plan.results(), meter.part(1, 1), (page, slotTable, context) -> results.append(slotTable));
        }
        meter.set(1);
    }

    /** One partition is tried whatever the estimate, since the other way costs two sorts on disk. */
    private boolean runInMemory(DiskTable table, boolean isOnePartition, SpilledRun results) {
        return table.rows() == 0
                || ((isOnePartition || spill.budget().fits(plan, table.rows(), table.bytes(reads)))
                        && spill.attempt(plan, table, results, reads));
    }

    private void runInPieces(DiskTable table, boolean isOnePartition, IntPredicate isNeeded, int depth, Meter meter) {
        if (!isOnePartition) {
            table.add(split(table, isNeeded, depth, meter));
            return;
        }
        double count = plan.stages().size();
        for (int i = 0; i < count; i++) {
            DiskPartition.run(
                    spill, (Stage.Windowed) plan.stages().get(i), table, meter.part(i / count, (i + 1) / count));
        }
    }

    private ColumnGroup split(DiskTable table, IntPredicate isNeeded, int depth, Meter meter) {
        KeyHash hash = new KeyHash(keys, spill.budget().buckets(plan, table.rows(), table.bytes(reads)), depth);
        Scatter scatter = new Scatter(spill, table, reads, hash, meter.part(0, SHARE_OF_SCATTER));
        table.keepOnly(isNeeded);
        List<SpilledRun> results = new ArrayList<>();
        try (SpillFile file = spill.newFile()) {
            scatter.forEachBucket(meter.part(SHARE_OF_SCATTER, 1), (bucket, rows, part) -> {
                SpilledRun spilled = new SpilledRun(spill, file, plan.results());
                results.add(spilled);
                append(rows, hash.isOnePartition(bucket), depth + 1, spilled, part);
            });
        }
        return scatter.gather(results);
    }
}
