package dev.mullion.engine.exec;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.Workers;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.window.Evaluator;
import dev.mullion.engine.window.Program;
import dev.mullion.engine.window.Totals;
import java.util.ArrayList;
import java.util.List;

/** Runs a {@link Stage.Project} on the rows where they lie. */
final class ProjectPass {
    private ProjectPass() {}

    static void run(Stage.Project stage, SlotTable slotTable, Context context) {
        List<Assignment> inLanes = new ArrayList<>();
        for (Assignment assignment : stage.assignments()) {
            if (assignment.expr().operation() instanceof Operation.Columnwise whole) {
                List<Column> operands = assignment.expr().operands().stream()
                        .map(operand -> slotTable.get(((Operation.Input) operand.operation()).slot()))
                        .toList();
                slotTable.putWithDictionary(
                        assignment.slot(), whole.kernel().apply(operands, slotTable.batches(), context));
            } else if (!BufferPass.tryToRun(List.of(assignment), slotTable, new Totals(), context)) {
                inLanes.add(assignment);
            }
        }
        if (!inLanes.isEmpty()) {
            runInLanes(inLanes, slotTable, context);
        }
    }

    private static void runInLanes(List<Assignment> assignments, SlotTable slotTable, Context context) {
        Program program = new Program(assignments);
        int step = context.sizes().tile();
        try (Feeds feeds = new Feeds(slotTable, context);
                Results results = new Results(assignments, slotTable, false, context)) {
            List<Feed> inputs = feeds.of(program.inputs());
            context.workers().forEach(Workers.rangeCount(slotTable.rows(), step), () -> {
                Evaluator evaluator = new Evaluator(program);
                return (index, scratch) -> {
                    int count = Math.min(step, slotTable.rows() - index * step);
                    evaluator.run(count, new Range(index * step, count, inputs, slotTable, results));
                };
            });
            results.finish();
        }
    }

    private record Range(int from, int count, List<Feed> inputs, SlotTable slotTable, Results results)
            implements Evaluator.Port {
        @Override
        public void load(int input, Lane into) {
            inputs.get(input).reader().read(from, count, into, 0);
        }

        @Override
        public void save(int output, Lane result) {
            results.writers().get(output).write(from, count, result, 0);
        }

        @Override
        public RowFailure failure(int slot, int row, Lane.Fault fault) {
            return slotTable.failure(slot, from + row, fault);
        }
    }
}
