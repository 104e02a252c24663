package dev.mullion.engine.exec;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.function.WindowOperation.Lookup;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.window.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The columns that a stage is writing. */
final class Results implements AutoCloseable {
    private final List<Assignment> assignments;
    private final List<ColumnWriter> writers = new ArrayList<>();
    private final SlotTable slotTable;
    private final int tileRows;

    /** @param staged whether rows are written in another order first, and then moved to their own */
    Results(List<Assignment> assignments, SlotTable slotTable, boolean staged, Context context) {
        this.assignments = assignments;
        this.slotTable = slotTable;
        tileRows = context.sizes().tile();
        for (Assignment assignment : assignments) {
            BoundExpr expr = Program.computed(assignment);
            boolean nullable = !(expr.operation() instanceof WindowOperation.Evaluate call)
                    || call.kernel().mayGiveNull();
            writers.add(
                    staged
                            ? ColumnWriter.staging(expr.type(), slotTable.batches(), nullable, context)
                            : new ColumnWriter(expr.type(), slotTable.batches(), context));
        }
    }

    List<ColumnWriter> writers() {
        return writers;
    }

    boolean isWide(int output) {
        return Program.computed(assignments.get(output)).kind() == Kind.DECIMAL;
    }

    /** Makes the rows outside a range null. */
    void keepOnly(int from, int to) {
        Lane nulls = Lane.withRoomFor(Math.min(tileRows, slotTable.rows()));
        for (int row = 0, count; row < slotTable.rows(); row += count) {
            row = row == from ? to : row;
            count = Math.min(tileRows, (row < from ? from : slotTable.rows()) - row);
            for (ColumnWriter writer : writers) {
                writer.write(row, count, nulls, 0);
            }
        }
    }

    /** Puts the finished columns in their slots. */
    void finish() {
        finish(call -> slotTable);
    }

    /** @param sourceOf for a call that gives row numbers, the slot table whose rows they are */
    void finish(Function<BoundExpr, SlotTable> sourceOf) {
        for (int i = 0; i < writers.size(); i++) {
            slotTable.put(assignments.get(i).slot(), finish(assignments.get(i).expr(), writers.get(i), sourceOf));
        }
    }

    private static Column finish(BoundExpr expr, ColumnWriter writer, Function<BoundExpr, SlotTable> sourceOf) {
        if (!(expr.operation() instanceof Lookup lookup)) {
            return writer.finish();
        }
        int slot = ((Operation.Input) expr.operands().get(0).operation()).slot();
        Column source = sourceOf.apply(expr.operands().get(1)).get(slot);
        return lookup == Lookup.VALUES ? writer.finishPicks(source) : writer.finishLists(source);
    }

    @Override
    public void close() {
        writers.forEach(ColumnWriter::close);
    }
}
