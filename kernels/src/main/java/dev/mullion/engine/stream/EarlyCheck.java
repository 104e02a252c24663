package dev.mullion.engine.stream;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.StreamPlan;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.window.Evaluator;
import dev.mullion.engine.window.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Evaluates, as rows arrive at a step where they may wait, what is sure to be computed later from their own values
 * alone. So a bad value fails the push that brings it, and not every call that would make its row final.
 */
final class EarlyCheck {
    private final List<Field> fields;
    private final List<Integer> arriving;
    private final Set<BoundExpr> checkedCalls;
    private final Map<BoundExpr, Boolean> known = new HashMap<>();
    private final Map<BoundExpr, Boolean> visited = new HashMap<>();
    private final List<Stage.Assignment> checks = new ArrayList<>();
    private final Program program;

    /** @param checkedCalls those whose operands are evaluated on waiting rows anyway */
    EarlyCheck(StreamPlan plan, StreamPlan.Step step, Set<BoundExpr> checkedCalls) {
        fields = plan.plan().slots();
        arriving = step.arriving();
        this.checkedCalls = checkedCalls;
        plan.steps().subList(plan.steps().indexOf(step), plan.steps().size()).stream()
                .flatMap(later -> later.stages().stream())
                .takeWhile(stage -> !stage.changesRows())
                .flatMap(stage -> stage.assignments().stream())
                .forEach(assignment -> collect(assignment.expr(), true, assignment.slot()));
        program = new Program(checks);
    }

    /** @param isNeeded whether a fault in the expression is sure to fail its row */
    private void collect(BoundExpr expr, boolean isNeeded, int slot) {
        Boolean wasNeeded = visited.get(expr);
        if ((wasNeeded != null && (wasNeeded || !isNeeded)) || checkedCalls.contains(expr)) {
            return;
        }
        visited.put(expr, isNeeded);
        if (isNeeded && expr.operation() instanceof Operation.Elementwise && isKnown(expr)) {
            checks.add(new Stage.Assignment(slot, expr));
            return;
        }
        boolean needsOperands = expr.operation() instanceof WindowOperation.Evaluate
                || (isNeeded && expr.operation() instanceof Operation.Elementwise scalar && !scalar.conditional());
        expr.operands().forEach(operand -> collect(operand, needsOperands, slot));
    }

    /** Whether lanes of the arriving columns are all that it reads. */
    private boolean isKnown(BoundExpr expr) {
        Boolean found = known.get(expr);
        if (found == null) {
            Operation operation = expr.operation();
            found = operation instanceof Operation.Input input
                    ? arriving.contains(input.slot()) && expr.kind() != Kind.OPAQUE
                    : operation instanceof Operation.Elementwise || operation instanceof Operation.Constant;
            for (BoundExpr operand : expr.operands()) {
                found = found && isKnown(operand);
            }
            known.put(expr, found);
        }
        return found;
    }

    /** @throws RowFailure for the first bad value */
    void run(Cells cells) {
        if (checks.isEmpty() || cells.rows() == 0) {
            return;
        }
        new Evaluator(program).run(cells.rows(), new Evaluator.Port() {
            @Override
            public void load(int input, Lane into) {
                BoundExpr column = program.inputs().get(input);
                Lane lane = cells.lane(arriving.indexOf(((Operation.Input) column.operation()).slot()));
                into.copy(0, cells.rows(), lane, 0, column.kind() == Kind.DECIMAL);
                if (column.kind().isBytes()) {
                    into.copyBytesOf(lane);
                }
            }

            @Override
            public void save(int output, Lane result) {}

            @Override
            public RowFailure failure(int slot, int row, Lane.Fault fault) {
                return new RowFailure(fields.get(slot).getName(), row, false, fault.reason(), fault.code());
            }
        });
    }
}
