package dev.mullion.engine.spill;

import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Runs windowed stages that share their partition keys: on groups of whole partitions that fit in memory, and page by
 * page on a partition that does not.
 */
final class DiskWindows {
    private static final double SHARE_OF_SCATTER = 0.3;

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
                if (!runInMemory(rows, hash.isOnePartition(bucket), spilled)) {
                    runInPieces(rows, hash.isOnePartition(bucket), slot -> false, depth + 1, part);
                    rows.forEachPage(
                            plan.results(), part.part(1, 1), (page, slotTable, context) -> spilled.append(slotTable));
                }
            });
        }
        return scatter.gather(results);
    }
}
