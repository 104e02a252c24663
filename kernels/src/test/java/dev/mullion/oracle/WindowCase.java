package dev.mullion.oracle;

import dev.mullion.model.SortKey;
import dev.mullion.model.Window;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A window, as SQL and in the typed API. */
record WindowCase(List<String> partitionBy, List<KeyCase> orderBy) {
    String sql() {
        return (partitionBy.isEmpty() ? "" : "PARTITION BY " + String.join(", ", partitionBy) + " ")
                + (orderBy.isEmpty()
                        ? ""
                        : orderBy.stream().map(KeyCase::sql).collect(Collectors.joining(", ", "ORDER BY ", " ")));
    }

    Window typed() {
        return Window.partitionBy(partitionBy.toArray(String[]::new))
                .orderBy(orderBy.stream().map(KeyCase::typed).toArray(SortKey[]::new));
    }

    List<KeyCase> partitionKeys() {
        return partitionBy.stream().map(KeyCase::new).toList();
    }

    List<KeyCase> allKeys() {
        return Stream.concat(partitionKeys().stream(), orderBy.stream()).toList();
    }

    WindowCase thenBy(String column) {
        return new WindowCase(
                partitionBy,
                Stream.concat(orderBy.stream(), Stream.of(new KeyCase(column))).toList());
    }
}
