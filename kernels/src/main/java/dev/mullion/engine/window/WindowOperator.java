package dev.mullion.engine.window;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.PartitionRanges;
import dev.mullion.engine.function.Recurrence;
import dev.mullion.engine.function.Totalizer;
import dev.mullion.engine.order.BoundaryMask;
import dev.mullion.engine.runtime.Handoff;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.window.WindowProgram.Call;
import dev.mullion.model.tree.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Computes the calls of one window, and the arithmetic around them, on the rows that a driver gives it. It can stop
 * after any row of a partition and go on from a {@link WindowState}, with the same bits as if it had not. It knows of a
 * call only its {@link Requirement}. Each worker has its own.
 */
public final class WindowOperator {
    private final WindowProgram program;
    private final Evaluator evaluator;
    private final Tile tile;
    private final Scratch scratch = new Scratch();
    private final boolean needsPeers;

    /** The calls that decide where a part is cut: all but the totals that an earlier pass has found. */
    private final List<Call> calls;

    /** The room that a part leaves in front of its rows for the kept ones: as many as there were last time. */
    private int expectedKept;

    private boolean isOpenEnded;

    /** @param headroom the bytes that a result for every row may still take */
    public WindowOperator(WindowProgram program, LongSupplier headroom) {
        this.program = program;
        evaluator = new Evaluator(program.program());
        tile = new Tile(headroom);
        needsPeers = program.needsPeers();
        calls = program.calls().stream()
                .filter(call -> program.summarizes() || !call.requirement().isTotal())
                .toList();
    }

    /** Computes whole partitions, which need no state. */
    public void run(Rows.Sorted rows, int from, int to) {
        Lane[] inputs = load(rows, from, to, 0);
        int[] starts = scratch.ints(to - from + 1L);
        int partitions = 0;
        for (int at = from; at < to; at = rows.nextPartition(at + 1, to)) {
            starts[partitions++] = at - from;
        }
        starts[partitions] = to - from;
        tile.hold(starts, partitions, marks(rows, from, to, 0));
        new Step(rows, from).run(inputs.length, program.program().instructions().size());
    }

    /**
     * Goes on with some rows of a partition, and saves the results that have become final. Workers may push successive
     * parts at once: each loads its rows before it waits for the state, and hands that on before it computes.
     */
    public void push(Rows.Sorted rows, Part part) {
        List<Handoff<Summary>> summaries = newSummaries();
        try {
            int count = part.to() - part.from();
            Lane[] inputs = load(rows, part.from(), part.to(), expectedKept);
            Continuation before = Objects.requireNonNull(part.before().take());
            KeptRows kept = before.kept;
            int total = Limits.checkRows((long) kept.count() + count);
            if (part.then() == Part.Then.MORE && total < before.threshold) {
                kept.add(inputs, marks(rows, part.from(), part.to(), expectedKept), expectedKept, count);
                part.after().give(before);
                return;
            }
            byte[] marks = marks(rows, part.from(), part.to(), kept.count());
            kept.prependTo(inputs, marks, expectedKept, count);
            expectedKept = Math.min(kept.count(), count);
            marks[0] |= BoundaryMask.PEERS;
            tile.holdPart(total, marks, kept.sampled(), before.waitingFrom, before.done, part.size());
            PartStep step = new PartStep(rows, part, before, summaries);
            step.run(inputs.length, program.program().prologue());
            if (part.then() == Part.Then.END) {
                tile.compute(program.summarizes() ? total - 1 : tile.from(), total, total);
            } else if (!cut(rows, part, before, inputs, summaries)) {
                return;
            }
            step.run(
                    program.program().prologue(),
                    program.program().instructions().size());
        } finally {
            part.after().fail();
            summaries.forEach(Handoff::fail);
        }
    }

    /**
     * As {@link #push}, where later rows may still come in between the last one that is final and those that wait.
     *
     * @param nextKey if no later row is a peer of these, the least sort key that one can have
     */
    public void pushOpenEnded(Rows.Sorted rows, Part part, @Nullable Lane nextKey) {
        isOpenEnded = true;
        tile.expect(nextKey);
        push(rows, part);
    }

    /** Goes on from a state whose kept rows are a driver's first. */
    public Continuation resume(WindowState state, Rows.Sorted rows, int keptRows) {
        KeptRows kept = new KeptRows(
                program.inputs(), IntStream.range(0, state.sampled()).toArray());
        kept.add(load(rows, 0, keptRows, 0), marks(rows, 0, keptRows, 0), 0, keptRows);
        return Continuation.of(state, kept);
    }

    /**
     * Goes on with rows of many partitions, in the order of their arrival, which for each partition is its own. Every
     * call must have a {@link Recurrence}, or be one of the totals.
     */
    public void push(Rows rows, Arrivals arrivals) {
        List<Handoff<Summary>> summaries = newSummaries();
        try {
            Continuation before = Objects.requireNonNull(arrivals.before().take());
            arrivals.after().give(new Continuation(0, 0, before.kept, summaries));
            evaluator.run(
                    arrivals.to() - arrivals.from(),
                    new ArrivalStep(program, scratch, rows, arrivals, before, summaries));
        } finally {
            arrivals.after().fail();
            summaries.forEach(Handoff::fail);
        }
    }

    private List<Handoff<Summary>> newSummaries() {
        List<Handoff<Summary>> summaries = new ArrayList<>();
        program.calls().forEach(call -> summaries.add(new Handoff<>()));
        return summaries;
    }

    /** The inputs are a program's first instructions. */
    private Lane[] load(Rows rows, int from, int to, int at) {
        scratch.release(Scratch.EMPTY);
        Lane[] inputs = new Lane[program.inputs().size()];
        for (int input = 0; input < inputs.length; input++) {
            inputs[input] = evaluator.laneOf(input).reset(Limits.checkRows((long) at + to - from));
            rows.load(input, from, to, inputs[input], at);
        }
        return inputs;
    }

    private byte[] marks(Rows.Sorted rows, int from, int to, int at) {
        byte[] marks = scratch.bytes(at + (to - from) + 1L);
        if (needsPeers) {
            rows.readMarks(from, to, marks, at);
        }
        return marks;
    }

    /**
     * Finds the tile's final rows and those to keep, and hands on the state. Returns false if there is nothing to
     * compute. A summary pass gives no row but the partition's last, and so leaves one waiting.
     */
    private boolean cut(
            Rows.Sorted rows, Part part, Continuation before, Lane[] inputs, List<Handoff<Summary>> summaries) {
        int total = tile.rows();
        int to = total - 1;
        if (!program.summarizes()) {
            to = total;
            for (Call call : calls) {
                to = Math.min(
                        to,
                        call.requirementGiven(part.totals()).finalRows(tile, evaluator.operandsOf(call.instruction())));
            }
            int offset = part.to() - total;
            to = to <= tile.from() ? tile.from() : rows.savable(offset + to) - offset;
        }
        boolean advances = to > tile.from();
        to = Math.max(to, tile.from());
        int keepFrom = advances ? to : tile.first();
        for (Call call : advances ? calls : List.<Call>of()) {
            int needed = call.requirementGiven(part.totals())
                    .firstNeeded(
                            tile, evaluator.operandsOf(call.instruction()), isOpenEnded && to < total ? to - 1 : to);
            keepFrom = Math.max(tile.first(), Math.min(keepFrom, needed));
        }

        int[] sample = sample(keepFrom);
        int[] positions = new int[sample.length];
        for (int i = 0; i < sample.length; i++) {
            positions[i] = before.kept.position(sample[i], total, part.to());
        }
        KeptRows kept = new KeptRows(program.inputs(), positions);
        for (int row : sample) {
            kept.add(inputs, tile.marks(), row, 1);
        }
        kept.add(inputs, tile.marks(), keepFrom, total - keepFrom);
        part.after()
                .give(new Continuation(
                        before.done + to - tile.from(),
                        sample.length + to - keepFrom,
                        kept,
                        advances ? summaries : before.summaries));
        tile.compute(program.summarizes() ? to : tile.from(), to, keepFrom);
        return advances;
    }

    /** The rows before the given one that some call wants kept. */
    private int[] sample(int end) {
        boolean[] chosen = null;
        for (Call call : calls) {
            if (call.requirement().history() instanceof Requirement.Sample sample) {
                chosen = chosen == null ? new boolean[end] : chosen;
                tile.beginCall(null, null);
                sample.choose(tile, evaluator.operandsOf(call.instruction()), end, chosen);
            }
        }
        IntStream.Builder rows = IntStream.builder();
        for (int row = 0; chosen != null && row < end; row++) {
            if (chosen[row]) {
                rows.add(row);
            }
        }
        return rows.build().toArray();
    }

    /** The evaluation of a tile whose inputs are loaded. */
    private class Step implements Evaluator.Port {
        final Rows rows;

        /** What makes a consecutive row's number its position. */
        final int offset;

        Step(Rows rows, int offset) {
            this.rows = rows;
            this.offset = offset;
        }

        void run(int firstInstruction, int endInstruction) {
            int to = program.summarizes() ? 0 : tile.to();
            evaluator.run(firstInstruction, endInstruction, tile.rows(), tile.from(), to, this);
        }

        @Override
        public void load(int input, Lane into) {
            throw new IllegalStateException("an input after the prologue");
        }

        @Override
        public void call(int instruction, Lane[] operands, Lane out) {
            tile.beginCall(null, null);
            Call call = program.callAt(instruction);
            Optional<Totalizer> totalizer = call.kernel().totalizer();
            totalizer
                    .flatMap(any -> PartitionRanges.of(tile))
                    .ifPresentOrElse(
                            runs -> Totals.compute(
                                    call.expr(), totalizer.orElseThrow(), operands, runs, out, tile.scratch()),
                            () -> call.kernel().evaluate(tile, operands, out));
        }

        @Override
        public void save(int output, Lane result) {
            rows.save(output, offset + tile.from(), offset + tile.to(), result, tile.from());
        }

        @Override
        public RowFailure failure(int slot, int row, Lane.Fault fault) {
            return rows.failure(slot, offset + row, fault);
        }
    }

    /** The same for a part of a partition, whose calls carry summaries and find or read totals. */
    private final class PartStep extends Step {
        private final Part part;
        private final Continuation before;
        private final List<Handoff<Summary>> after;

        PartStep(Rows rows, Part part, Continuation before, List<Handoff<Summary>> after) {
            super(rows, part.to() - tile.rows());
            this.part = part;
            this.before = before;
            this.after = after;
        }

        @Override
        public void call(int instruction, Lane[] operands, Lane out) {
            Call call = program.callAt(instruction);
            Handoff<Summary> next = after.get(call.index());
            tile.beginCall(before.summaries.get(call.index()), part.then() == Part.Then.END ? null : next);
            if (call.requirement().isTotal() && !program.summarizes()) {
                part.totals().fill(call.expr(), PartitionRanges.one(tile.rows()), out);
            } else if (tile.from() < tile.to() || call.requirement().history().equals(Requirement.History.SUMMARY)) {
                call.kernel().evaluate(tile, operands, out);
            }
            next.give(null);
            // What a kernel leaves on the other rows must not reach the functions around it.
            Arrays.fill(out.valid(), 0, tile.from(), (byte) 0);
            Arrays.fill(out.valid(), tile.to(), tile.rows(), (byte) 0);
            if (program.summarizes() && part.then() == Part.Then.END) {
                Lane total = part.totals().reserve(call.expr(), 1);
                total.copy(0, 1, out, tile.from(), call.isWide());
                Optional.ofNullable(out.fault(tile.from())).ifPresent(fault -> total.fail(0, fault));
            }
        }

        @Override
        public void save(int output, Lane result) {
            if (!program.summarizes()) {
                super.save(output, result);
            }
        }
    }
}
