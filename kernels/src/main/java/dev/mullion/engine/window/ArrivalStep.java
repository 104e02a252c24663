package dev.mullion.engine.window;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.function.PartitionRanges;
import dev.mullion.engine.function.Recurrence;
import dev.mullion.engine.function.Totalizer;
import dev.mullion.engine.runtime.Handoff;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.window.WindowProgram.Call;
import java.util.List;
import java.util.Optional;

/** The evaluation of arriving rows. Workers take turns at each call's summary, and do all else side by side. */
record ArrivalStep(
        WindowProgram program,
        Scratch scratch,
        Rows rows,
        Arrivals arrivals,
        Continuation before,
        List<Handoff<Summary>> after)
        implements Evaluator.Port {
    @Override
    public void load(int input, Lane into) {
        rows.load(input, arrivals.from(), arrivals.to(), into, 0);
    }

    @Override
    public void call(int instruction, Lane[] operands, Lane out) {
        Call call = program.callAt(instruction);
        int count = arrivals.to() - arrivals.from();
        scratch.release(Scratch.EMPTY);
        if (arrivals.totals().has(call.expr())) {
            after.get(call.index()).give(null);
            arrivals.runs(scratch)
                    .ifPresentOrElse(
                            runs -> arrivals.totals().fill(call.expr(), runs, out),
                            () -> arrivals.totals().spread(call.expr(), arrivals.partitionOfRow(), count, out));
            return;
        }
        Summary summary = before.summaries.get(call.index()).take();
        if (program.summarizes()) {
            Totalizer totalizer = call.kernel().totalizer().orElseThrow();
            summary = summary == null ? totalizer.start(arrivals.partitions()) : summary;
            Optional<PartitionRanges> runs = arrivals.runs(scratch);
            if (runs.isPresent()) {
                totalizer.add(operands, runs.get(), summary, scratch);
            } else {
                totalizer.add(operands, arrivals.partitionOfRow(), count, summary);
            }
        } else {
            Recurrence recurrence = call.kernel().recurrence().orElseThrow();
            summary = summary == null ? recurrence.start(arrivals.partitions()) : summary;
            recurrence.advance(operands, arrivals.partitionOfRow(), count, summary, out, scratch);
        }
        after.get(call.index()).give(summary);
    }

    @Override
    public void save(int output, Lane result) {
        if (!program.summarizes()) {
            rows.save(output, arrivals.from(), arrivals.to(), result, 0);
        }
    }

    @Override
    public RowFailure failure(int slot, int row, Lane.Fault fault) {
        return rows.failure(slot, arrivals.from() + row, fault);
    }
}
