package dev.mullion.dialect.pulse;

import dev.mullion.dialect.common.Catalog;
import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Limits;
import dev.mullion.model.tree.Query;
import dev.mullion.model.tree.Step;
import java.util.ArrayList;
import java.util.List;

/** A Pulse request: its {@code windows}, each of which may read the earlier ones, and then its {@code sort}. */
public final class PulseRequest implements Step.Deferred {
    private static final long serialVersionUID = 1;

    private final List<WindowEntry> windows;
    private final List<OrderKey> sort;

    private PulseRequest(List<WindowEntry> windows, List<OrderKey> sort) {
        this.windows = windows;
        this.sort = sort;
    }

    public static Query parse(String text) {
        Json request = Json.parse(text);
        request.keys().forEach(key -> refuseOtherPart(key, request.get(key)));
        Json windows = request.get("windows").coded(Codes.INVALID);
        if (windows.isAbsent()) {
            throw windows.unexpected("an array of windows");
        }
        Limits.checkOutputs(windows.elements().size());
        List<String> warnings = new ArrayList<>();
        List<WindowEntry> entries = windows.elements().stream()
                .map(entry -> WindowEntry.read(entry, warnings::add))
                .toList();
        return new Query(
                List.of(new PulseRequest(
                        entries, OrderKey.readAll(request.get("sort").coded(Codes.VALIDATION)))),
                warnings);
    }

    private static void refuseOtherPart(String key, Json part) {
        if (key.equals("windows") || key.equals("sort") || part.isAbsent()) {
            return;
        }
        if (key.equals("weight")) {
            throw part.coded(Codes.CONFIG).refusal("no window operator has a weighted form; remove the weight");
        }
        if (!part.node().isArray() || !part.elements().isEmpty()) {
            throw part.refusal(
                    "\"" + key + "\" is not supported: of a Pulse request, only \"windows\" and \"sort\" can run here");
        }
    }

    @Override
    public List<Step> resolve(Step.Scope input) {
        Catalog columns = new Catalog(input);
        List<Item> items = new ArrayList<>(List.of(Item.Star.ALL));
        windows.forEach(entry -> items.add(entry.translate(columns)));
        for (OrderKey key : sort) {
            Family family = columns.familyOf(key.field(), Codes.VALIDATION);
            if (!family.isScalar()) {
                throw key.field()
                        .refusal(
                                "the column " + key.field() + " is " + family + ", which cannot be sorted",
                                Codes.VALIDATION);
            }
        }
        return List.of(
                new Step.Select(items, null, sort.stream().map(OrderKey::sort).toList(), 0, Step.Select.NO_LIMIT));
    }
}
