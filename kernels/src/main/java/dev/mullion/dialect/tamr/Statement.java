package dev.mullion.dialect.tamr;

import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.SortSpec;
import dev.mullion.model.tree.Step;
import dev.mullion.model.tree.WindowSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One {@code WINDOW} statement as it was written. Its items see the statement's input, and not each other. */
record Statement(
        List<Item.Named> items, WindowSpec keys, @Nullable FrameSpec frame) implements Step.Deferred {
    @Override
    public List<Step> resolve(Step.Scope input) {
        Translator forKeys = new Translator(input, null);
        WindowSpec window = new WindowSpec(
                keys.partitionKeys().stream()
                        .map(key -> partitionKey(forKeys.translate(key)))
                        .toList(),
                keys.sortKeys().stream()
                        .map(sort ->
                                new SortSpec(sortKey(sort.key(), forKeys), sort.descending(), sort.nullsAreFirst()))
                        .toList());
        // A statement without calls must have sound keys too.
        input.typeOf(CallSpec.of("count").over(window));
        Translator forItems = new Translator(input, new Calls(window, frame));
        return List.of(Step.Select.adding(items.stream()
                .map(item -> new Item.Named(forItems.translate(item.value()).node(), item.name(), true))
                .toList()));
    }

    private static Node partitionKey(Typed key) {
        return key.family() == Family.LIST ? Nodes.apply("list_key", key.node()) : key.node();
    }

    private Node sortKey(Node written, Translator translator) {
        Typed key = translator.translate(written);
        if (frame != null
                && frame.unit() == FrameSpec.Unit.RANGE
                && !key.family().isNumber()) {
            String place = written instanceof Node.Located located ? located.place() : null;
            throw new RequestException("RANGE needs a numeric ORDER BY key, not " + key.family(), place, null);
        }
        return key.node();
    }
}
