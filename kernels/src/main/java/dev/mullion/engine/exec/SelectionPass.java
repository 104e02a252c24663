package dev.mullion.engine.exec;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.lane.LaneStore;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.take.Take;
import dev.mullion.engine.column.take.TrueRows;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.order.SortIndex;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Stage.Selection}: every column that goes on gets the rows that stay, in their new order. */
final class SelectionPass {
    private final SlotTable slotTable;
    private final IntPredicate isNeeded;
    private final Context context;

    /** @param isNeeded the slots whose columns go on */
    SelectionPass(SlotTable slotTable, IntPredicate isNeeded, Context context) {
        this.slotTable = slotTable;
        this.isNeeded = isNeeded;
        this.context = context;
    }

    void run(Stage.Filter stage) {
        try (TrueRows kept = TrueRows.of(slotTable.get(stage.condition()), context)) {
            boolean keepsAll = kept.batches().rows() == slotTable.rows();
            slotTable.select(keepsAll ? Column::retain : take(kept.rows(), kept.batches()), kept.batches(), isNeeded);
        }
    }

    void run(Stage.Sort stage) {
        try (SortIndex sortIndex = SortIndexes.build(stage.order(), false, slotTable, context);
                Sorter sorter = new Sorter(sortIndex)) {
            slotTable.select(sortIndex.isInputOrder() ? Column::retain : sorter::sort, slotTable.batches(), isNeeded);
        }
    }

    void run(Stage.Limit stage) {
        try (Block rows = context.memory().longs(Math.min(stage.count(), slotTable.rows()))) {
            Batches batches = limit(stage, slotTable.batches(), rows);
            slotTable.select(take(rows, batches), batches, isNeeded);
        }
    }

    private UnaryOperator<Column> take(Block rows, Batches batches) {
        return column -> Take.of(column, rows, batches, context);
    }

    /** Moves what lanes hold bit for bit as a window moves its inputs, and takes the rest by row numbers. */
    private final class Sorter implements AutoCloseable {
        private final SortIndex sortIndex;
        private @Nullable LaneStore rows;

        Sorter(SortIndex sortIndex) {
            this.sortIndex = sortIndex;
        }

        Column sort(Column column) {
            ValueType stored = ValueType.of(Layout.storage(column.field()));
            Layout layout = Layout.of(stored.arrow());
            if (!layout.survivesLanes()) {
                return Take.of(column, rows(), column.batches(), context);
            }
            try (ColumnWriter writer = new ColumnWriter(stored, column.batches(), context)) {
                sortIndex.arrange(
                        column::readStored, layout == Layout.DECIMAL128, column.mayHaveNulls(), writer::write, context);
                try (Column moved = writer.finish()) {
                    return new Column(column.field(), moved.chunks(), column.batches(), column.dictionary());
                }
            }
        }

        private Block rows() {
            if (rows == null) {
                rows = LaneStore.allocate(context.memory(), sortIndex.rows(), false, false);
                sortIndex.arrangeRowNumbers(rows::write, context);
            }
            return rows.values();
        }

        @Override
        public void close() {
            if (rows != null) {
                rows.close();
            }
        }
    }

    private static Batches limit(Stage.Limit limit, Batches batches, Block rows) {
        int from = (int) Math.min(limit.offset(), batches.rows());
        int to = from + (int) Math.min(limit.count(), batches.rows() - from);
        for (int row = from; row < to; row++) {
            rows.setLong(row - from, row);
        }
        int[] sizes = IntStream.range(0, batches.count())
                .map(batch ->
                        Math.min(to, batches.start(batch) + batches.size(batch)) - Math.max(from, batches.start(batch)))
                .filter(size -> size > 0)
                .toArray();
        return sizes.length == 0 ? Batches.of(0) : Batches.of(sizes);
    }
}
