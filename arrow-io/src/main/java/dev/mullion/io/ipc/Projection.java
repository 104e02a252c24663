package dev.mullion.io.ipc;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns that a reader is asked for, by position; null stands for all. */
public record Projection(@Nullable Set<Integer> columns) {
    public static final Projection ALL = new Projection(null);

    boolean includes(int column) {
        return columns == null || columns.contains(column);
    }

    /** Picks from a list with an element for each column. */
    public <T> List<T> of(List<T> all) {
        return columns == null ? all : columns.stream().sorted().map(all::get).toList();
    }
}
