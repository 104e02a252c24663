package dev.mullion.engine.window;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.function.Increment;
import dev.mullion.engine.function.PartitionRuns;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The {@link Program} of a windowed stage all of whose calls have an {@link Increment}. */
public final class IncrementProgram {
    private final WindowProgram program;
    private final List<Increment> increments;

    private IncrementProgram(WindowProgram program) {
        this.program = program;
        increments = program.calls().stream()
                .map(call -> incrementOf(call.expr()).orElseThrow())
                .toList();
    }

    /** For a stage whose assignments are all {@linkplain #suits suited}. */
    public static IncrementProgram of(Stage.Windowed stage) {
        return new IncrementProgram(WindowProgram.arriving(stage));
    }

    /** Row numbers and ranks of text mean nothing among other rows, so an assignment that reads them does not suit. */
    public static boolean suits(Stage.Windowed stage) {
        return stage.callExprs().stream().allMatch(call -> incrementOf(call).isPresent())
                && stage.assignments().stream()
                        .allMatch(each -> Program.computed(each).equals(each.expr()))
                && new Program(stage.assignments())
                        .inputs().stream()
                                .allMatch(input -> input.operation() instanceof Operation.Input
                                        && input.kind().isFixed());
    }

    private static Optional<Increment> incrementOf(BoundExpr call) {
        return ((WindowOperation.Evaluate) call.operation())
                .kernel()
                .increment(call.operands().stream().map(BoundExpr::type).toList());
    }

    public List<BoundExpr> inputs() {
        return program.inputs();
    }

    /** One for each call. */
    public List<Increment> increments() {
        return increments;
    }

    public Evaluator newEvaluator() {
        return new Evaluator(program.program());
    }

    /**
     * Computes some rows, and adds them to the summaries.
     *
     * @param summaries for each call its own, and then that of its queues
     */
    public void advance(Rows rows, PartitionRuns runs, Summary[] summaries, Evaluator evaluator, Scratch scratch) {
        int all = runs.waitingStarts()[runs.partitions()];
        evaluator.run(0, program.program().instructions().size(), all, 0, runs.rows(), new Evaluator.Port() {
            @Override
            public void load(int input, Lane into) {
                rows.load(input, 0, all, into, 0);
            }

            @Override
            public void call(int instruction, Lane[] operands, Lane out) {
                int call = program.callAt(instruction).index();
                Scratch.Mark mark = scratch.mark();
                increments
                        .get(call)
                        .advance(runs, operands, summaries[2 * call], summaries[2 * call + 1], out, scratch);
                Arrays.fill(out.valid(), runs.rows(), all, (byte) 0);
                scratch.release(mark);
            }

            @Override
            public void save(int output, Lane result) {
                rows.save(output, 0, runs.rows(), result, 0);
            }

            @Override
            public RowFailure failure(int slot, int row, Lane.Fault fault) {
                return rows.failure(slot, row, fault);
            }
        });
    }
}
