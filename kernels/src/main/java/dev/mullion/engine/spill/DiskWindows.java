package dev.mullion.engine.spill;

import dev.mullion.engine.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Runs windowed stages that share their partition keys on groups of whole partitions that fit in memory. */
final class DiskWindows {
    /** A bucket that is too large most often has one heavy partition, which many buckets set apart soonest. */
    private static final int FEWEST_BUCKETS_AGAIN = 16;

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
        Tape results = spill.newTape(plan.results());
        if (runWhole(table, keys.isEmpty(), results)) {
            table.add(results);
        } else {
            results.close();
            table.add(split(table, isNeeded, 0, meter));
        }
    }

    private boolean runWhole(DiskTable table, boolean isOnePartition, Tape results) {
        long bytes = table.bytes(reads);
        if ((isOnePartition || spill.budget().fits(plan, table.rows(), bytes))
                && spill.attempt(plan, table, results, reads)) {
            return true;
        }
        if (isOnePartition || table.rows() == 0) {
            throw spill.budget().tooLarge(plan, table.rows(), bytes);
        }
        return false;
    }

    private Strip split(DiskTable table, IntPredicate isNeeded, int depth, Meter meter) {
        int buckets = spill.budget().buckets(plan, table.rows(), table.bytes(reads));
        KeyHash hash = new KeyHash(keys, depth == 0 ? buckets : Math.max(FEWEST_BUCKETS_AGAIN, buckets), depth);
        Scatter scatter = new Scatter(spill, table, reads, hash, meter.part(0, SHARE_OF_SCATTER));
        table.keepOnly(isNeeded);
        List<Tape> results = new ArrayList<>();
        try (SpillFile file = spill.newFile()) {
            scatter.forEachBucket(meter.part(SHARE_OF_SCATTER, 1), (bucket, rows, part) -> {
                Tape tape = new Tape(spill, file, plan.results());
                results.add(tape);
                if (rows.rows() > 0 && !runWhole(rows, hash.isOnePartition(bucket), tape)) {
                    rows.add(split(rows, slot -> false, depth + 1, part));
                    rows.forEachPage(plan.results(), part.part(1, 1), (page, sheet, context) -> tape.append(sheet));
                }
            });
        }
        return scatter.gather(results);
    }
}
