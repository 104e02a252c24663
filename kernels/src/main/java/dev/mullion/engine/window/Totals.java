package dev.mullion.engine.window;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.function.PartitionRanges;
import dev.mullion.engine.function.Totalizer;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** For each call that is a {@linkplain Requirement#isTotal total}, its result in each of some partitions. */
public final class Totals {
    private final Map<BoundExpr, Lane> results = new HashMap<>();

    /** The results of a summary pass over arriving rows, from the states of one range of them after another. */
    public static Totals of(WindowProgram program, List<WindowState> ranges) {
        Totals totals = new Totals();
        for (WindowProgram.Call call : program.calls()) {
            Totalizer totalizer = call.kernel().totalizer().orElseThrow();
            List<Summary> summaries = ranges.stream()
                    .map(state -> Objects.requireNonNull(state.summaries().get(call.index())))
                    .toList();
            Summary all = summaries.get(0);
            summaries.subList(1, summaries.size()).forEach(later -> totalizer.merge(all, later));
            totalizer.finish(all, totals.reserve(call.expr(), all.partitions()));
        }
        return totals;
    }

    /** Room for a call's results, a row for each partition. */
    Lane reserve(BoundExpr call, int partitions) {
        Lane lane = Lane.withRoomFor(partitions);
        if (call.kind() == Kind.DECIMAL) {
            lane.high(); // Made now, since workers will share the lane.
        }
        results.put(call, lane);
        return lane;
    }

    public boolean has(BoundExpr call) {
        return results.containsKey(call);
    }

    /** A call's results, a row for each partition. */
    public Lane of(BoundExpr call) {
        return Objects.requireNonNull(results.get(call));
    }

    /** Gives the rows of whole partitions their results. */
    static void compute(
            BoundExpr call, Totalizer totalizer, Lane[] operands, PartitionRanges runs, Lane out, Scratch scratch) {
        Summary summary = totalizer.start(runs.count());
        totalizer.add(operands, runs, summary, scratch);
        Totals totals = new Totals();
        totalizer.finish(summary, totals.reserve(call, runs.count()));
        totals.fill(call, runs, out);
    }

    /** Gives the rows of each run the result of its partition, or its fault. */
    void fill(BoundExpr call, PartitionRanges runs, Lane out) {
        Lane totals = of(call);
        for (int run = 0; run < runs.count(); run++) {
            int from = runs.starts()[run];
            int to = runs.starts()[run + 1];
            int partition = runs.partitions()[run];
            Arrays.fill(out.values(), from, to, totals.values()[partition]);
            Arrays.fill(out.valid(), from, to, totals.valid()[partition]);
            if (call.kind() == Kind.DECIMAL) {
                Arrays.fill(out.high(), from, to, totals.high()[partition]);
            }
            Lane.Fault fault = totals.fault(partition);
            for (int row = from; fault != null && row < to; row++) {
                out.fail(row, fault);
            }
        }
    }

    /** The same for each row alone. */
    void spread(BoundExpr call, int[] partitions, int rows, Lane out) {
        Lane totals = of(call);
        out.gather(totals, partitions, rows, call.kind() == Kind.DECIMAL);
        for (int row = 0; totals.hasFaults() && row < rows; row++) {
            Lane.Fault fault = totals.fault(partitions[row]);
            if (fault != null) {
                out.fail(row, fault);
            }
        }
    }
}
