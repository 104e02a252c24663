package dev.mullion.engine.stream;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.frame.Lookahead;
import dev.mullion.engine.plan.StreamPlan;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.model.RequestException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** The steps of a stream with their states, and its clock. */
final class Pipeline {
    private final StreamPlan plan;
    private final List<Step> steps = new ArrayList<>();
    private final List<WindowStep> windowSteps = new ArrayList<>();
    private final List<Entries> parts = new ArrayList<>();
    private final StateLayout layout;
    private final List<String> partLayouts = new ArrayList<>();
    private final List<HeldRows> held = new ArrayList<>();
    private final List<Gate> gates = new ArrayList<>();
    private final @Nullable TimeScale scale;

    /** How far behind the latest time the watermark follows by itself, if it does. */
    private final @Nullable BigDecimal lateness;

    private @Nullable Watermark watermark;
    private @Nullable SortValue latest;

    private interface Step {
        NumberedRows run(NumberedRows rows, Call call);
    }

    /** One call on its way through the steps. */
    private static final class Call {
        final Transaction transaction;
        final Transaction.Ending ending;

        /** What holds for the rows that are still to reach the next step. */
        @Nullable
        Watermark watermark;

        Call(Transaction transaction, Transaction.Ending ending, @Nullable Watermark watermark) {
            this.transaction = transaction;
            this.ending = ending;
            this.watermark = watermark;
        }
    }

    /** @param allowedLateness a {@code Duration} or a {@code BigDecimal} */
    Pipeline(StreamPlan plan, @Nullable Object allowedLateness, BufferAllocator allocator) {
        this.plan = plan;
        WindowOrder.Key time = plan.time();
        layout = new StateLayout(plan.plan().slots());
        partLayouts.add(layout.ofClock(time));
        scale = time == null ? null : scaleOf(time);
        if (allowedLateness != null && (scale == null || !plan.isAllByTime())) {
            throw new RequestException("a lateness needs windows that all have the same first ORDER BY key");
        }
        boolean isGated = plan.steps().stream().anyMatch(StreamPlan.Step::isGated);
        lateness = allowedLateness != null && scale != null
                ? scale.distanceOf(allowedLateness)
                : isGated ? BigDecimal.ZERO : null;
        List<StreamPlan.Step> windowed =
                plan.steps().stream().filter(step -> !step.windows().isEmpty()).toList();
        for (StreamPlan.Step step : plan.steps()) {
            if (step.windows().isEmpty()) {
                RowwiseStep rowwise = new RowwiseStep(plan.plan(), step);
                steps.add((rows, call) -> rowwise.run(rows, call.transaction));
            } else {
                addWindows(step, windowSteps.size() + 1 < windowed.size(), isGated, allocator);
            }
        }
    }

    private TimeScale scaleOf(WindowOrder.Key time) {
        Field field = plan.plan().slots().get(time.slot());
        ValueType type = ValueType.of(field, null);
        return new TimeScale(field.getName(), type, new KeyOrder(type.kind(), time.descending(), time.nullsFirst()));
    }

    private void addWindows(StreamPlan.Step step, boolean hasLater, boolean anyIsGated, BufferAllocator allocator) {
        TimeScale times = scale;
        if (times != null && (windowSteps.isEmpty() || step.isGated())) {
            int timeColumn =
                    step.arriving().indexOf(Objects.requireNonNull(plan.time()).slot());
            Gate gate = new Gate(
                    new RowCodec(step.arriving().stream()
                            .map(plan.plan().slots()::get)
                            .toList()),
                    times,
                    timeColumn,
                    new EarlyCheck(plan, step, Set.of()));
            boolean waitsForWatermark = step.isGated() || (lateness != null && lateness.signum() > 0);
            if (windowSteps.isEmpty()) {
                steps.add((rows, call) -> admit(rows, rows.cells().lane(timeColumn), times, call));
            }
            if (plan.isAllByTime()) {
                steps.add((rows, call) -> gate.pass(rows, dueTest(waitsForWatermark, times, call), call.transaction));
                hold(gate.held(), layout.ofGate(step));
                gates.add(gate);
            }
        }
        WindowStep windows = new WindowStep(plan, step, times, hasLater, allocator);
        windowSteps.add(windows);
        hold(windows.held(), layout.ofWaitingRows(step, windows.windows()));
        Set<BoundExpr> checkedCalls = new HashSet<>();
        for (StreamWindow window : windows.windows()) {
            parts.add(window.states);
            partLayouts.add(layout.ofPartitions(window));
            checkedCalls.addAll(window.incremental.callExprs());
        }
        boolean waits = step.windows().stream().anyMatch(stage -> StreamPlan.lookaheadOf(stage) != Lookahead.NOTHING);
        EarlyCheck check = new EarlyCheck(plan, step, checkedCalls);
        steps.add((rows, call) -> {
            // A peek must see every row that a gate's order puts before its own, whichever partition it waits in here.
            Transaction.Ending ending = call.ending == Transaction.Ending.TOUCHED && anyIsGated && hasLater
                    ? Transaction.Ending.ALL
                    : call.ending;
            WindowStep.Outcome outcome = windows.run(rows, call.watermark, ending, call.transaction);
            if (waits && ending == Transaction.Ending.NONE) {
                check.run(rows.cells());
            }
            SortValue first = outcome.firstHeld();
            if (first != null
                    && times != null
                    && call.watermark != null
                    && call.watermark.covers(first, times.order())) {
                call.watermark = new Watermark(first, false);
            }
            return outcome.rows();
        });
    }

    private void hold(HeldRows rows, String partLayout) {
        partLayouts.add(partLayout);
        held.add(rows);
        parts.add(rows.entries());
    }

    private static Gate.TimeTest dueTest(boolean waitsForWatermark, TimeScale scale, Call call) {
        Watermark reached = call.watermark;
        if (call.ending != Transaction.Ending.NONE) {
            return (times, row) -> true;
        } else if (!waitsForWatermark) {
            return (times, row) -> !scale.isNever(times, row);
        }
        return reached == null ? (times, row) -> false : coveredBy(reached, scale);
    }

    private static Gate.TimeTest coveredBy(Watermark watermark, TimeScale scale) {
        Lane bound = watermark.time().toLane(scale.order().kind());
        return (times, row) -> scale.order().compare(times, row, bound, 0) < (watermark.isInclusive() ? 1 : 0);
    }

    /** Refuses the rows that the watermark has passed, and moves the clock on. */
    private NumberedRows admit(NumberedRows rows, Lane times, TimeScale scale, Call call) {
        KeyOrder order = scale.order();
        if (watermark != null) {
            Gate.TimeTest isLate = coveredBy(watermark, scale);
            int[] late = IntStream.range(0, rows.count())
                    .filter(row -> isLate.test(times, row))
                    .toArray();
            if (late.length > 0) {
                throw new LateRows(
                        IntStream.of(late).mapToLong(row -> rows.ids()[row]).toArray(),
                        LateRows.failure(
                                scale.name(),
                                scale.describe(SortValue.of(order.kind(), times, late[0])),
                                "does not come after the watermark, " + scale.describe(watermark.time())));
            }
        }
        int last = -1;
        for (int row = 0; row < rows.count(); row++) {
            boolean counts = times.valid()[row] != 0 && !scale.isNever(times, row);
            last = counts && (last < 0 || order.compare(times, row, times, last) > 0) ? row : last;
        }
        SortValue seen = last < 0 ? null : SortValue.of(order.kind(), times, last);
        SortValue greatest = seen == null || (latest != null && order.compare(latest, seen) > 0) ? latest : seen;
        if (lateness != null && greatest != null) {
            call.watermark =
                    Watermark.later(call.watermark, scale.back(new Watermark(greatest, false), lateness), order);
        }
        Watermark reached = call.watermark;
        call.transaction.onCommit(0, () -> {
            latest = greatest;
            watermark = reached;
        });
        return rows;
    }

    /** @param promised a watermark that the call brings */
    NumberedRows run(
            NumberedRows input, @Nullable Watermark promised, Transaction.Ending ending, Transaction transaction) {
        Call call = new Call(
                transaction, ending, scale == null ? null : Watermark.later(watermark, promised, scale.order()));
        NumberedRows rows = input;
        for (Step step : steps) {
            try {
                rows = step.run(rows, call);
            } catch (RowFailure failure) {
                throw transaction.explain(failure, rows.ids());
            }
        }
        return rows;
    }

    Watermark watermarkAt(Object value) {
        if (scale == null) {
            throw new RequestException("a watermark is a value of the windows' ORDER BY key, and they have none");
        }
        return scale.watermarkAt(value);
    }

    /** The promise that no row will come at or before the latest time so far, less the lateness that is allowed. */
    @Nullable
    Watermark watermarkAtLatest() {
        return latest == null || (lateness != null && lateness.signum() > 0) ? null : new Watermark(latest, true);
    }

    /** Forgets all rows, and the clock. */
    void clear() {
        watermark = null;
        latest = null;
        held.forEach(HeldRows::clear);
        windows().forEach(StreamWindow::clear);
    }

    /** Times, of an ascending key that is a long, such that no watermark before the least of them changes the state. */
    LongStream dueTimes() {
        LongStream gated = gates.stream()
                .flatMap(gate -> gate.held().inOrderOfTime().stream().limit(1))
                .mapToLong(row ->
                        Objects.requireNonNull(scale).after(Objects.requireNonNull(row.time()), BigDecimal.ZERO));
        return LongStream.concat(gated, windows().flatMapToLong(StreamWindow::dueTimes));
    }

    long dropIdle(boolean now) {
        long freed = 0;
        for (WindowStep step : windowSteps) {
            for (StreamWindow window : step.windows()) {
                freed += window.dropIdle(now);
            }
        }
        return freed;
    }

    /** The parts of the state, in the order of their numbers in a checkpoint. The clock is the first. */
    List<Entries> parts() {
        Entries clock = new Entries() {
            @Override
            public void write(Sink sink) throws IOException {
                DataOutput out = sink.next();
                Watermark.write(watermark, out);
                SortValue.write(latest, out);
                out.writeBoolean(lateness != null);
            }

            @Override
            public long read(DataInput in) throws IOException {
                watermark = Watermark.read(in);
                latest = SortValue.read(in);
                boolean hadLateness = in.readBoolean();
                // Rows up to the latest may have been returned, and a longer lateness cannot take that back.
                if (!hadLateness && lateness != null && latest != null && scale != null) {
                    watermark = Watermark.later(watermark, new Watermark(latest, false), scale.order());
                }
                return 0;
            }
        };
        return Stream.concat(Stream.of(clock), parts.stream()).toList();
    }

    private Stream<StreamWindow> windows() {
        return windowSteps.stream().flatMap(step -> step.windows().stream());
    }

    /** A line for each of the {@link #parts}. */
    String layout() {
        return String.join("\n", partLayouts);
    }

    long partitions() {
        return windows().mapToLong(window -> window.states.keys.size()).sum();
    }

    long waitingRows() {
        return held.stream().mapToLong(HeldRows::count).sum();
    }

    Optional<String> describeWatermark() {
        return watermark == null || scale == null
                ? Optional.empty()
                : Optional.of(scale.name()
                        + (watermark.isInclusive() ? " up to " : " before ")
                        + scale.describe(watermark.time()));
    }
}
