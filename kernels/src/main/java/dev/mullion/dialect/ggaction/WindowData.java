package dev.mullion.dialect.ggaction;

import dev.mullion.dialect.common.Catalog;
import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Name;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.SortSpec;
import dev.mullion.model.tree.Step;
import dev.mullion.model.tree.WindowSpec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One call of {@code createWindowData}, checked as far as that needs no schema.
 *
 * @param source empty if the call names none
 */
record WindowData(
        Name id,
        String source,
        List<Name> partitionBy,
        List<Key> sortBy,
        List<WindowOp> operations,
        String temporalUnit)
        implements Serializable {
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9_-]+");

    record Key(Name field, boolean descending) implements Serializable {
        static Key read(Json key) {
            Errors.allowOnly(key, "field", "order");
            Json order = key.get("order").coded(Errors.PLAIN);
            return new Key(
                    key.get("field").name(),
                    !order.isAbsent()
                            && order.choice("order", List.of("ascending", "descending"))
                                    .equals("descending"));
        }
    }

    static WindowData read(Json call) {
        Errors.allowOnly(call, "id", "source", "partitionBy", "sortBy", "operations", "temporalUnit");
        Name id = call.get("id").name();
        if (!ID.matcher(id.text()).matches()) {
            throw call.get("id").unexpected("an id of letters, digits, _ and -");
        }
        List<Name> partitionBy =
                call.get("partitionBy").oneOrMany().stream().map(Json::name).toList();
        List<Key> sortBy = call.get("sortBy").elements().stream().map(Key::read).toList();
        List<WindowOp> operations = call.get("operations").elements().stream()
                .map(operation -> WindowOp.read(operation, !sortBy.isEmpty()))
                .toList();
        if (operations.isEmpty()) {
            throw call.get("operations").unexpected("an array of at least one operation");
        }
        Errors.refuseRepeats(partitionBy, "partition key");
        Errors.refuseRepeats(sortBy.stream().map(Key::field).toList(), "sort key");
        Errors.refuseRepeats(operations.stream().map(WindowOp::as).toList(), "name");
        boolean hasDuration = !durationsOf(operations).isEmpty();
        if (hasDuration && (sortBy.size() != 1 || sortBy.get(0).descending())) {
            throw call.get("sortBy")
                    .coded(Errors.PLAIN)
                    .refusal("a duration frame needs exactly one ascending sort key");
        }
        Json unit = call.get("temporalUnit").coded(Errors.PLAIN);
        if (call.has("temporalUnit") && !hasDuration) {
            throw unit.refusal("temporalUnit is allowed only with a duration frame");
        }
        return new WindowData(
                id,
                call.get("source").text(),
                partitionBy,
                sortBy,
                operations,
                call.has("temporalUnit") ? unit.choice("temporalUnit", TimeKey.UNITS) : "auto");
    }

    private static List<Span> durationsOf(List<WindowOp> operations) {
        return operations.stream()
                .flatMap(
                        operation -> Stream.ofNullable(operation instanceof WindowOp.Total total ? total.span() : null))
                .filter(Span::isDuration)
                .toList();
    }

    /** The step that adds the call's columns, which are added to the catalog too. */
    Step translate(Catalog columns) {
        List<Span> durations = durationsOf(operations);
        List<SortSpec> order = new ArrayList<>();
        boolean onMoments = false;
        for (Key key : sortBy) {
            Family family = columns.familyOf(key.field(), Errors.PLAIN);
            Node value = durations.isEmpty()
                    ? Nodes.apply("utf16_key", key(key.field(), columns))
                    : TimeKey.of(key.field(), family, temporalUnit, durations);
            order.add(new SortSpec(value, key.descending(), key.descending()));
            onMoments = family == Family.MOMENT;
        }
        WindowSpec window = new WindowSpec(
                partitionBy.stream().map(field -> key(field, columns)).toList(), order);
        List<Item.Named> items = new ArrayList<>();
        for (WindowOp operation : operations) {
            items.add(new Item.Named(
                    operation.as().locate(operation.translate(window, onMoments, columns)),
                    operation.as().text(),
                    false));
        }
        return Step.Select.adding(items);
    }

    private static Node key(Name field, Catalog columns) {
        Family family = columns.familyOf(field, Errors.PLAIN);
        if (!family.isScalar()) {
            throw field.refusal("the column " + field + " is " + family + ", which cannot be a key", Errors.TYPE);
        }
        return Errors.finite(field.column(), "a number in the key " + field + " must be finite", Errors.TYPE);
    }
}
