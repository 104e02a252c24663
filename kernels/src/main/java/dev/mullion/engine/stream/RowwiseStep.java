package dev.mullion.engine.stream;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.exec.Execution;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.StreamPlan;
import java.util.List;

/** Runs a stage that needs no state, a projection or a filter, as a plan of its own. */
final class RowwiseStep {
    private final StreamPlan.Step step;
    private final Plan plan;
    private final RowCodec leaving;

    RowwiseStep(Plan whole, StreamPlan.Step step) {
        this.step = step;
        plan = new Plan(whole.slots(), step.stages(), step.leaving(), whole.schema(), List.of());
        leaving = new RowCodec(step.leaving().stream().map(whole.slots()::get).toList());
    }

    NumberedRows run(NumberedRows rows, Transaction transaction) {
        Stage stage = step.stages().get(0);
        if (stage instanceof Stage.Filter filter) {
            return filter(rows, rows.cells().lane(step.arriving().indexOf(filter.condition())));
        }
        Cells cells = new Cells(leaving, rows.count(), transaction);
        try (SlotTable slotTable = new SlotTable(plan.slots(), Batches.of(rows.count()))) {
            stage.reads()
                    .forEach(slot -> slotTable.lend(
                            slot, rows.cells().column(step.arriving().indexOf(slot))));
            Execution.run(plan, slotTable, transaction.context(), done -> {});
            for (int column = 0; column < leaving.columns(); column++) {
                int slot = step.leaving().get(column);
                int before = step.arriving().indexOf(slot);
                if (before >= 0) {
                    cells.set(column, rows.cells(), before);
                } else {
                    cells.set(column, transaction.own(slotTable.get(slot).retain()));
                }
            }
        }
        return new NumberedRows(cells, rows.ids());
    }

    private NumberedRows filter(NumberedRows rows, Lane condition) {
        Cells staying = rows.cells()
                .only(
                        leaving,
                        step.leaving().stream()
                                .mapToInt(step.arriving()::indexOf)
                                .toArray());
        return new NumberedRows(staying, rows.ids())
                .where(row -> (condition.valid()[row] & condition.values()[row]) != 0);
    }
}
