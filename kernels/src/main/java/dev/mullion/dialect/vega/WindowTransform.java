package dev.mullion.dialect.vega;

import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Step;
import dev.mullion.model.tree.WindowSpec;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A window or joinaggregate transform. Its operations read the transform's input, even where one of them overwrites it. */
record WindowTransform(List<FieldPath> groupBy, List<SortField> sort, FrameSpec frame, List<Op> ops)
        implements Transform {
    @Override
    public int outputs() {
        return ops.size();
    }

    @Override
    public List<Step> resolve(Step.Scope input) {
        WindowSpec window = new WindowSpec(
                partitionKeys(
                        groupBy.stream().map(field -> field.resolve(input)).toList()),
                sort.stream().map(key -> key.resolve(input)).toList());
        Measures measures = new Measures(window, frame, input);
        Map<String, Item.Named> outputs = new LinkedHashMap<>();
        Set<String> ofWindowOperations = new HashSet<>();
        for (Op op : ops) {
            Item.Named output = new Item.Named(op.name().locate(measures.translate(op)), op.as(), true);
            if (!op.isAggregate()) {
                ofWindowOperations.add(op.as());
            }
            // Of two outputs with one name, a window operation beats an aggregate, and otherwise the later wins.
            if (!op.isAggregate() || !ofWindowOperations.contains(op.as())) {
                outputs.put(op.as(), output);
            }
        }
        return List.of(Step.Select.adding(List.copyOf(outputs.values())));
    }

    /** Vega joins the keys' texts with "|", which can merge groups only if two of the keys are text. */
    private static List<Node> partitionKeys(List<Value> keys) {
        if (keys.stream().filter(key -> key.family() == Family.TEXT).count() < 2) {
            return keys.stream().map(Value::identity).toList();
        }
        return List.of(new Node.Apply(
                "||",
                keys.stream()
                        .flatMap(key -> Stream.of(key.text(), Nodes.literal("|")))
                        .toList()));
    }
}
