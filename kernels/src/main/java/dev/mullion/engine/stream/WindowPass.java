package dev.mullion.engine.stream;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.take.Gather;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.exec.ResumedParts;
import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.frame.Lookahead;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.function.PartitionRuns;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.Workers;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.window.Rows;
import dev.mullion.engine.window.WindowState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The work of a {@link StreamWindow} in one call: it refuses late rows, computes the final ones, and notes what to keep. */
final class WindowPass {
    private final StreamWindow window;
    private final Arrangement rows;
    private final @Nullable Watermark watermark;
    private final boolean ends;
    private final StreamWindow.Tools tools;
    private final Transaction transaction;
    private final Waiting waiting;

    /** For each partition, the position after its last final row. */
    private final int[] finalTo;

    private final ResumedParts.@Nullable Paused[] paused;
    private Summary[] summaries = {};
    private long summaryGrowth;

    WindowPass(
            StreamWindow window,
            Arrangement rows,
            @Nullable Watermark watermark,
            boolean ends,
            StreamWindow.Tools tools,
            Transaction transaction) {
        this.window = window;
        this.rows = rows;
        this.watermark = watermark;
        this.ends = ends;
        this.tools = tools;
        this.transaction = transaction;
        waiting = window.waiting;
        finalTo = new int[rows.partitions];
        paused = new ResumedParts.Paused[rows.partitions];
    }

    StreamWindow.Results compute() {
        if (rows.partitions == 0) {
            return new StreamWindow.Results(
                    0, new long[0], new int[0], window.resultCodec().decode(List.of(), transaction));
        }
        refuseLateRows();
        for (int p = 0; p < rows.partitions; p++) {
            int end = rows.starts[p + 1];
            finalTo[p] = ends ? end : incrementsAllow(p, end - waiting.rows());
        }
        try {
            SlotTable general = window.general.assignments().isEmpty() ? null : runOperator();
            try (general) {
                return runIncrements(general);
            }
        } catch (RowFailure failure) {
            throw transaction.explain(failure, rows.ids);
        }
    }

    private void refuseLateRows() {
        List<Integer> late = new ArrayList<>();
        for (int p = 0; p < rows.partitions; p++) {
            int lastWaiting =
                    rows.hasReturned(p) && waiting.lookahead() == Lookahead.LATER_ROWS ? lastStoredWaiting(p) : -1;
            for (int position = rows.waitingFrom[p]; rows.hasReturned(p) && position < rows.starts[p + 1]; position++) {
                int row = rows.order[position];
                boolean isLate = lastWaiting >= 0
                        ? rows.compare(row, lastWaiting) < 0
                        : rows.compareWithLastReturned(row, p) < (waiting.forPeers() ? 1 : 0);
                if (!isLate) {
                    break;
                } else if (row >= rows.stored.size()) {
                    late.add(row);
                }
            }
        }
        if (!late.isEmpty()) {
            Collections.sort(late);
            int key = window.reads.get(window.sortColumns[0]);
            Lane times = rows.sortLanes[0];
            String value = times.valid()[late.get(0)] == 0
                    ? "null"
                    : Kernels.describe(window.codec.type(window.sortColumns[0]), times, late.get(0));
            throw new LateRows(
                    late.stream().mapToLong(row -> rows.ids[row]).toArray(),
                    LateRows.failure(
                            window.fields.get(key).getName(),
                            value,
                            "would change results that its partition has returned"));
        }
    }

    /** Results that look ahead were made from the rows that were waiting, so no row may come between those. */
    private int lastStoredWaiting(int partition) {
        int position = rows.starts[partition + 1] - 1;
        while (position >= rows.waitingFrom[partition] && rows.order[position] >= rows.stored.size()) {
            position--;
        }
        return position < rows.waitingFrom[partition] ? -1 : rows.order[position];
    }

    /** Whether the watermark says that no peer of a partition's last row will come. */
    private boolean isClosed(int partition) {
        return watermark != null && watermark.covers(rows.timeAt(rows.starts[partition + 1] - 1), window.sortKeys[0]);
    }

    /** The last position up to this one at which the increments can stop. */
    private int incrementsAllow(int partition, int wanted) {
        int first = rows.waitingFrom[partition];
        int to = Math.max(first, wanted);
        while (to > first && goesWithPeers(to - 1)) {
            boolean endsPeers = to == rows.starts[partition + 1] ? isClosed(partition) : rows.startsPeers[to] != 0;
            if (endsPeers) {
                break;
            }
            to--;
        }
        return to;
    }

    private boolean goesWithPeers(int position) {
        return waiting.takesPeersTogether()
                || (waiting.takesNullsTogether() && rows.sortLanes[0].valid()[rows.order[position]] == 0);
    }

    /** Gives the results of the calls without an increment, and lowers {@link #finalTo} to what they allow. */
    private SlotTable runOperator() {
        int unfinished = IntStream.range(0, rows.partitions)
                .map(p -> rows.starts[p + 1] - rows.waitingFrom[p])
                .sum();
        SlotTable output = new SlotTable(window.fields, Batches.of(unfinished));
        SlotTable input = new SlotTable(window.fields, Batches.of(rows.order.length));
        for (int slot : new Stage.Project(window.general.assignments()).reads()) {
            input.lend(slot, rows.cells.column(window.reads.indexOf(slot)));
        }
        Lane nextKey = watermark == null || window.scale == null ? null : window.scale.firstAfter(watermark);
        try (ResumedParts parts = new ResumedParts(
                window.general,
                window.generalProgram,
                tools.operator(),
                input,
                rows.order,
                rows.startsPeers,
                output,
                transaction.context())) {
            for (int p = 0; p < rows.partitions; p++) {
                Workers.checkInterrupt();
                resume(p, parts, nextKey);
            }
            parts.fillOutput();
            return output;
        } catch (RuntimeException | Error failure) {
            output.close();
            throw failure;
        }
    }

    private void resume(int partition, ResumedParts parts, @Nullable Lane nextKey) {
        WindowState before = Objects.requireNonNullElse(
                window.states.kept(rows.partitionIds[partition]).state(), WindowState.initial(window.generalProgram));
        int first = rows.starts[partition];
        int limit = finalTo[partition];
        if (ends) {
            parts.finish(before, first, limit);
        } else {
            ResumedParts.Paused after = parts.push(
                    before,
                    first,
                    rows.starts[partition + 1],
                    position -> incrementsAllow(partition, Math.min(limit, first + position)) - first,
                    isClosed(partition) ? nextKey : null);
            paused[partition] = after;
            finalTo[partition] =
                    rows.waitingFrom[partition] + (int) (after.state().done() - before.done());
        }
    }

    private StreamWindow.Results runIncrements(@Nullable SlotTable general) {
        int[] starts = new int[rows.partitions + 1];
        int[] waitingStarts = new int[rows.partitions + 1];
        for (int p = 0; p < rows.partitions; p++) {
            starts[p + 1] = starts[p] + finalTo[p] - rows.waitingFrom[p];
        }
        int count = starts[rows.partitions];
        waitingStarts[0] = count;
        int[] order = new int[rows.order.length];
        int[] partitionOfRow = new int[count];
        byte[] startsPeers = new byte[count];
        for (int p = 0; p < rows.partitions; p++) {
            int waitingRows = rows.starts[p + 1] - finalTo[p];
            waitingStarts[p + 1] = waitingStarts[p] + waitingRows;
            System.arraycopy(rows.order, finalTo[p], order, waitingStarts[p], waitingRows);
            for (int row = starts[p], position = rows.waitingFrom[p]; row < starts[p + 1]; row++, position++) {
                order[row] = rows.order[position];
                startsPeers[row] = rows.startsPeers[position];
                partitionOfRow[row] = p;
            }
        }
        Cells results = new Cells(window.resultCodec(), count, transaction);
        summaries = window.states.summariesOf(rows.partitionIds, rows.partitions);
        summaryGrowth = -PartitionStates.objectBytes(summaries);
        window.incrementProgram.advance(
                new InOrder(order, results),
                new PartitionRuns(rows.partitions, starts, waitingStarts, partitionOfRow, startsPeers),
                summaries,
                tools.evaluator(),
                tools.scratch());
        summaryGrowth += PartitionStates.objectBytes(summaries);
        if (general != null) {
            addResults(general, count, results);
        }
        long[] ids = new long[count];
        for (int i = 0; i < count; i++) {
            ids[i] = rows.ids[order[i]];
            order[i] -= rows.stored.size();
        }
        return new StreamWindow.Results(count, ids, order, results);
    }

    private void addResults(SlotTable general, int count, Cells results) {
        int column = window.incremental.assignments().size();
        for (int slot : window.general.writes()) {
            Column all = general.get(slot);
            results.set(
                    column++,
                    transaction.own(Gather.range(List.of(all), 0, Batches.of(count), transaction.context())
                            .get(0)));
        }
    }

    private final class InOrder implements Rows {
        private final int[] order;
        private final Cells results;

        InOrder(int[] order, Cells results) {
            this.order = order;
            this.results = results;
        }

        @Override
        public void load(int input, int from, int to, Lane into, int at) {
            BoundExpr expr = window.incrementProgram.inputs().get(input);
            Lane lane = rows.cells.lane(window.reads.indexOf(((Operation.Input) expr.operation()).slot()));
            into.gather(at, lane, order, from, to - from, expr.kind() == Kind.DECIMAL);
        }

        @Override
        public void save(int output, int from, int to, Lane result, int at) {
            Lane copy = Lane.withRoomFor(to - from);
            copy.copy(0, to - from, result, at, window.resultCodec().kind(output) == Kind.DECIMAL);
            results.set(output, copy);
        }

        @Override
        public RowFailure failure(int slot, int position, Lane.Fault fault) {
            return new RowFailure(
                    window.fields.get(slot).getName(), order[position], false, fault.reason(), fault.code());
        }
    }

    /** @param firstRows for each partition with arriving rows, one of them in the lanes of its keys */
    void noteChanges(Lane[] partitionLanes, int[] firstRows) {
        PartitionStates states = window.states;
        PartitionStates.Kept[] kept = new PartitionStates.Kept[rows.partitions];
        long growth = summaryGrowth;
        for (int p = 0; p < rows.partitions; p++) {
            int id = rows.partitionIds[p];
            kept[p] = toKeep(p);
            growth += kept[p].bytes() - states.kept(id).bytes();
            growth += id == KeyTable.ABSENT ? states.bytesOfNew(partitionLanes, firstRows[p]) : 0;
            if (finalTo[p] > rows.waitingFrom[p]) {
                growth += states.lastReturned.bytesOf(rows.sortLanes, rows.order[finalTo[p] - 1])
                        - (id == KeyTable.ABSENT ? states.lastReturned.leastBytes() : states.lastReturned.bytesOf(id));
            }
        }
        transaction.onCommit(growth, () -> {
            for (int p = 0; p < rows.partitions; p++) {
                int id = rows.partitionIds[p];
                id = id == KeyTable.ABSENT ? states.keys.add(partitionLanes, firstRows[p]) : id;
                states.setKept(id, kept[p]);
                if (finalTo[p] > rows.waitingFrom[p]) {
                    states.setSummaries(id, summaries, p);
                    states.lastReturned.set(id, rows.sortLanes, rows.order[finalTo[p] - 1]);
                }
            }
        });
    }

    private PartitionStates.Kept toKeep(int partition) {
        ResumedParts.Paused operator = paused[partition];
        int end = rows.starts[partition + 1];
        byte[][] kept = new byte[operator == null ? end - finalTo[partition] : operator.kept().length][];
        for (int i = 0; i < kept.length; i++) {
            int row =
                    rows.order[operator == null ? finalTo[partition] + i : rows.starts[partition] + operator.kept()[i]];
            kept[i] = row < rows.stored.size()
                    ? rows.stored.get(row)
                    : window.codec.encode(rows.ids[row], rows.cells, row);
        }
        return new PartitionStates.Kept(kept, operator == null ? null : operator.state(), dueOf(partition));
    }

    private @Nullable SortValue dueOf(int partition) {
        int end = rows.starts[partition + 1];
        if (window.scale == null || finalTo[partition] == end) {
            return null;
        } else if (waiting.forDistance()) {
            return rows.timeAt(finalTo[partition]);
        }
        boolean waitsForKeys = waiting.forPeers() || rows.sortLanes[0].valid()[rows.order[end - 1]] == 0;
        return waitsForKeys && !isClosed(partition) ? rows.timeAt(end - 1) : null;
    }
}
