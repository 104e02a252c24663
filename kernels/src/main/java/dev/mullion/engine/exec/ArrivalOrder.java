package dev.mullion.engine.exec;

import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.order.Grouping;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Handoff;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Workers;
import dev.mullion.engine.window.Arrivals;
import dev.mullion.engine.window.Continuation;
import dev.mullion.engine.window.Rows;
import dev.mullion.engine.window.Totals;
import dev.mullion.engine.window.WindowOperator;
import dev.mullion.engine.window.WindowProgram;
import dev.mullion.engine.window.WindowState;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/**
 * The driver for rows that arrive in each partition's order. They go to the window operator where they lie, with their
 * partitions' numbers: once, or twice if there are totals. For groups, the second pass has one row of each.
 */
final class ArrivalOrder {
    /** A summary holds few lanes, and at every step works on each partition or passes them all to another core. */
    private static final int TILES_PER_SUMMARY_STEP = 4;

    private final int rowCount;
    private final int partitions;
    private final Supplier<Numbering> numberings;
    private final Context context;

    /** One worker's source of partition numbers, which it asks for ascending ranges of rows. */
    @FunctionalInterface
    interface Numbering {
        void read(int from, int count, int[] into, Scratch scratch);
    }

    private ArrivalOrder(int rowCount, int partitions, Supplier<Numbering> numberings, Context context) {
        this.rowCount = rowCount;
        this.partitions = partitions;
        this.numberings = numberings;
        this.context = context;
    }

    /** @param grouping with a group for each partition */
    static void run(Stage.Windowed stage, Grouping grouping, SlotTable slotTable, Context context) {
        try (Feeds feeds = new Feeds(slotTable, context)) {
            ArrivalOrder driver = new ArrivalOrder(slotTable.rows(), grouping.groups(), () -> grouping::read, context);
            Totals totals = WindowProgram.summarizing(stage)
                    .map(summary -> driver.totals(
                            summary, new InPlace(feeds.of(summary.inputs()), List.of(), slotTable, row -> row)))
                    .orElseGet(Totals::new);
            if (grouping.groups() > 1 || !BufferPass.tryToRun(stage.assignments(), slotTable, totals, context)) {
                driver.compute(stage, totals, feeds, slotTable);
            }
        }
    }

    private void compute(Stage.Windowed stage, Totals totals, Feeds feeds, SlotTable slotTable) {
        try (Results results = new Results(stage.assignments(), slotTable, false, context)) {
            WindowProgram program = WindowProgram.arriving(stage);
            Rows rows = new InPlace(feeds.of(program.inputs()), results.writers(), slotTable, row -> row);
            pass(program, rows, totals, context.sizes().tile());
            results.finish();
        }
    }

    /** The same for one result of each partition, where every call is a total. */
    static Groups summarize(Stage.Windowed stage, Grouping grouping, SlotTable slotTable, Context context) {
        WindowProgram program = WindowProgram.arriving(stage);
        WindowProgram summary = WindowProgram.summarizing(stage).orElse(program);
        FirstRows firstRows = new FirstRows(grouping);
        Totals totals;
        try (Feeds feeds = new Feeds(slotTable, context)) {
            totals = new ArrivalOrder(slotTable.rows(), grouping.groups(), firstRows::newNumbering, context)
                    .totals(summary, new InPlace(feeds.of(summary.inputs()), List.of(), slotTable, row -> row));
        }
        Groups groups = Groups.of(firstRows.ofPartitions(), slotTable, context);
        Numbering inOrder = (from, count, into, scratch) -> System.arraycopy(groups.partitions(), from, into, 0, count);
        try (Results results = new Results(stage.assignments(), groups.table(), false, context)) {
            new ArrivalOrder(groups.table().rows(), grouping.groups(), () -> inOrder, context)
                    .pass(
                            program,
                            new InPlace(List.of(), results.writers(), slotTable, groups::firstRow),
                            totals,
                            context.sizes().tile());
            results.finish(call -> slotTable);
            return groups;
        } catch (RuntimeException | Error failure) {
            groups.close();
            throw failure;
        }
    }

    /** Where states merge, each worker has its own for a range of the rows, and none waits for another. */
    private Totals totals(WindowProgram program, Rows rows) {
        // What is done once a step for each partition asks for long steps, and the cache for short ones.
        int step =
                (partitions == 1 ? 1 : TILES_PER_SUMMARY_STEP) * context.sizes().tile();
        if (!program.merges()) {
            return Totals.of(program, List.of(pass(program, rows, new Totals(), step)));
        }
        // A state for each of many partitions is worth its memory only for many more rows.
        int fewest = (int) Math.min(rowCount, Math.max(step, 4L * partitions));
        int share =
                Math.max(fewest, Workers.rangeCount(rowCount, context.workers().threads()));
        WindowState[] states = new WindowState[Workers.rangeCount(rowCount, share)];
        context.workers().forRanges(rowCount, share, (from, to, scratch) -> {
            WindowOperator operator = new WindowOperator(program, context.allocator()::getHeadroom);
            Numbering numbering = numberings.get();
            Handoff<Continuation> state = Handoff.of(Continuation.initial(program));
            for (int at = from, count; at < to; at += count) {
                Workers.checkInterrupt();
                count = Math.min(step, to - at);
                Handoff<Continuation> after = new Handoff<>();
                push(operator, numbering, rows, at, count, new Totals(), state, after, scratch);
                state = after;
            }
            states[from / share] = Objects.requireNonNull(state.take()).stop();
        });
        return Totals.of(program, List.of(states));
    }

    private WindowState pass(WindowProgram program, Rows rows, Totals totals, int step) {
        int tasks = Workers.rangeCount(rowCount, step);
        List<Handoff<Continuation>> states = Handoff.chain(Continuation.initial(program), tasks);
        context.workers().forEach(tasks, () -> {
            WindowOperator operator = new WindowOperator(program, context.allocator()::getHeadroom);
            Numbering numbering = numberings.get();
            return (task, scratch) -> {
                int count = Math.min(step, rowCount - task * step);
                push(
                        operator,
                        numbering,
                        rows,
                        task * step,
                        count,
                        totals,
                        states.get(task),
                        states.get(task + 1),
                        scratch);
            };
        });
        return Objects.requireNonNull(states.get(tasks).take()).stop();
    }

    private void push(
            WindowOperator operator,
            Numbering numbering,
            Rows rows,
            int from,
            int count,
            Totals totals,
            Handoff<Continuation> before,
            Handoff<Continuation> after,
            Scratch scratch) {
        Scratch.Mark mark = scratch.mark();
        try {
            int[] groups = scratch.ints(count);
            numbering.read(from, count, groups, scratch);
            operator.push(rows, new Arrivals(from, from + count, groups, partitions, totals, before, after));
        } finally {
            after.fail();
            scratch.release(mark);
        }
    }

    /** @param rowAt the row of the slot table that an error at a position names */
    private record InPlace(List<Feed> inputs, List<ColumnWriter> writers, SlotTable slotTable, IntUnaryOperator rowAt)
            implements Rows {
        @Override
        public void load(int input, int from, int to, Lane into, int at) {
            inputs.get(input).reader().read(from, to - from, into, at);
        }

        @Override
        public void save(int output, int from, int to, Lane result, int at) {
            writers.get(output).write(from, to - from, result, at);
        }

        @Override
        public RowFailure failure(int slot, int position, Lane.Fault fault) {
            return slotTable.failure(slot, rowAt.applyAsInt(position), fault);
        }
    }
}
