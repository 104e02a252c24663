package dev.mullion.engine.exec;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.order.SortIndex;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.Options;
import dev.mullion.model.Progress;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.BufferAllocator;

/** One run of a plan on a table in memory. Closing it frees whatever the run still holds, after a failure too. */
public final class Execution implements AutoCloseable {
    private final Plan plan;
    private final Table input;
    private final Context context;
    private final SlotTable slotTable;
    private final SortIndexes sortIndexes;

    /** @param given sort indexes of the input that the caller has already */
    public Execution(Plan plan, Table input, Map<WindowOrder, SortIndex> given, Context context) {
        this.plan = plan;
        this.input = input;
        this.context = context;
        slotTable = new SlotTable(plan.slots(), input.dictionaries(), input.batches());
        sortIndexes = new SortIndexes(plan.stages(), given);
        for (int slot = 0; slot < input.columns().size(); slot++) {
            slotTable.lend(slot, input.columns().get(slot));
        }
    }

    /** Runs a plan, and returns a table that is the caller's to close. */
    public static Table run(
            Plan plan, Table input, Map<WindowOrder, SortIndex> given, BufferAllocator allocator, Options options) {
        try (Context context = Context.open(allocator, options);
                Execution execution = new Execution(plan, input, given, context)) {
            return context.explainingExhaustion(() -> {
                execution.runStages(done -> options.progress().update(Progress.Phase.COMPUTING, done));
                return execution.result();
            });
        }
    }

    /** Orders a table by a window whose keys are the plan's results. The sort index lives in the context. */
    public static SortIndex order(Plan keys, WindowOrder window, Table input, Context context) {
        try (Execution execution = new Execution(keys, input, Map.of(), context)) {
            return context.explainingExhaustion(() -> {
                execution.runStages(done -> {});
                return SortIndexes.build(window, true, execution.slotTable, context);
            });
        }
    }

    /** Runs a plan on a slot table that has the slots it needs, and leaves the results there. */
    public static void run(Plan plan, SlotTable slotTable, Context context, DoubleConsumer progress) {
        try (SortIndexes sortIndexes = new SortIndexes(plan.stages(), Map.of())) {
            runStages(plan, slotTable, sortIndexes, context, progress);
        }
    }

    void runStages(DoubleConsumer progress) {
        runStages(plan, slotTable, sortIndexes, context, progress);
    }

    private static void runStages(
            Plan plan, SlotTable slotTable, SortIndexes sortIndexes, Context context, DoubleConsumer progress) {
        int[] lastUses = plan.lastUses();
        for (int i = 0; i < plan.stages().size(); i++) {
            progress.accept((double) i / plan.stages().size());
            int index = i;
            Stage stage = plan.stages().get(index);
            runStage(stage, slotTable, sortIndexes, slot -> lastUses[slot] > index, context);
            sortIndexes.leave(index);
            stage.reads().stream().filter(slot -> lastUses[slot] == index).forEach(slotTable::drop);
        }
        progress.accept(1);
    }

    private static void runStage(
            Stage stage, SlotTable slotTable, SortIndexes sortIndexes, IntPredicate isNeeded, Context context) {
        if (stage instanceof Stage.Windowed windowed) {
            WindowRun.run(windowed, sortIndexes, slotTable, context);
        } else if (stage instanceof Stage.Grouped grouped) {
            GroupPass.run(grouped, slotTable, isNeeded, context);
        } else if (stage instanceof Stage.Project project) {
            ProjectPass.run(project, slotTable, context);
        } else if (stage instanceof Stage.TopN top) {
            TopNPass.run(top, slotTable, context);
        } else if (stage instanceof Stage.Filter filter) {
            new SelectionPass(slotTable, isNeeded, context).run(filter);
        } else if (stage instanceof Stage.Sort sort) {
            new SelectionPass(slotTable, isNeeded, context).run(sort);
        } else {
            new SelectionPass(slotTable, isNeeded, context).run((Stage.Limit) stage);
        }
    }

    private Table result() {
        return input.with(
                plan.schema(), plan.results().stream().map(slotTable::get).toList(), slotTable.batches());
    }

    int sortIndexesBuilt() {
        return sortIndexes.built();
    }

    @Override
    public void close() {
        sortIndexes.close();
        slotTable.close();
    }
}
