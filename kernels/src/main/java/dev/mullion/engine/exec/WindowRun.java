package dev.mullion.engine.exec;

import dev.mullion.engine.order.Grouping;
import dev.mullion.engine.order.Ordering;
import dev.mullion.engine.plan.Arrangement;
import dev.mullion.engine.plan.Driver;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import java.util.Optional;

/** Runs a {@link Stage.Windowed} in memory, by the {@link Driver} that suits its rows. */
final class WindowRun implements Driver.Input {
    private final Arrangement window;
    private final Orderings orderings;
    private final EncodedKeys keys;
    private final int rows;
    private final Context context;
    private Optional<Grouping> grouping = Optional.empty();

    private WindowRun(Arrangement window, Orderings orderings, EncodedKeys keys, int rows, Context context) {
        this.window = window;
        this.orderings = orderings;
        this.keys = keys;
        this.rows = rows;
        this.context = context;
    }

    static void run(Stage.Windowed stage, Orderings orderings, Sheet sheet, Context context) {
        Ordering ordering;
        try (EncodedKeys keys = new EncodedKeys(stage.window(), sheet, context)) {
            WindowRun input = new WindowRun(stage.window(), orderings, keys, sheet.rows(), context);
            if (Driver.choose(stage, input) == Driver.ARRIVAL_ORDER) {
                ArrivalOrder.run(stage, input.grouping.orElseThrow(), sheet, context);
                return;
            }
            ordering = orderings.of(stage.window(), keys);
        }
        SortedTiles.run(stage, ordering, sheet, context);
    }

    @Override
    public boolean isCheapToSort() {
        return rows <= context.sizes().tile() || orderings.has(window);
    }

    @Override
    public boolean arrivesInOrder() {
        return keys.areSorted();
    }

    @Override
    public boolean hasAtMost(int partitions) {
        grouping = Grouping.exact(keys.partition(), Math.min(partitions, rows), rows, context);
        return grouping.isPresent();
    }
}
