package dev.mullion.model.tree;

import dev.mullion.model.Output;
import java.io.Serializable;
import java.util.List;

/** An entry of a select list. */
public sealed interface Item extends Serializable {
    /**
     * All input columns in their order, less the excluded ones, and with new values for the replaced ones.
     *
     * @param excluded column references, with or without a place
     */
    record Star(List<? extends Node> excluded, List<Named> replaced) implements Item {
        public static final Star ALL = new Star(List.of(), List.of());
    }

    /**
     * One column.
     *
     * @param overwrites true takes the place of an earlier output of that name, which is otherwise an error
     */
    record Named(Node value, String name, boolean overwrites) implements Item, Output {}

    /** Items that depend on the names of the input's columns. */
    non-sealed interface Deferred extends Item {
        List<Named> resolve(List<String> columns);
    }
}
