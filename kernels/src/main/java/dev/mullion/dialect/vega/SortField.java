package dev.mullion.dialect.vega;

import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.SortSpec;
import dev.mullion.model.tree.Step;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One key of a {@code sort}. */
record SortField(FieldPath field, boolean descending) implements Serializable {
    /** Reads Vega's parallel arrays, or Vega-Lite's array of objects. */
    static List<SortField> read(Json sort) {
        return sort.oneOrMany().stream().flatMap(SortField::keys).toList();
    }

    private static Stream<SortField> keys(Json sort) {
        List<Json> fields = sort.get("field").oneOrMany();
        List<Json> orders = sort.get("order").oneOrMany();
        return IntStream.range(0, fields.size())
                .mapToObj(i -> new SortField(
                        FieldPath.read(fields.get(i)),
                        i < orders.size() && orders.get(i).text().equals("descending")));
    }

    SortSpec resolve(Step.Scope input) {
        return field.resolve(input).sort(descending);
    }
}
