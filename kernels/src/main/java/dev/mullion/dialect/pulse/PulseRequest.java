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
import java.util.Set;

/** A Pulse request: its {@code windows}, each of which may read the earlier ones, and then its {@code sort}. */
public final class PulseRequest implements Step.Deferred {
    private static final long serialVersionUID = 1;

    /** The parts that run here, and the one that names the input, which the caller gives instead. */
    private static final Set<String> PARTS = Set.of("windows", "sort", "cohort");

    /** A few bytes of a request can ask for 10,000 weights, each of which is kept. */
    private static final int MOST_PARAMETERS = 1_000_000;

    private final List<WindowEntry> windows;
    private final List<OrderKey> sort;

    private PulseRequest(List<WindowEntry> windows, List<OrderKey> sort) {
        this.windows = windows;
        this.sort = sort;
    }

    public static Query parse(String text) {
        Json request = Json.parse(text);
        List<String> warnings = new ArrayList<>();
        request.keys().forEach(key -> checkPart(key, request.get(key), warnings));
        Json windows = request.get("windows").coded(Codes.INVALID);
        if (windows.isAbsent()) {
            throw windows.unexpected("an array of windows");
        }
        Limits.checkOutputs(windows.elements().size());
        List<WindowEntry> entries = new ArrayList<>();
        int parameters = 0;
        for (Json given : windows.elements()) {
            WindowEntry entry = WindowEntry.read(given, warnings::add);
            entries.add(entry);
            parameters += entry.parameters().size();
            if (parameters > MOST_PARAMETERS) {
                throw given.refusal("the windows have more than the limit of 1,000,000 lags in all");
            }
        }
        return new Query(
                List.of(new PulseRequest(
                        entries, OrderKey.readAll(request.get("sort").coded(Codes.VALIDATION)))),
                warnings);
    }

    /** Whether a key holds a remark for readers, as {@code _comment} and {@code _meta} do. */
    static boolean isNote(String key) {
        return key.startsWith("_") || key.equals("$schema");
    }

    private static void checkPart(String key, Json part, List<String> warnings) {
        if (PARTS.contains(key)
                || isNote(key)
                || part.isAbsent()
                || (part.node().isArray() && part.elements().isEmpty())) {
            return;
        }
        if (key.equals("outputs")) {
            warnings.add(
                    part.refusal("\"outputs\" is ignored: the result's file and format are chosen outside the request")
                            .getMessage());
            return;
        }
        if (key.equals("weight")) {
            throw part.coded(Codes.CONFIG).refusal("no window operator has a weighted form; remove the weight");
        }
        throw part.refusal(
                "\"" + key + "\" is not supported: of a Pulse request, only \"windows\" and \"sort\" can run here");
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
