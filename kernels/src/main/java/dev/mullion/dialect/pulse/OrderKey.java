package dev.mullion.dialect.pulse;

import dev.mullion.dialect.common.Name;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.SortSpec;
import java.io.Serializable;
import java.util.List;

/** A key of an entry's {@code order_by} or of the request's {@code sort}. */
record OrderKey(Name field, boolean descending) implements Serializable {
    static List<OrderKey> readAll(Json keys) {
        return keys.elements().stream().map(OrderKey::read).toList();
    }

    private static OrderKey read(Json key) {
        key.allowOnly(List.of("field", "desc"));
        return new OrderKey(key.get("field").name(), key.get("desc").flag());
    }

    SortSpec sort() {
        return new SortSpec(Nodes.apply("nan_to_null", field.column()), descending, false);
    }
}
