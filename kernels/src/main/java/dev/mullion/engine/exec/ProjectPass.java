package dev.mullion.engine.exec;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.LaneSource;
import dev.mullion.engine.order.KeyEncoder;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Workers;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs a {@link Stage.Project} on the rows where they lie. */
final class ProjectPass {
    private ProjectPass() {}

    static void run(Stage.Project stage, Sheet sheet, Context context) {
        List<Assignment> inLanes = new ArrayList<>();
        for (Assignment assignment : stage.assignments()) {
            if (assignment.term().operation() instanceof Operation.Columnwise whole) {
                List<Column> operands = assignment.term().operands().stream()
                        .map(operand -> sheet.get(((Operation.Input) operand.operation()).slot()))
                        .toList();
                sheet.put(assignment.slot(), whole.kernel().apply(operands, sheet.batches(), context));
            } else {
                inLanes.add(assignment);
            }
        }
        if (!inLanes.isEmpty()) {
            runInLanes(inLanes, Map.of(), sheet, context);
        }
    }

    /** @param known where to read the terms that are not to be computed */
    static void runInLanes(List<Assignment> assignments, Map<Term, LaneSource> known, Sheet sheet, Context context) {
        Program program = new Program(assignments, known.keySet());
        int step = context.sizes().tile();
        try (KeyEncoder encoder = new KeyEncoder(context);
                Results results = new Results(assignments, sheet, context)) {
            List<LaneSource> sources = program.inputs().stream()
                    .map(input -> known.containsKey(input)
                            ? known.get(input)
                            : LaneSource.of(Feed.of(input, sheet, encoder).reader()))
                    .toList();
            context.workers().forEach(Workers.rangeCount(sheet.rows(), step), () -> {
                Evaluator evaluator = new Evaluator(program);
                return (index, scratch) -> {
                    int count = Math.min(step, sheet.rows() - index * step);
                    evaluator.run(count, 0, count, new Stretch(index * step, count, sources, results, scratch));
                };
            });
            results.finish();
        }
    }

    private record Stretch(int from, int count, List<LaneSource> sources, Results results, Scratch scratch)
            implements Evaluator.Port {
        @Override
        public void load(int input, Lane into) {
            sources.get(input).read(from, count, into, scratch);
        }

        @Override
        public void save(int output, Lane result) {
            results.writers().get(output).write(from, count, result, 0);
        }

        @Override
        public RowFailure failure(int output, int row, Lane.Fault fault) {
            return results.failure(output, from + row, fault);
        }
    }
}
