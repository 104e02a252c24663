package dev.mullion.engine.plan;

import java.util.List;
import java.util.stream.Stream;

/** A window as the slots of its keys. Equal window orders of the same rows share one sort index. */
public record WindowOrder(List<Integer> partition, List<Key> order) {
    /** A sort key. */
    public record Key(int slot, boolean descending, boolean nullsFirst) {}

    public List<Integer> slots() {
        return Stream.concat(partition.stream(), order.stream().map(Key::slot)).toList();
    }
}
