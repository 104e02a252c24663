package dev.mullion.dialect.pulse;

import dev.mullion.dialect.common.Catalog;
import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Name;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.WindowSpec;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One entry of a request's {@code windows}, checked as far as that needs no schema. */
record WindowEntry(
        Operator operator,
        @Nullable Name field,
        Name label,
        List<Name> partitionBy,
        List<OrderKey> orderBy,
        @Nullable FrameSpec frame,
        List<Node> parameters,
        @Nullable Share share)
        implements Serializable {
    private static final List<String> KEYS =
            List.of("type", "field", "label", "partition_by", "order_by", "frame", "params");
    private static final Set<Family> NUMERIC = EnumSet.of(Family.NULL, Family.INTEGER, Family.FLOAT, Family.MOMENT);

    static WindowEntry read(Json entry, Consumer<String> warnings) {
        entry.allowOnly(Stream.concat(KEYS.stream(), entry.keys().stream().filter(PulseRequest::isNote))
                .toList());
        Operator operator = Operator.read(entry.get("type"));
        FrameSpec frame = frame(operator, entry.get("frame"), warnings);
        List<OrderKey> orderBy = OrderKey.readAll(entry.get("order_by"));
        Function<String, Json> params = operator.reader(entry.get("params"));
        Share share = operator.isShare() ? Share.read(operator, params) : null;
        if (orderBy.isEmpty() && (share == null || share.cumulative())) {
            throw entry.get("order_by").refusal(operator + " needs at least one order_by key");
        }
        Json named = entry.get("field").coded(operator.isShare() ? Codes.INVALID : Codes.VALIDATION);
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
                operator.parameters(params, warnings),
                share);
    }

    private static @Nullable FrameSpec frame(Operator operator, Json frame, Consumer<String> warnings) {
        if (!operator.needsFrame()) {
            if (!frame.isAbsent() && operator == Operator.WIN_DELTA) {
                throw frame.coded(Codes.CONFIG)
                        .refusal("WIN_DELTA takes no frame; set params.periods to look further back");
            }
            if (!frame.isAbsent() && operator.isStrict()) {
                throw frame.refusal(operator + " takes no frame");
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
        partitionBy.forEach(key -> admitKey(key, columns, "a partition key"));
        orderBy.forEach(key -> admitKey(key.field(), columns, "an order key"));
        WindowSpec window = new WindowSpec(
                partitionBy.stream()
                        .map(key -> Nodes.apply("nan_to_null", key.column()))
                        .toList(),
                orderBy.stream().map(OrderKey::sort).toList());
        Node result = result(window, columns);
        columns.add(label, operator.isRanking() ? Family.INTEGER : Family.FLOAT, Codes.VALIDATION);
        return new Item.Named(label.locate(result), label.text(), false);
    }

    private Node result(WindowSpec window, Catalog columns) {
        if (field == null || operator.isRanking()) {
            Stream.ofNullable(field).forEach(named -> columns.familyOf(named, Codes.VALIDATION));
            return new Node.Over(operator.rank(), window, frame);
        }
        admitValue(field, columns, "field");
        if (share == null) {
            return new Node.Over(operator.call(Nodes.apply("nan_to_null", field.column()), parameters), window, frame);
        }
        Stream.ofNullable(share.base()).forEach(base -> admitValue(base, columns, "base"));
        return share.translate(field, window);
    }

    private static void admitKey(Name key, Catalog columns, String role) {
        Family family = columns.familyOf(key, Codes.INVALID);
        if (!family.isScalar()) {
            throw key.refusal("the column " + key + " is " + family + ", which cannot be " + role, Codes.INVALID);
        }
    }

    private void admitValue(Name column, Catalog columns, String role) {
        Family family = columns.familyOf(column, Codes.VALIDATION);
        if (!NUMERIC.contains(family)) {
            throw column.refusal(
                    "the column " + column + " is " + family + ", but the " + role + " of " + operator
                            + " must be an integer, a float, a date or a timestamp",
                    operator.isStrict() ? Codes.FIELD_TYPE : Codes.INVALID);
        }
    }
}
