package dev.mullion.engine.plan;

import dev.mullion.engine.plan.Columns.Entry;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The columns, and behind them items that are not computed yet. An item sees the columns and the items before it. */
final class AliasScope {
    private final ExprBinder binder;
    private final Slots slots;
    private final Columns columns;
    private final Columns preferred;
    private final List<Item.Named> items;
    private final Columns aliases = new Columns();
    private int visible;

    /**
     * @param preferred those of the columns that hide an item of the same name
     * @param binders makes a binder that finds its columns by the given function
     */
    AliasScope(
            Slots slots,
            Columns columns,
            Columns preferred,
            List<Item.Named> items,
            Function<Function<Node.ColumnRef, BoundExpr>, ExprBinder> binders) {
        this.slots = slots;
        this.columns = columns;
        this.preferred = preferred;
        this.items = items;
        for (Item.Named item : items) {
            aliases.add(new Entry(item.name(), visible++));
        }
        binder = binders.apply(this::resolve);
    }

    ExprBinder binder() {
        return binder;
    }

    private BoundExpr resolve(Node.ColumnRef reference) {
        int outer = visible;
        Optional<Entry> alias = Columns.find(reference, preferred).isPresent()
                ? Optional.empty()
                : Columns.find(reference, aliases).filter(entry -> entry.slot() < outer);
        if (alias.isEmpty()) {
            return slots.expr(Columns.require(reference, columns).slot());
        }
        visible = alias.get().slot();
        BoundExpr value = binder.bind(items.get(visible).value());
        visible = outer;
        return value;
    }
}
