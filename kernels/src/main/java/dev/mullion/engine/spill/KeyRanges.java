package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Gather;
import dev.mullion.engine.exec.Execution;
import dev.mullion.engine.exec.Sheet;
import dev.mullion.engine.plan.Arrangement;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Routes rows to ranges of a sort order, between splitters from a sample. A row's position is its last key, so equal keys
 * can be split too and stay in order. A row has twice its number plus one there and a splitter twice its number, which puts
 * a splitter just before the row that it was sampled from.
 */
final class KeyRanges implements Scatter.Router, AutoCloseable {
    private static final int SAMPLES_PER_BUCKET = 32;

    private final Spill spill;
    private final List<Integer> keys;
    private final List<Integer> keysAndPosition;
    private final List<Stage> sort;
    private final Sheet splitters;

    /** The table must have two rows or more. Then no bucket gets all of them. */
    KeyRanges(Spill spill, DiskTable table, Arrangement order, int buckets, Meter meter) {
        this.spill = spill;
        keys = order.slots().stream().distinct().toList();
        keysAndPosition =
                Stream.concat(keys.stream(), Stream.of(spill.positionSlot())).toList();
        Arrangement.Key position = new Arrangement.Key(spill.positionSlot(), false, false);
        sort = List.of(new Stage.Sort(new Arrangement(
                List.of(),
                Stream.concat(order.order().stream(), Stream.of(position)).toList())));
        long affordable = spill.budget().pageBytes() / (table.bytes(keys) / table.rows() + 1);
        long stride = Math.max(
                1, table.rows() / Math.max(buckets, Math.min(affordable, (long) buckets * SAMPLES_PER_BUCKET)));
        try (Context context = spill.context();
                Sheet sample = sample(table, stride, meter)) {
            sample.put(spill.positionSlot(), Gather.sequence(0, 2 * stride, sample.batches(), context));
            Execution.run(spill.plan(sort, keysAndPosition), sample, context, done -> {});
            int ranges = Math.min(buckets, sample.rows());
            int[] rows = IntStream.range(1, ranges)
                    .map(range -> range * sample.rows() / ranges)
                    .toArray();
            splitters = spill.sheet(Batches.of(rows.length));
            sample.copyRows(keysAndPosition, rows, splitters, context);
        }
    }

    /** The keys of the rows whose numbers are multiples of the stride. */
    private Sheet sample(DiskTable table, long stride, Meter meter) {
        try (Pile pile = new Pile(spill, keys)) {
            table.forEachPage(keys, meter, (page, sheet, context) -> {
                int[] rows = LongStream.iterate(
                                Math.floorMod(-page.firstRow(), stride), row -> row < page.rows(), row -> row + stride)
                        .mapToInt(Math::toIntExact)
                        .toArray();
                sheet.copyRows(keys, rows, pile.add(Batches.of(rows.length)), context);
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
    public byte[] route(Page page, Sheet sheet, Context context) {
        try (Pile pile = new Pile(spill, keysAndPosition)) {
            Sheet rows = pile.add(page.batches());
            keys.forEach(slot -> rows.lend(slot, sheet.get(slot)));
            rows.put(spill.positionSlot(), Gather.sequence(2 * page.firstRow() + 1, 2, page.batches(), context));
            Sheet marks = pile.add(splitters.batches());
            keysAndPosition.forEach(slot -> marks.lend(slot, splitters.get(slot)));
            try (Sheet mixed = pile.join()) {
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
