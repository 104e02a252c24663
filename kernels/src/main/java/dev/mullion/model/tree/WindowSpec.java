package dev.mullion.model.tree;

import dev.mullion.model.SortKey;
import dev.mullion.model.Window;
import java.util.List;
import java.util.stream.Stream;

/** A window's keys. Without sort keys, all rows of a partition are peers and keep their input order. */
public record WindowSpec(List<Node> partitionKeys, List<SortSpec> sortKeys) implements Window {
    public WindowSpec {
        partitionKeys = List.copyOf(partitionKeys);
        sortKeys = List.copyOf(sortKeys);
    }

    @Override
    public WindowSpec orderBy(SortKey... keys) {
        Stream<SortSpec> added = Stream.of(keys).map(SortSpec.class::cast);
        return new WindowSpec(
                partitionKeys, Stream.concat(sortKeys.stream(), added).toList());
    }
}
