package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.take.Gather;
import dev.mullion.engine.exec.Execution;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.runtime.Context;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Tells a sort on disk which bucket each row belongs to, so that the buckets, each sorted by itself, make the whole
 * order. The buckets' bounds, or splitters, are rows of a sample.
 *
 * <p>Many rows may have equal keys, and must still be divided without changing their order. So a last key is added:
 * twice the row's number plus one. A splitter has twice its row's number, which sorts it just before that row, and
 * being even tells it from the rows.
 */
final class KeyRanges implements Scatter.Router, AutoCloseable {
    private static final int SAMPLES_PER_BUCKET = 32;

    private final Spill spill;
    private final List<Integer> keys;
    private final List<Integer> keysAndPosition;
    private final List<Stage> sort;
    private final SlotTable splitters;

    /** The table must have two rows or more. Then no bucket gets all of them. */
    KeyRanges(Spill spill, DiskTable table, WindowOrder order, int buckets, Meter meter) {
        this.spill = spill;
        keys = order.slots().stream().distinct().toList();
        keysAndPosition =
                Stream.concat(keys.stream(), Stream.of(spill.positionSlot())).toList();
        WindowOrder.Key position = new WindowOrder.Key(spill.positionSlot(), false, false);
        sort = List.of(new Stage.Sort(new WindowOrder(
                List.of(),
                Stream.concat(order.order().stream(), Stream.of(position)).toList())));
        long affordable = spill.budget().pageBytes() / (table.bytes(keys) / table.rows() + 1);
        long stride = Math.max(
                1, table.rows() / Math.max(buckets, Math.min(affordable, (long) buckets * SAMPLES_PER_BUCKET)));
        try (Context context = spill.context();
                SlotTable sample = sample(table, stride, meter)) {
            sample.put(spill.positionSlot(), Gather.sequence(0, 2 * stride, sample.batches(), context));
            Execution.run(spill.plan(sort, keysAndPosition), sample, context, done -> {});
            int ranges = Math.min(buckets, sample.rows());
            int[] rows = IntStream.range(1, ranges)
                    .map(range -> range * sample.rows() / ranges)
                    .toArray();
            splitters = spill.slotTable(Batches.of(rows.length));
            sample.copyRows(keysAndPosition, rows, splitters, context);
        }
    }

    /** The keys of the rows whose numbers are multiples of the stride. */
    private SlotTable sample(DiskTable table, long stride, Meter meter) {
        try (Pile pile = new Pile(spill, keys)) {
            table.forEachPage(keys, meter, (page, slotTable, context) -> {
                int[] rows = LongStream.iterate(
                                Math.floorMod(-page.firstRow(), stride), row -> row < page.rows(), row -> row + stride)
                        .mapToInt(Math::toIntExact)
                        .toArray();
                slotTable.copyRows(keys, rows, pile.add(Batches.of(rows.length)), context);
            });
            return pile.join();
        }
    }

    @Override
    public int buckets() {
        return splitters.rows() + 1;
    }

    /** Sorts the page together with the splitters, so that keys of any type compare just as they do in memory. */
    @Override
    public byte[] route(Page page, SlotTable slotTable, Context context) {
        try (Pile pile = new Pile(spill, keysAndPosition)) {
            SlotTable rows = pile.add(page.batches());
            keys.forEach(slot -> rows.lend(slot, slotTable.get(slot)));
            rows.put(spill.positionSlot(), Gather.sequence(2 * page.firstRow() + 1, 2, page.batches(), context));
            SlotTable marks = pile.add(splitters.batches());
            keysAndPosition.forEach(slot -> marks.lend(slot, splitters.get(slot)));
            try (SlotTable mixed = pile.join()) {
                Execution.run(spill.plan(sort, List.of(spill.positionSlot())), mixed, context, done -> {});
                long[] positions = mixed.longs(spill.positionSlot(), 0, mixed.rows());
                byte[] route = new byte[page.rows()];
                for (int i = 0, bucket = 0; i < mixed.rows(); i++) {
                    if (positions[i] % 2 == 0) {
                        bucket++;
                    } else {
                        route[(int) (positions[i] / 2 - page.firstRow())] = (byte) bucket;
                    }
                }
                return route;
            }
        }
    }

    @Override
    public void close() {
        splitters.close();
    }
}
