package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A table's rows dealt out to buckets on disk, each in the table's order. It records where each row went, which is all
 * that is needed to bring results back.
 */
final class Scatter implements AutoCloseable {
    private final Spill spill;
    private final List<Page> pages;
    private final List<SpilledRun> buckets = new ArrayList<>();
    private final SpillFile routes;

    /** For each page and then the end, the rows that each bucket has before it. */
    private final List<long[]> starts = new ArrayList<>();

    /** Chooses the bucket of each row of a page. */
    interface Router {
        int buckets();

        byte[] route(Page page, SlotTable slotTable, Context context);
    }

    Scatter(Spill spill, DiskTable table, List<Integer> slots, Router router, Meter meter) {
        this.spill = spill;
        pages = table.pages();
        routes = spill.newFile();
        try (SpillFile file = spill.newFile()) {
            while (buckets.size() < router.buckets()) {
                buckets.add(new SpilledRun(spill, file, slots));
            }
        }
        starts.add(new long[buckets.size()]);
        table.forEachPage(
                slots,
                meter,
                (page, slotTable, context) -> deal(slotTable, slots, router.route(page, slotTable, context), context));
    }

    private void deal(SlotTable page, List<Integer> slots, byte[] route, Context context) {
        int[] sizes = new int[buckets.size()];
        for (byte bucket : route) {
            sizes[bucket]++;
        }
        Batches segments = Batches.of(sizes);
        int[] next = IntStream.range(0, sizes.length).map(segments::start).toArray();
        int[] rows = new int[route.length];
        for (int row = 0; row < route.length; row++) {
            rows[next[route[row]]++] = row;
        }
        // One bucket at a time, as a wide page would otherwise become chunks by the hundred thousand.
        for (int bucket = 0; bucket < sizes.length; bucket++) {
            if (sizes[bucket] > 0) {
                try (SlotTable dealt = spill.slotTable(Batches.of(sizes[bucket]))) {
                    page.copyRows(
                            slots, Arrays.copyOfRange(rows, segments.start(bucket), next[bucket]), dealt, context);
                    buckets.get(bucket).append(dealt);
                }
            }
        }
        routes.write(ByteBuffer.wrap(route));
        starts.add(buckets.stream().mapToLong(SpilledRun::rows).toArray());
    }

    /** What is done with one bucket after another. */
    interface BucketTask {
        void run(int bucket, DiskTable rows, Meter meter);
    }

    /** Lends each bucket, once, to a task. An error names its row by its number in the scattered table. */
    void forEachBucket(Meter meter, BucketTask task) {
        forEachBucket(SpilledRun::batchSizes, meter, task);
    }

    /** The same with small batches joined, for a task whose results will not be {@linkplain #gather(List) gathered}. */
    void forEachCoalescedBucket(Meter meter, BucketTask task) {
        forEachBucket(SpilledRun::coalescedSizes, meter, task);
    }

    private void forEachBucket(Function<SpilledRun, List<Integer>> batchSizes, Meter meter, BucketTask task) {
        double total = Math.max(1, pages.get(pages.size() - 1).endRow());
        long done = 0;
        for (int bucket = 0; bucket < buckets.size(); bucket++) {
            int index = bucket;
            SpilledRun spilled = buckets.get(bucket);
            Meter part = meter.part(done / total, (done + spilled.rows()) / total);
            try (DiskTable rows = new DiskTable(spill, spilled, batchSizes.apply(spilled))) {
                task.run(bucket, rows, part);
            } catch (RowFailure e) {
                throw e.renumbered(row -> sourceRow(index, row));
            }
            part.set(1);
            done += spilled.rows();
        }
        buckets.clear();
    }

    private long sourceRow(int bucket, long row) {
        for (Page page : pages) {
            if (row < starts.get(page.index() + 1)[bucket]) {
                byte[] route = route(page);
                return page.firstRow()
                        + IntStream.range(0, route.length)
                                .filter(at -> route[at] == bucket)
                                .skip(row - starts.get(page.index())[bucket])
                                .findFirst()
                                .orElseThrow();
            }
        }
        throw new IllegalArgumentException("bucket " + bucket + " has no row " + row);
    }

    private byte[] route(Page page) {
        return routes.read(page.firstRow(), ByteBuffer.allocate(page.rows())).array();
    }

    /**
     * Results for the rows of each bucket as one column group in the table's order, which takes over them and this
     * scatter.
     */
    ColumnGroup gather(List<SpilledRun> results) {
        return new ColumnGroup() {
            @Override
            public List<Integer> slots() {
                return results.get(0).slots();
            }

            @Override
            public long bytes(int slot) {
                return results.stream()
                        .mapToLong(spilled -> spilled.bytes(slot))
                        .sum();
            }

            @Override
            public void read(Page page, Collection<Integer> wanted, SlotTable into, Context context) {
                gather(results, page, List.copyOf(wanted), into, context);
            }

            @Override
            public void close() {
                results.forEach(SpilledRun::close);
                Scatter.this.close();
            }
        };
    }

    private void gather(List<SpilledRun> results, Page page, List<Integer> slots, SlotTable into, Context context) {
        long[] from = starts.get(page.index());
        long[] to = starts.get(page.index() + 1);
        int[] next = new int[results.size()];
        try (Pile segments = new Pile(spill, slots)) {
            for (int bucket = 0, before = 0; bucket < next.length; bucket++) {
                int size = (int) (to[bucket] - from[bucket]);
                if (size > 0) {
                    results.get(bucket).read(from[bucket], slots, segments.add(Batches.of(size)), context);
                }
                next[bucket] = before;
                before += size;
            }
            byte[] route = route(page);
            int[] rows = new int[route.length];
            for (int row = 0; row < route.length; row++) {
                rows[row] = next[route[row]]++;
            }
            try (SlotTable joined = segments.join()) {
                joined.copyRows(slots, rows, into, context);
            }
        }
    }

    @Override
    public void close() {
        buckets.forEach(SpilledRun::close);
        routes.close();
    }
}
