package dev.mullion.engine.exec;

import dev.mullion.engine.column.LaneStore;
import dev.mullion.engine.order.Marks;
import dev.mullion.engine.order.Ordering;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Handoff;
import dev.mullion.engine.scalar.Term;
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
 * The driver for a table in memory. It moves the columns that a stage reads to the buckets of an {@link Ordering}, gives
 * the window operator a tile's worth of buckets at a time, and returns the results to input order.
 */
final class SortedTiles {
    private final Ordering ordering;
    private final Sheet sheet;
    private final Feeds feeds;
    private final Results results;
    private final Context context;

    /** What a worker does with its operator. */
    @FunctionalInterface
    interface Task {
        void run(WindowOperator operator, Rows.Sorted rows);
    }

    /** A partition of several buckets, which are its parts. */
    private record Large(int[] bounds, Totals totals) {
        List<Task> tasks(WindowProgram program) {
            List<Handoff<Continuation>> states = Handoff.chain(Continuation.initial(program), bounds.length - 1);
            return parts(bounds, Part.Then.END, bounds[bounds.length - 1] - bounds[0], totals, states);
        }
    }

    SortedTiles(Ordering ordering, Sheet sheet, Feeds feeds, Results results, Context context) {
        this.ordering = ordering;
        this.sheet = sheet;
        this.feeds = feeds;
        this.results = results;
        this.context = context;
    }

    static void run(Stage.Windowed stage, Ordering ordering, Sheet sheet, Context context) {
        try (Feeds feeds = new Feeds(sheet, context);
                Results results = new Results(stage.assignments(), sheet, ordering.isDistributed(), context)) {
            SortedTiles driver = new SortedTiles(ordering, sheet, feeds, results, context);
            WindowProgram program = WindowProgram.sorted(stage);
            List<Block> borrowed = ordering.isDistributed() ? driver.distribute(program.inputs()) : List.of();
            List<Large> large = new ArrayList<>();
            List<Task> tasks = driver.cut(program, large);
            if (!large.isEmpty()) {
                WindowProgram.summarizing(stage)
                        .ifPresent(summary -> driver.run(
                                summary,
                                large.stream()
                                        .flatMap(partition -> partition.tasks(summary).stream())
                                        .toList()));
            }
            driver.run(program, tasks);
            borrowed.forEach(Block::close);
            ordering.restore(results.writers(), context);
            results.finish();
        }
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
            WindowOperator operator = new WindowOperator(program, context.allocator());
            Rows.Sorted rows = new OrderedRows(ordering, inputs, sheet, results);
            return (task, scratch) -> tasks.get(task).run(operator, rows);
        });
    }

    /** Gathers small partitions into tiles, and lists the large ones. */
    private List<Task> cut(WindowProgram program, List<Large> large) {
        List<Task> tasks = new ArrayList<>();
        int gathered = 0;
        for (int first = 0, last; first < ordering.bucketCount(); first = last) {
            last = first + 1;
            while (!ordering.startsWith(last, Marks.PARTITION)) {
                last++;
            }
            int start = ordering.bucketStart(first);
            int end = ordering.bucketStart(last);
            boolean isLarge = last - first > 1;
            if (start > gathered && (isLarge || end - gathered > context.sizes().tile())) {
                tasks.add(whole(gathered, start));
                gathered = start;
            }
            if (isLarge) {
                int[] bounds = IntStream.rangeClosed(first, last)
                        .map(ordering::bucketStart)
                        .toArray();
                Large partition = new Large(bounds, new Totals());
                large.add(partition);
                tasks.addAll(partition.tasks(program));
                gathered = end;
            }
        }
        if (gathered < ordering.rows()) {
            tasks.add(whole(gathered, ordering.rows()));
        }
        return tasks;
    }

    private static Task whole(int from, int to) {
        return (operator, rows) -> operator.run(rows, from, to);
    }

    /**
     * Replaces each input by a distributed copy. A row is loaded before any of its results is saved, so a copy lies in the
     * store of a result where there is one, and touches no memory of its own. Returns the blocks that the others took.
     */
    private List<Block> distribute(List<Term> inputs) {
        List<Block> borrowed = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            Feed feed = feeds.of(inputs.get(i));
            LaneStore host =
                    i < results.writers().size() ? results.writers().get(i).store() : null;
            LaneStore store = new LaneStore(
                    orNew(host == null ? null : host.values(), Long.BYTES, borrowed),
                    feed.wide() ? orNew(host == null ? null : host.high(), Long.BYTES, borrowed) : null,
                    feed.nullable() ? orNew(host == null ? null : host.valid(), 1, borrowed) : null);
            ordering.distribute(feed.reader(), store, context);
            feeds.redirect(inputs.get(i), store::read);
        }
        return borrowed;
    }

    private Block orNew(@Nullable Block shared, long bytesPerRow, List<Block> borrowed) {
        if (shared != null) {
            return shared;
        }
        Block block = context.memory().bytes(bytesPerRow * ordering.rows());
        borrowed.add(block);
        return block;
    }
}
