package dev.mullion.engine.exec;

import dev.mullion.engine.order.KeyEncoder;
import dev.mullion.engine.order.NormalizedKey;
import dev.mullion.engine.order.OrderCheck;
import dev.mullion.engine.order.SortIndex;
import dev.mullion.engine.order.SortIndexBuilder;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.runtime.Context;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A window's keys as {@link NormalizedKey}s, each list made when it is first asked for and valid until this is closed.
 */
final class EncodedKeys implements AutoCloseable {
    private final WindowOrder window;
    private final SlotTable slotTable;
    private final Context context;
    private final KeyEncoder encoder;
    private @Nullable List<NormalizedKey> partition;
    private @Nullable List<NormalizedKey> sort;

    EncodedKeys(WindowOrder window, SlotTable slotTable, Context context) {
        this.window = window;
        this.slotTable = slotTable;
        this.context = context;
        encoder = new KeyEncoder(context);
    }

    List<NormalizedKey> partition() {
        if (partition == null) {
            partition = window.partition().stream()
                    .flatMap(slot -> encoder.partitionWords(slotTable.get(slot)).stream())
                    .toList();
        }
        return partition;
    }

    List<NormalizedKey> sort() {
        if (sort == null) {
            sort = window.order().stream()
                    .flatMap(key ->
                            encoder.sortWords(slotTable.get(key.slot()), key.descending(), key.nullsFirst()).stream())
                    .toList();
        }
        return sort;
    }

    /** Whether the rows are in the order of the sort keys. */
    boolean areSorted() {
        return sort().isEmpty() || OrderCheck.isOrdered(List.of(), sort(), slotTable.rows(), null, context);
    }

    boolean areSortedByPartition() {
        return OrderCheck.isOrdered(List.of(), partition(), slotTable.rows(), null, context);
    }

    /** Whether the first sort word alone rises from each row to the next. */
    boolean areSortedWithoutTies() {
        return !sort().isEmpty() && OrderCheck.rises(sort().get(0), slotTable.rows(), context);
    }

    /** See {@link SortIndexBuilder}. */
    SortIndex order(boolean marksPeers, @Nullable SortIndex sibling) {
        return new SortIndexBuilder(partition(), sort(), marksPeers, slotTable.rows(), context).build(sibling);
    }

    @Override
    public void close() {
        encoder.close();
    }
}
