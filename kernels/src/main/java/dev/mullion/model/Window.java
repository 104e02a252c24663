package dev.mullion.model;

import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.WindowSpec;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** How rows are grouped into partitions and ordered within each. Ties keep their input order. */
public interface Window extends Serializable {
    /** One partition, in input order. */
    static Window all() {
        return new WindowSpec(List.of(), List.of());
    }

    /** A partition for each combination of values in these columns, null among them, in input order. */
    static Window partitionBy(String... columns) {
        return partitionBy(Stream.of(columns).map(Functions::col).toList());
    }

    /** As {@link #partitionBy(String...)}, on the values of expressions. */
    static Window partitionBy(Expr first, Expr... more) {
        return partitionBy(Stream.concat(Stream.of(first), Stream.of(more)).toList());
    }

    private static Window partitionBy(List<Expr> keys) {
        return new WindowSpec(keys.stream().map(Node::of).toList(), List.of());
    }

    /** This window with further ascending keys, nulls last. */
    default Window orderBy(String first, String... more) {
        return orderBy(Stream.concat(Stream.of(first), Stream.of(more))
                .map(Functions::asc)
                .toArray(SortKey[]::new));
    }

    /** This window with further keys. */
    Window orderBy(SortKey... keys);
}
