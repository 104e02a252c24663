package dev.mullion.engine.exec;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.order.BoundaryMask;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Runs a {@link Stage.Grouped}. Each of its windows finds the same groups in the same order. */
final class GroupPass {
    private GroupPass() {}

    /** @param isNeeded the slots whose columns go on */
    static void run(Stage.Grouped stage, SlotTable slotTable, IntPredicate isNeeded, Context context) {
        List<Groups> found = new ArrayList<>();
        try {
            for (Stage.Windowed window : stage.windows()) {
                found.add(
                        slotTable.rows() == 0 && stage.keys().isEmpty()
                                ? ofNoRows(window, slotTable, context)
                                : WindowRun.summarize(window, slotTable, context));
            }
            slotTable.select(found.get(0)::ofFirstRows, found.get(0).table().batches(), isNeeded);
            for (int i = 0; i < found.size(); i++) {
                for (int slot : stage.windows().get(i).writes()) {
                    slotTable.put(slot, found.get(i).table().get(slot).retain());
                }
            }
        } finally {
            found.forEach(Groups::close);
        }
    }

    /** Kernels skip nulls, so one row of them gives the result of no rows. From no rows nothing can be looked up. */
    private static Groups ofNoRows(Stage.Windowed stage, SlotTable slotTable, Context context) {
        Groups groups = Groups.ofNoRows(slotTable, context);
        try (Results results = new Results(stage.assignments(), groups.table(), false, context)) {
            for (int i = 0; i < stage.assignments().size(); i++) {
                BoundExpr expr = stage.assignments().get(i).expr();
                Lane result = Lane.withRoomFor(1);
                if (expr.operation() instanceof WindowOperation.Evaluate call) {
                    Tile tile = new Tile(context.allocator()::getHeadroom);
                    tile.hold(new int[] {0, 1}, 1, new byte[] {BoundaryMask.PEERS, 0});
                    Lane[] nulls = expr.operands().stream()
                            .map(operand -> Lane.withRoomFor(1))
                            .toArray(Lane[]::new);
                    call.kernel().evaluate(tile, nulls, result);
                }
                results.writers().get(i).write(0, 1, result, 0);
            }
            results.finish(call -> slotTable);
            return groups;
        } catch (RuntimeException | Error failure) {
            groups.close();
            throw failure;
        }
    }
}
