package dev.mullion.dialect.pulse;

import dev.mullion.dialect.common.Catalog;
import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Name;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.WindowSpec;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One entry of a request's {@code windows}, checked as far as that needs no schema. */
record WindowEntry(
        Operator operator,
        @Nullable Name field,
        Name label,
        List<Name> partitionBy,
        List<OrderKey> orderBy,
        @Nullable FrameSpec frame,
        List<Node> parameters)
        implements Serializable {
    private static final List<String> KEYS =
            List.of("type", "field", "label", "partition_by", "order_by", "frame", "params");
    private static final Set<Family> NUMERIC = EnumSet.of(Family.NULL, Family.INTEGER, Family.FLOAT, Family.MOMENT);

    static WindowEntry read(Json entry, Consumer<String> warnings) {
        entry.allowOnly(KEYS);
        Operator operator = Operator.read(entry.get("type"));
        FrameSpec frame = frame(operator, entry.get("frame"), warnings);
        List<OrderKey> orderBy = OrderKey.readAll(entry.get("order_by"));
        if (orderBy.isEmpty()) {
            throw entry.get("order_by").refusal(operator + " needs at least one order_by key");
        }
        Json named = entry.get("field").coded(Codes.VALIDATION);
        Name field = named.text().isEmpty() ? null : named.name();
        if (field == null && !operator.isRanking()) {
            throw named.refusal(operator + " needs a field");
        }
        Json label = entry.get("label");
        String defaultLabel = field == null ? operator.name() : operator + "_" + field.text();
        return new WindowEntry(
                operator,
                field,
                label.text().isEmpty() ? new Name(defaultLabel, entry.path()) : label.name(),
                entry.get("partition_by").elements().stream().map(Json::name).toList(),
                orderBy,
                frame,
                operator.parameters(entry.get("params")));
    }

    private static @Nullable FrameSpec frame(Operator operator, Json frame, Consumer<String> warnings) {
        if (!operator.needsFrame()) {
            if (!frame.isAbsent() && operator == Operator.WIN_DELTA) {
                throw frame.coded(Codes.CONFIG)
                        .refusal("WIN_DELTA takes no frame; set params.periods to look further back");
            }
            if (!frame.isAbsent()) {
                warnings.accept(frame.refusal(operator + " takes no frame, so this one is ignored")
                        .getMessage());
            }
            return null;
        }
        if (frame.isAbsent()) {
            throw frame.refusal(
                    operator + " needs a frame, such as {\"mode\": \"rows\", \"preceding\": 2, \"following\": 0}");
        }
        frame.allowOnly(List.of("mode", "preceding", "following"));
        frame.get("mode").choice("frame mode", List.of("rows"));
        Json preceding = frame.get("preceding");
        Json following = frame.get("following");
        if (operator == Operator.WIN_MOVING_AVG && (preceding.isAbsent() || following.isAbsent())) {
            throw frame.refusal(
                    "WIN_MOVING_AVG needs both preceding and following; WIN_RUNNING_AVG takes an unbounded end");
        }
        return FrameSpec.of(
                FrameSpec.Unit.ROWS,
                preceding.isAbsent() ? Long.MIN_VALUE : -preceding.integerFrom(0),
                following.isAbsent() ? Long.MAX_VALUE : following.integerFrom(0));
    }

    /** The entry's column, which is added to the catalog. */
    Item.Named translate(Catalog columns) {
        for (Name key : partitionBy) {
            Family family = columns.familyOf(key, Codes.INVALID);
            if (!family.isScalar()) {
                throw key.refusal(
                        "the column " + key + " is " + family + ", which cannot be a partition key", Codes.INVALID);
            }
        }
        orderBy.forEach(key -> admit(key.field(), columns.familyOf(key.field(), Codes.INVALID), "an order key"));
        CallSpec call = operator.rank();
        if (field != null) {
            Family family = columns.familyOf(field, Codes.VALIDATION);
            if (!operator.isRanking()) {
                admit(field, family, "the field of " + operator);
                call = operator.call(Nodes.apply("nan_to_null", field.column()), parameters);
            }
        }
        columns.add(label, operator.isRanking() ? Family.INTEGER : Family.FLOAT, Codes.VALIDATION);
        WindowSpec window = new WindowSpec(
                partitionBy.stream()
                        .map(key -> Nodes.apply("nan_to_null", key.column()))
                        .toList(),
                orderBy.stream().map(OrderKey::sort).toList());
        return new Item.Named(label.locate(new Node.Over(call, window, frame)), label.text(), false);
    }

    private static void admit(Name column, Family family, String role) {
        if (!NUMERIC.contains(family)) {
            throw column.refusal(
                    "the column " + column + " is " + family + ", but " + role
                            + " must be an integer, a float, a date or a timestamp",
                    Codes.INVALID);
        }
    }
}
