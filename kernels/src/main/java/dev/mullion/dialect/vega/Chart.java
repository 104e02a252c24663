package dev.mullion.dialect.vega;

import dev.mullion.dialect.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a request has to say about one table.
 *
 * @param parse the {@code format.parse} of its data source, perhaps absent
 */
record Chart(List<Json> transforms, List<Json> signals, Json parse, List<String> warnings) {
    private static final List<String> CHART_KEYS =
            List.of("$schema", "data", "transform", "mark", "marks", "layer", "spec", "concat", "hconcat", "vconcat");
    private static final List<String> VIEW_KEYS =
            List.of("layer", "spec", "concat", "hconcat", "vconcat", "marks", "data");

    /** Reads a transform, an array of them, or a whole specification. */
    static Chart read(Json request) {
        if (request.isAbsent()) {
            throw request.unexpected("a transform, an array of them, or a chart's specification");
        }
        if (Stream.of("type", "window", "ops").anyMatch(request::has)
                || CHART_KEYS.stream().noneMatch(request::has)) {
            return new Chart(request.oneOrMany(), List.of(), request.absent(), List.of());
        }
        boolean isVega = request.get("data").node().isArray();
        List<Json> lineage = isVega ? lineage(request.get("data")) : List.of(request);
        List<Json> transforms = lineage.stream()
                .flatMap(entry -> entry.get("transform").oneOrMany().stream())
                .toList();
        List<String> skipped = listsIn(request)
                .filter(list -> lineage.stream().noneMatch(entry -> list.equals(entry.path() + ".transform")))
                .toList();
        if (transforms.isEmpty()) {
            throw request.refusal(
                    skipped.isEmpty()
                            ? "the specification has no transforms"
                            : "the specification has transforms only in its inner views; pass one list of them, such as "
                                    + skipped.get(0));
        }
        Json source = isVega || !request.has("data") ? lineage.get(0) : request.get("data");
        return new Chart(
                transforms,
                request.get(request.has("signals") ? "signals" : "params").elements(),
                source.has("format") ? source.get("format").get("parse") : source.absent(),
                skipped.isEmpty()
                        ? List.of()
                        : List.of("the result is that of "
                                + lineage.get(lineage.size() - 1).path() + ".transform; not run: "
                                + String.join(", ", skipped.subList(0, Math.min(5, skipped.size())))
                                + (skipped.size() > 5 ? ", ..." : "")));
    }

    /** The places of all lists of transforms in a view. */
    private static Stream<String> listsIn(Json view) {
        Stream<String> own =
                isTransformed(view) ? Stream.of(view.get("transform").path()) : Stream.empty();
        return Stream.concat(
                own,
                VIEW_KEYS.stream()
                        .filter(view::has)
                        .flatMap(key -> view.get(key).oneOrMany().stream())
                        .flatMap(Chart::listsIn));
    }

    private static boolean isTransformed(Json entry) {
        return !entry.node().path("transform").isEmpty();
    }

    /**
     * The chain of data entries that is meant, from its source on. It ends in an entry with transforms that no other such
     * entry derives from. Of several chains, the one with a window transform is meant.
     */
    private static List<Json> lineage(Json data) {
        Map<String, Json> entries = new LinkedHashMap<>();
        Map<String, List<String>> sources = new HashMap<>();
        Set<String> ends = new LinkedHashSet<>();
        Set<String> windowed = new HashSet<>();
        Set<String> continued = new HashSet<>();
        for (Json entry : data.elements()) {
            String name = entry.get("name").text();
            List<String> parents =
                    entry.get("source").oneOrMany().stream().map(Json::text).toList();
            if (!entries.keySet().containsAll(parents) || entries.put(name, entry) != null) {
                throw entry.refusal("a data entry needs a name of its own, and its source must come before it");
            }
            sources.put(name, parents);
            if (parents.stream().anyMatch(windowed::contains)
                    || entry.get("transform").oneOrMany().stream()
                            .anyMatch(each -> each.get("type").text().equalsIgnoreCase("window"))) {
                windowed.add(name);
            }
        }
        List<String> names = new ArrayList<>(entries.keySet());
        Collections.reverse(names);
        for (String name : names) {
            if (isTransformed(Objects.requireNonNull(entries.get(name))) && !continued.contains(name)) {
                ends.add(name);
            }
            if (ends.contains(name) || continued.contains(name)) {
                continued.addAll(Objects.requireNonNull(sources.get(name)));
            }
        }
        if (ends.stream().anyMatch(windowed::contains)) {
            ends.retainAll(windowed);
        }
        if (ends.size() != 1) {
            throw data.refusal(
                    ends.isEmpty()
                            ? "no data entry has transforms"
                            : "the data entries \"" + String.join("\", \"", ends)
                                    + "\" each end a chain of transforms; keep the one that is meant, and its sources");
        }
        List<Json> lineage = new ArrayList<>();
        for (List<String> next = List.copyOf(ends);
                !next.isEmpty();
                next = Objects.requireNonNull(sources.get(next.get(0)))) {
            if (next.size() > 1) {
                throw lineage.get(lineage.size() - 1)
                        .get("source")
                        .refusal("several sources are not supported; a request has one table");
            }
            lineage.add(Objects.requireNonNull(entries.get(next.get(0))));
        }
        Collections.reverse(lineage);
        return lineage;
    }
}
