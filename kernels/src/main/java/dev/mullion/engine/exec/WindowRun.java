package dev.mullion.engine.exec;

import dev.mullion.engine.order.Grouping;
import dev.mullion.engine.order.SortIndex;
import dev.mullion.engine.plan.Driver;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.Unordered;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.window.Totals;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs a {@link Stage.Windowed} in memory, by the {@link Driver} that suits its rows. */
final class WindowRun implements Driver.Input {
    private final Stage.Windowed stage;
    private final SlotTable slotTable;
    private final SortIndexes sortIndexes;
    private final EncodedKeys keys;
    private final Context context;
    private Optional<Grouping> grouping = Optional.empty();
    private Optional<BufferPass.Work> bufferPass = Optional.empty();

    private WindowRun(
            Stage.Windowed stage, SortIndexes sortIndexes, EncodedKeys keys, SlotTable slotTable, Context context) {
        this.stage = stage;
        this.sortIndexes = sortIndexes;
        this.keys = keys;
        this.slotTable = slotTable;
        this.context = context;
    }

    static void run(Stage.Windowed given, SortIndexes sortIndexes, SlotTable slotTable, Context context) {
        Stage.Windowed stage =
                sortIndexes.has(given.window()) ? given : Unordered.of(given).orElse(given);
        Optional<SlotTable> filled = GuidedCalls.inOnePass(stage, slotTable, context, (guided, all) -> {
            ArrivalOrder.run(guided, all, slotTable, context);
            return slotTable;
        });
        if (filled.isPresent()) {
            return;
        }
        try (EncodedKeys keys = new EncodedKeys(stage.window(), slotTable, context)) {
            WindowRun input = new WindowRun(stage, sortIndexes, keys, slotTable, context);
            switch (Driver.choose(stage, input)) {
                case BUFFERS -> {
                    if (!input.bufferPass.orElseThrow().tryToRun()) {
                        input.runInTiles();
                    }
                }
                case ARRIVAL_ORDER -> ArrivalOrder.run(stage, input.grouping.orElseThrow(), slotTable, context);
                case SORTED_TILES -> input.runInTiles();
            }
        }
    }

    private void runInTiles() {
        SortIndex sortIndex = sortIndexes.of(stage.window(), keys);
        keys.close(); // Its memory can serve the results.
        SortedTiles.run(stage, sortIndex, slotTable, context);
    }

    /** Finds one result for each partition, of calls that have no more. The groups are the caller's to close. */
    static Groups summarize(Stage.Windowed given, SlotTable slotTable, Context context) {
        Stage.Windowed stage = Unordered.of(given).orElse(given);
        Optional<Groups> one = GuidedCalls.inOnePass(
                stage, slotTable, context, (guided, all) -> ArrivalOrder.summarize(guided, all, slotTable, context));
        if (one.isPresent()) {
            return one.get();
        }
        try (SortIndexes own = new SortIndexes(List.of(stage), Map.of());
                EncodedKeys keys = new EncodedKeys(stage.window(), slotTable, context)) {
            WindowRun input = new WindowRun(stage, own, keys, slotTable, context);
            if (Driver.choose(stage, input) == Driver.ARRIVAL_ORDER) {
                return ArrivalOrder.summarize(stage, input.grouping.orElseThrow(), slotTable, context);
            }
            SortIndex sortIndex = own.of(stage.window(), keys);
            keys.close();
            return SortedGroups.run(stage, sortIndex, slotTable, context);
        }
    }

    @Override
    public boolean isCheapToSort() {
        return rows() <= context.sizes().tile() || sortIndexes.has(stage.window());
    }

    @Override
    public int rows() {
        return slotTable.rows();
    }

    @Override
    public boolean hasBufferKernels() {
        bufferPass = BufferPass.of(stage.assignments(), slotTable, new Totals(), context);
        return bufferPass.isPresent();
    }

    @Override
    public boolean hasNoTies() {
        return keys.areSortedWithoutTies();
    }

    @Override
    public boolean arrivesInOrder() {
        return keys.areSorted();
    }

    @Override
    public boolean arrivesByPartition() {
        return keys.areSortedByPartition();
    }

    @Override
    public boolean hasAtMost(int partitions) {
        grouping = Grouping.exactByValues(keys.partition(), partitions, rows(), context);
        return grouping.isPresent();
    }
}
