package dev.mullion.engine.exec;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.lane.LaneReader;
import dev.mullion.engine.column.lane.LaneStore;
import dev.mullion.engine.column.take.TrueRows;
import dev.mullion.engine.order.SortIndex;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Runs a {@link Stage.Selection}: lists the rows that stay, in their new order, and takes them from every column. */
final class SelectionPass {
    private final SlotTable slotTable;
    private final IntPredicate isNeeded;
    private final Context context;

    /** @param isNeeded the slots whose columns go on */
    SelectionPass(SlotTable slotTable, IntPredicate isNeeded, Context context) {
        this.slotTable = slotTable;
        this.isNeeded = isNeeded;
        this.context = context;
    }

    void run(Stage.Filter stage) {
        try (TrueRows kept = TrueRows.of(slotTable.get(stage.condition()), context)) {
            boolean keepsAll = kept.batches().rows() == slotTable.rows();
            slotTable.select(keepsAll ? null : kept.rows(), kept.batches(), isNeeded, context);
        }
    }

    void run(Stage.Sort stage) {
        select(rows -> {
            sort(stage.order(), slotTable, rows, context);
            return slotTable.batches();
        });
    }

    void run(Stage.Limit stage) {
        select(rows -> limit(stage, slotTable.batches(), rows.values()));
    }

    /** @param list writes the numbers of the rows that stay, and returns their batches */
    private void select(Function<LaneStore, Batches> list) {
        try (LaneStore rows = LaneStore.allocate(context.memory(), slotTable.rows(), false, false)) {
            Batches batches = list.apply(rows);
            slotTable.select(rows.values(), batches, isNeeded, context);
        }
    }

    private static void sort(WindowOrder order, SlotTable slotTable, LaneStore rows, Context context) {
        LaneReader rowNumbers = (from, count, into, at) -> {
            long[] values = into.values();
            for (int i = 0; i < count; i++) {
                values[at + i] = (long) from + i;
            }
        };
        try (SortIndex sortIndex = SortIndexes.build(order, false, slotTable, context);
                LaneStore distributed = LaneStore.allocate(context.memory(), slotTable.rows(), false, false)) {
            if (sortIndex.isDistributed()) {
                sortIndex.distribute(rowNumbers, distributed, context);
            }
            LaneReader source = sortIndex.isDistributed() ? distributed::read : rowNumbers;
            context.workers().forEach(sortIndex.bucketCount(), (bucket, scratch) -> {
                int from = sortIndex.bucketStart(bucket);
                int to = sortIndex.bucketStart(bucket + 1);
                Lane lane = Lane.borrow(scratch, to - from);
                sortIndex.load(source, false, from, to, lane, scratch);
                rows.write(from, to - from, lane, 0);
            });
        }
    }

    private static Batches limit(Stage.Limit limit, Batches batches, Block rows) {
        int from = (int) Math.min(limit.offset(), batches.rows());
        int to = from + (int) Math.min(limit.count(), batches.rows() - from);
        for (int row = from; row < to; row++) {
            rows.setLong(row - from, row);
        }
        int[] sizes = IntStream.range(0, batches.count())
                .map(batch ->
                        Math.min(to, batches.start(batch) + batches.size(batch)) - Math.max(from, batches.start(batch)))
                .filter(size -> size > 0)
                .toArray();
        return sizes.length == 0 ? Batches.of(0) : Batches.of(sizes);
    }
}
