package dev.mullion.engine.exec;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.order.Ordering;
import dev.mullion.engine.plan.Arrangement;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.Options;
import dev.mullion.model.Progress;
import java.util.Map;
import java.util.function.DoubleConsumer;
import org.apache.arrow.memory.BufferAllocator;

/** One run of a plan on a table in memory. Closing it frees whatever the run still holds, after a failure too. */
public final class Execution implements AutoCloseable {
    private final Plan plan;
    private final Table input;
    private final Context context;
    private final Sheet sheet;
    private final Orderings orderings;

    /** @param given orderings of the input that the caller has already */
    public Execution(Plan plan, Table input, Map<Arrangement, Ordering> given, Context context) {
        this.plan = plan;
        this.input = input;
        this.context = context;
        sheet = new Sheet(plan.slots(), input.batches());
        orderings = new Orderings(plan.stages(), given);
        for (int slot = 0; slot < input.columns().size(); slot++) {
            sheet.lend(slot, input.columns().get(slot));
        }
    }

    /** Runs a plan, and returns a table that is the caller's to close. */
    public static Table run(
            Plan plan, Table input, Map<Arrangement, Ordering> given, BufferAllocator allocator, Options options) {
        try (Context context = Context.open(allocator, options);
                Execution execution = new Execution(plan, input, given, context)) {
            return context.explainingExhaustion(() -> {
                execution.runStages(done -> options.progress().update(Progress.Phase.COMPUTING, done));
                return execution.result();
            });
        }
    }

    /** Orders a table by a window whose keys are the plan's results. The ordering lives in the context. */
    public static Ordering order(Plan keys, Arrangement window, Table input, Context context) {
        try (Execution execution = new Execution(keys, input, Map.of(), context)) {
            return context.explainingExhaustion(() -> {
                execution.runStages(done -> {});
                return Orderings.build(window, true, execution.sheet, context);
            });
        }
    }

    /** Runs a plan on a sheet that has the slots it needs, and leaves the results there. */
    public static void run(Plan plan, Sheet sheet, Context context, DoubleConsumer progress) {
        try (Orderings orderings = new Orderings(plan.stages(), Map.of())) {
            runStages(plan, sheet, orderings, context, progress);
        }
    }

    void runStages(DoubleConsumer progress) {
        runStages(plan, sheet, orderings, context, progress);
    }

    private static void runStages(
            Plan plan, Sheet sheet, Orderings orderings, Context context, DoubleConsumer progress) {
        int[] lastUses = plan.lastUses();
        for (int i = 0; i < plan.stages().size(); i++) {
            progress.accept((double) i / plan.stages().size());
            int index = i;
            Stage stage = plan.stages().get(index);
            if (stage instanceof Stage.Windowed windowed) {
                WindowRun.run(windowed, orderings, sheet, context);
            } else if (stage instanceof Stage.Project project) {
                ProjectPass.run(project, sheet, context);
            } else {
                SelectionPass.run((Stage.Selection) stage, sheet, slot -> lastUses[slot] > index, context);
            }
            orderings.leave(index);
            stage.reads().stream().filter(slot -> lastUses[slot] == index).forEach(sheet::drop);
        }
        progress.accept(1);
    }

    private Table result() {
        return input.with(plan.schema(), plan.results().stream().map(sheet::get).toList(), sheet.batches());
    }

    int orderingsBuilt() {
        return orderings.built();
    }

    @Override
    public void close() {
        orderings.close();
        sheet.close();
    }
}
