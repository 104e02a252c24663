package dev.mullion.engine.exec;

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

/**
 * The driver for rows that arrive in each partition's order. They go to the window operator where they lie, with their
 * partitions' numbers: once, or twice if there are totals.
 */
final class ArrivalOrder {
    private final Grouping grouping;
    private final SlotTable slotTable;
    private final Feeds feeds;
    private final Results results;
    private final Context context;

    private ArrivalOrder(Grouping grouping, SlotTable slotTable, Feeds feeds, Results results, Context context) {
        this.grouping = grouping;
        this.slotTable = slotTable;
        this.feeds = feeds;
        this.results = results;
        this.context = context;
    }

    /** @param grouping with a group for each partition */
    static void run(Stage.Windowed stage, Grouping grouping, SlotTable slotTable, Context context) {
        try (Feeds feeds = new Feeds(slotTable, context);
                Results results = new Results(stage.assignments(), slotTable, false, context)) {
            ArrivalOrder driver = new ArrivalOrder(grouping, slotTable, feeds, results, context);
            Totals totals =
                    WindowProgram.summarizing(stage).map(driver::summarize).orElseGet(Totals::new);
            driver.pass(WindowProgram.arriving(stage), totals);
            results.finish();
        }
    }

    /** Where states merge, each worker has its own for a range of the rows, and none waits for another. */
    private Totals summarize(WindowProgram program) {
        if (!program.merges()) {
            return Totals.of(program, List.of(pass(program, new Totals())));
        }
        int step = context.sizes().tile();
        // A state for each of many partitions is worth its memory only for many more rows.
        int fewest = (int) Math.min(slotTable.rows(), Math.max(step, 4L * grouping.groups()));
        int share = Math.max(
                fewest, Workers.rangeCount(slotTable.rows(), context.workers().threads()));
        WindowState[] states = new WindowState[Workers.rangeCount(slotTable.rows(), share)];
        Rows rows = new InPlace(feeds.of(program.inputs()));
        context.workers().forRanges(slotTable.rows(), share, (from, to, scratch) -> {
            WindowOperator operator = new WindowOperator(program, context.allocator());
            Handoff<Continuation> state = Handoff.of(Continuation.initial(program));
            for (int at = from, count; at < to; at += count) {
                Workers.checkInterrupt();
                count = Math.min(step, to - at);
                Handoff<Continuation> after = new Handoff<>();
                push(operator, rows, at, count, new Totals(), state, after, scratch);
                state = after;
            }
            states[from / share] = Objects.requireNonNull(state.take()).stop();
        });
        return Totals.of(program, List.of(states));
    }

    private WindowState pass(WindowProgram program, Totals totals) {
        int step = context.sizes().tile();
        int tasks = Workers.rangeCount(slotTable.rows(), step);
        List<Handoff<Continuation>> states = Handoff.chain(Continuation.initial(program), tasks);
        Rows rows = new InPlace(feeds.of(program.inputs()));
        context.workers().forEach(tasks, () -> {
            WindowOperator operator = new WindowOperator(program, context.allocator());
            return (task, scratch) -> {
                int count = Math.min(step, slotTable.rows() - task * step);
                push(operator, rows, task * step, count, totals, states.get(task), states.get(task + 1), scratch);
            };
        });
        return Objects.requireNonNull(states.get(tasks).take()).stop();
    }

    private void push(
            WindowOperator operator,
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
            grouping.read(from, count, groups, scratch);
            operator.push(rows, new Arrivals(from, from + count, groups, grouping.groups(), totals, before, after));
        } finally {
            after.fail();
            scratch.release(mark);
        }
    }

    private final class InPlace implements Rows {
        private final List<Feed> inputs;

        InPlace(List<Feed> inputs) {
            this.inputs = inputs;
        }

        @Override
        public void load(int input, int from, int to, Lane into, int at) {
            inputs.get(input).reader().read(from, to - from, into, at);
        }

        @Override
        public void save(int output, int from, int to, Lane result, int at) {
            results.writers().get(output).write(from, to - from, result, at);
        }

        @Override
        public RowFailure failure(int slot, int position, Lane.Fault fault) {
            return slotTable.failure(slot, position, fault);
        }
    }
}
