package dev.mullion.engine.exec;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.order.SortIndex;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Handoff;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.Workers;
import dev.mullion.engine.window.Continuation;
import dev.mullion.engine.window.Part;
import dev.mullion.engine.window.Rows;
import dev.mullion.engine.window.Totals;
import dev.mullion.engine.window.WindowOperator;
import dev.mullion.engine.window.WindowProgram;
import dev.mullion.engine.window.WindowState;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * The driver for one partition that comes in sorted pages, of which none is held longer than its rows are needed.
 * Between two pages there is only a {@link WindowState} and its kept rows as columns. They go in front of the next
 * page, so that values of any type can be picked and compared across pages.
 *
 * <p>If the stage has totals, all pages are pushed twice: first while this {@link #isSummarizing}.
 */
public final class SortedPages implements AutoCloseable {
    private final Stage.Windowed stage;
    private final List<Field> fields;
    private final List<Integer> slots;
    private final long size;
    private final Totals totals = new Totals();
    private WindowProgram program;
    private boolean summarizing;
    private WindowState state;
    private @Nullable SlotTable kept;

    /** The rows that totals were picked from. */
    private @Nullable SlotTable picked;

    /**
     * @param fields those of all slots
     * @param size the number of the partition's rows
     */
    public SortedPages(Stage.Windowed stage, List<Field> fields, long size) {
        this.stage = stage;
        this.fields = fields;
        this.size = size;
        slots = reads(stage);
        Optional<WindowProgram> summary = WindowProgram.summarizing(stage);
        summarizing = summary.isPresent();
        program = summary.orElseGet(() -> WindowProgram.sorted(stage));
        state = WindowState.initial(program);
    }

    /** The slots that a page must have. */
    public static List<Integer> reads(Stage.Windowed stage) {
        Set<Integer> read = Stage.slotsIn(stage.assignments());
        if (stage.needsPeers()) {
            stage.window().order().forEach(key -> read.add(key.slot()));
        }
        return List.copyOf(read);
    }

    /** Whether rows that have the stage's sort keys are in their order. */
    public static boolean isInOrder(Stage.Windowed stage, SlotTable rows, Context context) {
        try (EncodedKeys keys = new EncodedKeys(stage.window(), rows, context)) {
            return keys.areSorted();
        }
    }

    public boolean isSummarizing() {
        return summarizing;
    }

    /** The number of rows that are held. */
    public int keptRows() {
        return kept == null ? 0 : kept.rows();
    }

    /**
     * Goes on with a page, which stays the caller's. Returns the caller's slot table of the next results that are
     * final, of which there are none while summarizing. A failure names its row by its place in the partition.
     */
    public SlotTable push(SlotTable page, Context context) {
        try (SlotTable rows = SlotTable.join(kept == null ? List.of(page) : List.of(kept, page), slots)) {
            return page.rows() == 0 ? new SlotTable(fields, Batches.of()) : run(rows, Part.Then.PAUSE, context);
        }
    }

    /** Ends the partition, which must have had a row. Returns the results that were waiting, as {@link #push} does. */
    public SlotTable finish(Context context) {
        SlotTable rows = Objects.requireNonNull(kept);
        try (SlotTable own = SlotTable.join(List.of(rows), slots)) {
            SlotTable last = own.rows() == 0 ? new SlotTable(fields, Batches.of()) : run(own, Part.Then.END, context);
            if (summarizing) {
                picked = rows;
                kept = null;
                summarizing = false;
                program = WindowProgram.sorted(stage);
                state = WindowState.initial(program);
            }
            return last;
        }
    }

    private SlotTable run(SlotTable rows, Part.Then then, Context context) {
        int from = state.waitingFrom();
        long done = state.done();
        List<Assignment> assignments = summarizing ? List.of() : stage.assignments();
        WindowOrder order =
                new WindowOrder(List.of(), program.needsPeers() ? stage.window().order() : List.of());
        try (SortIndex sortIndex = SortIndexes.build(order, program.needsPeers(), rows, context);
                Feeds feeds = new Feeds(rows, context);
                Results results = new Results(assignments, rows, false, context)) {
            OrderedRows.Saver saver = OrderedRows.Saver.ofEveryRow(sortIndex, results);
            Rows.Sorted ordered = new OrderedRows(sortIndex, feeds.of(program.inputs()), rows, saver);
            int[] bounds = bounds(keptRows(), rows.rows(), context.sizes().tile());
            List<Handoff<Continuation>> states = Handoff.chain(
                    new WindowOperator(program, context.allocator()::getHeadroom).resume(state, ordered, keptRows()),
                    bounds.length - 1);
            new SortedTiles(sortIndex, rows, feeds, saver, context)
                    .run(program, SortedTiles.parts(bounds, then, size, totals, states));
            int to = rows.rows();
            if (then == Part.Then.PAUSE) {
                keep(Objects.requireNonNull(states.get(bounds.length - 1).take()), rows, context);
                to = from + (int) (state.done() - done);
            }
            return summarizing || from == to
                    ? new SlotTable(fields, Batches.of())
                    : given(results, rows, from, to, context);
        } catch (RowFailure failure) {
            throw failure.renumbered(row -> done + row - from);
        }
    }

    private static int[] bounds(int from, int to, int step) {
        int parts = Math.max(1, Workers.rangeCount(to - from, step));
        return IntStream.rangeClosed(0, parts)
                .map(part -> (int) Math.min(to, from + (long) part * step))
                .toArray();
    }

    private void keep(Continuation continuation, SlotTable rows, Context context) {
        int[] positions = continuation.keptPositions(rows.rows());
        SlotTable next = new SlotTable(fields, Batches.of(positions.length));
        rows.copyRows(slots, positions, next, context);
        restore(continuation.stop(), next);
    }

    private SlotTable given(Results results, SlotTable rows, int from, int to, Context context) {
        results.keepOnly(from, to);
        results.finish(call -> totals.has(call) ? Objects.requireNonNull(picked) : rows);
        SlotTable given = new SlotTable(fields, Batches.of(to - from));
        rows.copyRange(stage.assignments().stream().map(Assignment::slot).toList(), from, given, context);
        return given;
    }

    /** With the {@link #kept} rows, all that the next page needs of those before. */
    public WindowState state() {
        return state;
    }

    /** The kept rows, after the first page. */
    public SlotTable kept() {
        return Objects.requireNonNull(kept);
    }

    /** Goes on from another state, and takes over its kept rows. */
    public void restore(WindowState other, SlotTable rows) {
        if (kept != null) {
            kept.close();
        }
        state = other;
        kept = rows;
    }

    @Override
    public void close() {
        Stream.of(kept, picked).filter(Objects::nonNull).forEach(SlotTable::close);
    }
}
