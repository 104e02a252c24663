package dev.mullion.dialect.sql;

import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An item with {@code COLUMNS(...)} in it, which is read again for each column that matches.
 *
 * @param start a parser at the item's first token, which is only ever forked
 */
record ColumnsItem(
        SqlExpressions start,
        ColumnPattern pattern,
        @Nullable Token alias) implements Item.Deferred {
    @Override
    public List<Named> resolve(List<String> columns) {
        return pattern.among(columns).stream()
                .map(column -> new Named(
                        start.fork().expression(same -> new Node.ColumnRef(column, true)),
                        alias == null ? column : pattern.nameFor(column, alias),
                        false))
                .toList();
    }
}
