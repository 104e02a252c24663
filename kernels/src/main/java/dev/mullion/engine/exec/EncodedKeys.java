package dev.mullion.engine.exec;

import dev.mullion.engine.order.KeyEncoder;
import dev.mullion.engine.order.KeyWord;
import dev.mullion.engine.order.OrderCheck;
import dev.mullion.engine.order.Ordering;
import dev.mullion.engine.order.OrderingBuilder;
import dev.mullion.engine.plan.Arrangement;
import dev.mullion.engine.runtime.Context;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A window's keys as {@link KeyWord}s, each list made when it is first asked for and valid until this is closed. */
final class EncodedKeys implements AutoCloseable {
    private final Arrangement window;
    private final Sheet sheet;
    private final Context context;
    private final KeyEncoder encoder;
    private @Nullable List<KeyWord> partition;
    private @Nullable List<KeyWord> sort;

    EncodedKeys(Arrangement window, Sheet sheet, Context context) {
        this.window = window;
        this.sheet = sheet;
        this.context = context;
        encoder = new KeyEncoder(context);
    }

    List<KeyWord> partition() {
        if (partition == null) {
            partition = window.partition().stream()
                    .flatMap(slot -> encoder.partitionWords(sheet.get(slot)).stream())
                    .toList();
        }
        return partition;
    }

    private List<KeyWord> sort() {
        if (sort == null) {
            sort = window.order().stream()
                    .flatMap(key ->
                            encoder.sortWords(sheet.get(key.slot()), key.descending(), key.nullsFirst()).stream())
                    .toList();
        }
        return sort;
    }

    /** Whether the rows are in the order of the sort keys. */
    boolean areSorted() {
        return sort().isEmpty() || OrderCheck.isOrdered(List.of(), sort(), sheet.rows(), null, context);
    }

    /** See {@link OrderingBuilder}. */
    Ordering order(boolean marksPeers, @Nullable Ordering sibling) {
        return new OrderingBuilder(partition(), sort(), marksPeers, sheet.rows(), context).build(sibling);
    }

    @Override
    public void close() {
        encoder.close();
    }
}
