package dev.mullion.engine.exec;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.LaneReader;
import dev.mullion.engine.column.LaneStore;
import dev.mullion.engine.order.Ordering;
import dev.mullion.engine.plan.Arrangement;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Runs a {@link Stage.Selection}: lists the rows that stay, in their new order, and takes them from every column. */
final class SelectionPass {
    private SelectionPass() {}

    static void run(Stage.Selection stage, Sheet sheet, IntPredicate isNeeded, Context context) {
        try (LaneStore rows = LaneStore.allocate(context.memory(), sheet.rows(), false, false)) {
            Batches batches = sheet.batches();
            if (stage instanceof Stage.Filter filter) {
                batches = filter(sheet.get(filter.condition()), rows.values(), context);
            } else if (stage instanceof Stage.Sort sort) {
                sort(sort.order(), sheet, rows, context);
            } else {
                batches = limit((Stage.Limit) stage, batches, rows.values());
            }
            sheet.select(rows.values(), batches, isNeeded, context);
        }
    }

    private static Batches filter(Column condition, Block rows, Context context) {
        Batches batches = condition.batches();
        int step = context.sizes().tile();
        Lane lane = Lane.withRoomFor(Math.min(step, batches.rows()));
        long[] values = lane.values();
        byte[] valid = lane.valid();
        int[] sizes = new int[batches.count()];
        long kept = 0;
        for (int batch = 0; batch < sizes.length; batch++) {
            long before = kept;
            for (int from = batches.start(batch), end = from + batches.size(batch), count; from < end; from += count) {
                count = Math.min(step, end - from);
                condition.read(from, count, lane, 0);
                for (int i = 0; i < count; i++) {
                    rows.setLong(kept, (long) from + i);
                    kept += values[i] & valid[i];
                }
            }
            sizes[batch] = (int) (kept - before);
        }
        return Batches.of(sizes);
    }

    private static void sort(Arrangement order, Sheet sheet, LaneStore rows, Context context) {
        LaneReader rowNumbers = (from, count, into, at) -> {
            long[] values = into.values();
            for (int i = 0; i < count; i++) {
                values[at + i] = (long) from + i;
            }
        };
        try (Ordering ordering = Orderings.build(order, false, sheet, context);
                LaneStore distributed = LaneStore.allocate(context.memory(), sheet.rows(), false, false)) {
            if (ordering.isDistributed()) {
                ordering.distribute(rowNumbers, distributed, context);
            }
            LaneReader source = ordering.isDistributed() ? distributed::read : rowNumbers;
            context.workers().forEach(ordering.bucketCount(), (bucket, scratch) -> {
                int from = ordering.bucketStart(bucket);
                int to = ordering.bucketStart(bucket + 1);
                Lane lane = Lane.borrow(scratch, to - from);
                ordering.load(source, false, from, to, lane, scratch);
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
