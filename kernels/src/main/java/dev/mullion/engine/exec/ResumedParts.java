package dev.mullion.engine.exec;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Handoff;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.window.Continuation;
import dev.mullion.engine.window.Part;
import dev.mullion.engine.window.Rows;
import dev.mullion.engine.window.Totals;
import dev.mullion.engine.window.WindowOperator;
import dev.mullion.engine.window.WindowProgram;
import dev.mullion.engine.window.WindowState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The driver for the next rows of many partitions, each of which goes on from its {@link WindowState}. Their kept rows
 * are among the others, so that values of any type can be picked and compared.
 */
public final class ResumedParts implements AutoCloseable {
    private final WindowOperator operator;
    private final SlotTable rows;
    private final int[] order;
    private final byte[] marks;
    private final List<Lane> inputs = new ArrayList<>();
    private final List<BoundExpr> exprs;
    private final SlotTable output;
    private final Results results;
    private int given;

    /**
     * @param order the rows by their positions, partition after partition
     * @param marks the {@link BoundaryMask} of each position
     * @param output takes the results, and has room for one for each row that is waiting or new
     */
    public ResumedParts(
            Stage.Windowed stage,
            WindowProgram program,
            WindowOperator operator,
            SlotTable rows,
            int[] order,
            byte[] marks,
            SlotTable output,
            Context context) {
        this.operator = operator;
        this.rows = rows;
        this.order = order;
        this.marks = marks;
        this.output = output;
        exprs = program.inputs();
        try (Feeds feeds = new Feeds(rows, context)) {
            for (Feed feed : feeds.of(exprs)) {
                Lane lane = Lane.withRoomFor(rows.rows());
                feed.reader().read(0, rows.rows(), lane, 0);
                inputs.add(lane);
            }
        }
        results = new Results(stage.assignments(), output, false, context);
    }

    /**
     * What a partition has come to.
     *
     * @param kept the rows that it keeps, as positions from its first
     */
    public record Paused(WindowState state, int[] kept) {}

    /**
     * Goes on with the partition at some positions, whose first are the rows that it had kept and given results for.
     *
     * @param savable from a position in the partition to the last one up to it at which the results may end
     * @param nextKey if no row to come is a peer of these, the least sort key that one can have
     */
    public Paused push(WindowState state, int from, int to, IntUnaryOperator savable, @Nullable Lane nextKey) {
        Continuation after = Objects.requireNonNull(
                run(state, from, to, Part.Then.PAUSE, savable, nextKey).take());
        int[] kept = after.keptPositions(to - from);
        return new Paused(after.stop(), kept);
    }

    /** Ends the partition, which must have a row without a result. */
    public void finish(WindowState state, int from, int to) {
        run(state, from, to, Part.Then.END, IntUnaryOperator.identity(), null);
    }

    private Handoff<Continuation> run(
            WindowState state, int from, int to, Part.Then then, IntUnaryOperator savable, @Nullable Lane nextKey) {
        Rows.Sorted partition = new Partition(from, savable);
        Handoff<Continuation> before = Handoff.of(operator.resume(state.copy(), partition, state.waitingFrom()));
        Handoff<Continuation> after = new Handoff<>();
        operator.pushOpenEnded(
                partition, new Part(state.waitingFrom(), to - from, then, 0, new Totals(), before, after), nextKey);
        return after;
    }

    /** Fills the output's slots with the results, in the order in which they were given, and then nulls. */
    public void fillOutput() {
        results.keepOnly(0, given);
        results.finish(call -> rows);
    }

    @Override
    public void close() {
        results.close();
    }

    private final class Partition implements Rows.Sorted {
        private final int first;
        private final int firstResult = given;
        private final IntUnaryOperator savable;

        Partition(int first, IntUnaryOperator savable) {
            this.first = first;
            this.savable = savable;
        }

        @Override
        public void load(int input, int from, int to, Lane into, int at) {
            into.gather(
                    at,
                    inputs.get(input),
                    order,
                    first + from,
                    to - from,
                    exprs.get(input).kind() == Kind.DECIMAL);
        }

        @Override
        public void save(int slot, int from, int to, Lane result, int at) {
            results.writers().get(slot).write(firstResult, to - from, result, at);
            given = firstResult + to - from;
        }

        @Override
        public RowFailure failure(int slot, int position, Lane.Fault fault) {
            return output.failure(slot, order[first + position], fault);
        }

        @Override
        public int nextPartition(int from, int to) {
            return to;
        }

        @Override
        public void readMarks(int from, int to, byte[] into, int at) {
            System.arraycopy(marks, first + from, into, at, to - from);
        }

        @Override
        public int savable(int position) {
            return savable.applyAsInt(position);
        }
    }
}
