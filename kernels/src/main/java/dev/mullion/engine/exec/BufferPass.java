package dev.mullion.engine.exec;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.buffer.BufferColumns;
import dev.mullion.engine.column.buffer.BufferKernel;
import dev.mullion.engine.column.buffer.Condition;
import dev.mullion.engine.column.buffer.ValueKernel;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.window.Totals;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Computes a column straight from the buffers of others, if every part of its expression has a {@link BufferKernel} for
 * their layouts. A call that only shifts a column counts as such a part, and so does a total that is known, so the
 * rows must be one partition, in order.
 */
final class BufferPass {
    /** Kernels share no work, so an expression with more parts is better off in lanes. */
    private static final int MOST_PARTS = 32;

    private final SlotTable slotTable;
    private final Totals totals;
    private int parts;

    private BufferPass(SlotTable slotTable, Totals totals) {
        this.totals = totals;
        this.slotTable = slotTable;
    }

    /** Fills all its slots and returns true, or none if a kernel overflows. */
    @FunctionalInterface
    interface Work {
        boolean tryToRun();
    }

    /** The work for some assignments, if all can be done this way. */
    static Optional<Work> of(List<Assignment> assignments, SlotTable slotTable, Totals totals, Context context) {
        List<Supplier<Column>> columns = assignments.stream()
                .flatMap(assignment -> new BufferPass(slotTable, totals).column(assignment, context).stream())
                .toList();
        return columns.size() < assignments.size()
                ? Optional.empty()
                : Optional.of(() -> fill(assignments, columns, slotTable));
    }

    static boolean tryToRun(List<Assignment> assignments, SlotTable slotTable, Totals totals, Context context) {
        return of(assignments, slotTable, totals, context).map(Work::tryToRun).orElse(false);
    }

    private static boolean fill(List<Assignment> assignments, List<Supplier<Column>> columns, SlotTable slotTable) {
        try {
            for (int i = 0; i < columns.size(); i++) {
                slotTable.put(assignments.get(i).slot(), columns.get(i).get());
            }
            return true;
        } catch (ArithmeticException overflow) {
            assignments.forEach(assignment -> slotTable.drop(assignment.slot()));
            return false;
        }
    }

    private Optional<Supplier<Column>> column(Assignment assignment, Context context) {
        BufferKernel kernel = bind(assignment.expr());
        ValueKernel values = kernel instanceof BufferKernel.Constant constant && totals.has(assignment.expr())
                ? ValueKernel.repeating(constant.value())
                : kernel == null ? null : ValueKernel.of(kernel);
        if (values != null
                && ValueKernel.holds(Layout.of(assignment.expr().type().arrow()))) {
            return Optional.of(
                    () -> BufferColumns.values(values, assignment.expr().type(), slotTable.batches(), context));
        }
        return kernel instanceof Condition condition
                ? Optional.of(() -> BufferColumns.booleans(condition, slotTable.batches(), context))
                : Optional.empty();
    }

    private @Nullable BufferKernel bind(BoundExpr expr) {
        Operation operation = expr.operation();
        if (++parts > MOST_PARTS) {
            return null;
        } else if (operation instanceof Operation.Input input) {
            return new BufferKernel.Stored(slotTable.get(input.slot()), 0);
        } else if (Constants.valueOf(expr) != null) {
            Lane lane = Lane.withRoomFor(1);
            Constants.fill(expr, 1, lane);
            return new BufferKernel.Constant(lane.values()[0], lane.high()[0]);
        } else if (totals.has(expr)) {
            Lane total = totals.of(expr);
            return total.valid()[0] != 0 && Layout.of(expr.type().arrow()) == Layout.LONG
                    ? new BufferKernel.Constant(total.values()[0], 0)
                    : null;
        } else if (operation instanceof WindowOperation.Evaluate call) {
            return shifted(expr.operands(), call.kernel().shift());
        } else if (!(operation instanceof Operation.Elementwise function) || function.onBuffers() == null) {
            return null;
        } else {
            List<BufferKernel> operands = new ArrayList<>();
            for (BoundExpr operand : expr.operands()) {
                BufferKernel kernel = bind(operand);
                if (kernel == null) {
                    return null;
                }
                operands.add(kernel);
            }
            return function.onBuffers().bind(operands);
        }
    }

    private @Nullable BufferKernel shifted(List<BoundExpr> operands, OptionalInt offset) {
        return offset.isPresent()
                        && operands.size() == 1
                        && operands.get(0).operation() instanceof Operation.Input input
                ? new BufferKernel.Stored(slotTable.get(input.slot()), offset.getAsInt())
                : null;
    }
}
