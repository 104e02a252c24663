package dev.mullion.engine.exec;

import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.lane.LaneStore;
import dev.mullion.engine.order.BoundaryMask;
import dev.mullion.engine.order.SortIndex;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Handoff;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.window.Continuation;
import dev.mullion.engine.window.Part;
import dev.mullion.engine.window.Rows;
import dev.mullion.engine.window.Totals;
import dev.mullion.engine.window.WindowOperator;
import dev.mullion.engine.window.WindowProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The driver for a table in memory. It moves the columns that a stage reads to the buckets of a {@link SortIndex},
 * gives the window operator a tile's worth of buckets at a time, and returns the results to input order.
 */
final class SortedTiles {
    private final SortIndex sortIndex;
    private final SlotTable slotTable;
    private final Feeds feeds;
    private final OrderedRows.Saver saver;
    private final Context context;

    /** What a worker does with its operator. */
    @FunctionalInterface
    interface Task {
        void run(WindowOperator operator, Rows.Sorted rows);
    }

    /** A partition of several buckets, which make up its parts. */
    private record Large(int[] bounds, Totals totals) {
        List<Task> tasks(WindowProgram program) {
            List<Handoff<Continuation>> states = Handoff.chain(Continuation.initial(program), bounds.length - 1);
            return parts(bounds, Part.Then.END, bounds[bounds.length - 1] - bounds[0], totals, states);
        }
    }

    SortedTiles(SortIndex sortIndex, SlotTable slotTable, Feeds feeds, OrderedRows.Saver saver, Context context) {
        this.sortIndex = sortIndex;
        this.slotTable = slotTable;
        this.feeds = feeds;
        this.saver = saver;
        this.context = context;
    }

    static void run(Stage.Windowed stage, SortIndex sortIndex, SlotTable slotTable, Context context) {
        try (Feeds feeds = new Feeds(slotTable, context);
                Results results = new Results(stage.assignments(), slotTable, sortIndex.isDistributed(), context)) {
            new SortedTiles(sortIndex, slotTable, feeds, OrderedRows.Saver.ofEveryRow(sortIndex, results), context)
                    .compute(stage, results.writers());
            sortIndex.restore(results.writers(), context);
            results.finish();
        }
    }

    /** @param hosts the writers whose stores have a place for every row, and are free until its result is saved */
    void compute(Stage.Windowed stage, List<ColumnWriter> hosts) {
        WindowProgram program = WindowProgram.sorted(stage);
        List<BoundExpr> unsorted = feeds.redirectToSorted(program.inputs(), sortIndex, context);
        List<Block> borrowed = sortIndex.isDistributed() ? distribute(unsorted, hosts) : List.of();
        List<Large> large = new ArrayList<>();
        List<Task> tasks = cut(program, large);
        if (!large.isEmpty()) {
            WindowProgram.summarizing(stage)
                    .ifPresent(summary -> run(
                            summary,
                            large.stream()
                                    .flatMap(partition -> partition.tasks(summary).stream())
                                    .toList()));
        }
        run(program, tasks);
        borrowed.forEach(Block::close);
    }

    /** The pushes of the rows between each two bounds, of which the last is followed as given. */
    static List<Task> parts(
            int[] bounds, Part.Then last, long size, Totals totals, List<Handoff<Continuation>> states) {
        List<Task> tasks = new ArrayList<>();
        for (int i = 1; i < bounds.length; i++) {
            Part.Then then = i == bounds.length - 1 ? last : Part.Then.MORE;
            Part part = new Part(bounds[i - 1], bounds[i], then, size, totals, states.get(i - 1), states.get(i));
            tasks.add((operator, rows) -> operator.push(rows, part));
        }
        return tasks;
    }

    void run(WindowProgram program, List<Task> tasks) {
        List<Feed> inputs = feeds.of(program.inputs());
        context.workers().forEach(tasks.size(), () -> {
            WindowOperator operator = new WindowOperator(program, () -> saver.headroom(context.allocator()));
            Rows.Sorted rows = new OrderedRows(sortIndex, inputs, slotTable, saver);
            return (task, scratch) -> tasks.get(task).run(operator, rows);
        });
    }

    /** Gathers small partitions into tiles, and lists the large ones. */
    private List<Task> cut(WindowProgram program, List<Large> large) {
        List<Task> tasks = new ArrayList<>();
        int gathered = 0;
        for (int first = 0, last; first < sortIndex.bucketCount(); first = last) {
            last = first + 1;
            while (!sortIndex.startsWith(last, BoundaryMask.PARTITION)) {
                last++;
            }
            int start = sortIndex.bucketStart(first);
            int end = sortIndex.bucketStart(last);
            boolean isLarge = last - first > 1;
            if (start > gathered && (isLarge || end - gathered > context.sizes().tile())) {
                tasks.add(whole(gathered, start));
                gathered = start;
            }
            if (isLarge) {
                Large partition = new Large(bounds(first, last, program.fewestRowsPerPart()), new Totals());
                large.add(partition);
                tasks.addAll(partition.tasks(program));
                gathered = end;
            }
        }
        if (gathered < sortIndex.rows()) {
            tasks.add(whole(gathered, sortIndex.rows()));
        }
        return tasks;
    }

    /** Where some buckets are cut into parts of at least so many rows, but for the last. */
    private int[] bounds(int first, int last, long fewestRows) {
        IntStream.Builder bounds = IntStream.builder();
        for (int bucket = first, latest = 0; bucket <= last; bucket++) {
            int start = sortIndex.bucketStart(bucket);
            if (bucket == first || bucket == last || start - latest >= fewestRows) {
                bounds.add(start);
                latest = start;
            }
        }
        return bounds.build().toArray();
    }

    private static Task whole(int from, int to) {
        return (operator, rows) -> operator.run(rows, from, to);
    }

    /**
     * Replaces each input by a distributed copy. A row is loaded before any of its results is saved, so a copy lies in
     * the store of a result where there is one, and touches no memory of its own. Returns the blocks that the others
     * took.
     */
    private List<Block> distribute(List<BoundExpr> inputs, List<ColumnWriter> hosts) {
        List<Block> borrowed = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            Feed feed = feeds.of(inputs.get(i));
            LaneStore host = i < hosts.size() ? hosts.get(i).store() : null;
            LaneStore store = new LaneStore(
                    orNew(host == null ? null : host.values(), Long.BYTES, borrowed),
                    feed.wide() ? orNew(host == null ? null : host.high(), Long.BYTES, borrowed) : null,
                    feed.nullable() ? orNew(host == null ? null : host.valid(), 1, borrowed) : null);
            sortIndex.distribute(feed.reader(), store, context);
            feeds.redirect(inputs.get(i), store::read);
        }
        return borrowed;
    }

    private Block orNew(@Nullable Block shared, long bytesPerRow, List<Block> borrowed) {
        if (shared != null) {
            return shared;
        }
        Block block = context.memory().bytes(bytesPerRow * sortIndex.rows());
        borrowed.add(block);
        return block;
    }
}
