package dev.mullion.engine.exec;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.function.WindowOperation.Lookup;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.Term;
import java.util.ArrayList;
import java.util.List;

/** The columns that a stage is writing. */
final class Results implements AutoCloseable {
    private final List<Assignment> assignments;
    private final List<ColumnWriter> writers = new ArrayList<>();
    private final Sheet sheet;

    Results(List<Assignment> assignments, Sheet sheet, Context context) {
        this.assignments = assignments;
        this.sheet = sheet;
        for (Assignment assignment : assignments) {
            Term term = Program.computed(assignment);
            boolean nullable = !(term.operation() instanceof WindowOperation.Evaluate call)
                    || call.kernel().mayGiveNull();
            writers.add(new ColumnWriter(term.type(), sheet.batches(), nullable, context));
        }
    }

    List<ColumnWriter> writers() {
        return writers;
    }

    boolean isWide(int output) {
        return Program.computed(assignments.get(output)).kind() == Kind.DECIMAL;
    }

    RowFailure failure(int output, int row, Lane.Fault fault) {
        return sheet.failure(assignments.get(output).slot(), row, fault);
    }

    /** Puts the finished columns in their slots. */
    void finish() {
        for (int i = 0; i < writers.size(); i++) {
            sheet.put(assignments.get(i).slot(), finish(assignments.get(i).term(), writers.get(i)));
        }
    }

    private Column finish(Term term, ColumnWriter writer) {
        if (!(term.operation() instanceof Lookup lookup)) {
            return writer.finish();
        }
        Column source = sheet.get(((Operation.Input) term.operands().get(0).operation()).slot());
        return lookup == Lookup.VALUES ? writer.finishPicks(source) : writer.finishLists(source);
    }

    @Override
    public void close() {
        writers.forEach(ColumnWriter::close);
    }
}
