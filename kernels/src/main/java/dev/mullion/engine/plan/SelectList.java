package dev.mullion.engine.plan;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.plan.Columns.Entry;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.cast.NestedKeys;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.SortSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The outputs of one {@code SELECT}, and the keys of its {@code ORDER BY} and {@code DISTINCT}, which may name them.
 *
 * @param columns those that it reads
 */
record SelectList(
        Columns columns, Columns outputs, ExprBinder binder, Scheduler scheduler, Slots slots, Decoding decoding) {
    /** Schedules the items, and adds them to the outputs. */
    void add(List<Item> items, Traps traps) {
        for (Item item : items) {
            if (item instanceof Item.Named named) {
                traps.enterOutput(named.name());
                addNamed(named);
            } else {
                addStar((Item.Star) item, items);
            }
        }
    }

    private void addNamed(Item.Named named) {
        // A bare column is copied, not read, unless it must be a key.
        int slot = ExprBinder.at(
                named.value(),
                () -> Node.unlocated(named.value()) instanceof Node.ColumnRef bare && !scheduler.substitutes()
                        ? Columns.require(bare, columns, outputs).slot()
                        : scheduler.slotOf(binder.bind(named.value()), named.name()));
        String name = named.name();
        if (Node.unlocated(named.value()) instanceof Node.ColumnRef reference
                && reference.name().equals(name)) {
            name = Columns.require(reference, columns, outputs).name();
        }
        int taken = outputs.positionOf(name);
        if (taken < 0) {
            outputs.add(new Entry(name, slot));
        } else if (named.overwrites()) {
            outputs.replace(taken, slot);
        } else {
            throw ExprBinder.refusal(named.value(), clash(name));
        }
    }

    private void addStar(Item.Star star, List<Item> items) {
        Set<String> excluded = new HashSet<>();
        for (Node reference : star.excluded()) {
            excluded.add(inputName((Node.ColumnRef) Node.unlocated(reference), reference));
        }
        Map<String, Integer> replaced = new HashMap<>();
        for (Item.Named replacement : star.replaced()) {
            String name = inputName(new Node.ColumnRef(replacement.name(), false), replacement.value());
            if (replaced.put(name, scheduler.slotOf(binder.bind(replacement.value()), name)) != null
                    || excluded.contains(name)) {
                throw ExprBinder.refusal(
                        replacement.value(), "the column \"" + name + "\" is excluded or replaced more than once");
            }
        }
        List<Entry> kept = columns.entries().stream()
                .filter(entry -> !excluded.contains(entry.name()))
                .toList();
        for (Entry entry : kept) {
            if (outputs.positionOf(entry.name()) >= 0) {
                throw items.stream()
                        .flatMap(item ->
                                item instanceof Item.Named named && named.name().equalsIgnoreCase(entry.name())
                                        ? Stream.of(named.value())
                                        : Stream.empty())
                        .map(earlier -> ExprBinder.refusal(earlier, clash(entry.name())))
                        .findFirst()
                        .orElseGet(() -> new RequestException(clash(entry.name())));
            }
        }
        for (Entry entry : kept) {
            int slot = replaced.getOrDefault(entry.name(), entry.slot());
            outputs.add(new Entry(
                    entry.name(), scheduler.substitutes() ? scheduler.slotOf(slots.expr(slot), entry.name()) : slot));
        }
    }

    /** The name of the column that a reference means. An error takes the place of the other node. */
    private String inputName(Node.ColumnRef reference, Node where) {
        try {
            return Columns.require(reference, columns).name();
        } catch (RequestException e) {
            throw ExprBinder.refusal(where, e.reason());
        }
    }

    private static String clash(String name) {
        return "the output already has a column named \"" + name + "\"; choose another name";
    }

    private BoundExpr sortValue(Node key) {
        Node bare = Node.unlocated(key);
        if (bare instanceof Node.Ordinal ordinal) {
            int index = ExprBinder.at(
                    key, () -> Columns.indexOf(ordinal, outputs.entries().size()));
            return slots.expr(outputs.entries().get(index).slot());
        }
        Optional<Entry> output =
                bare instanceof Node.ColumnRef reference ? Columns.find(reference, outputs, columns) : Optional.empty();
        return output.map(entry -> slots.expr(entry.slot())).orElseGet(() -> binder.bind(key));
    }

    /** {@code ORDER BY ALL} means every output, unless a column has that name. */
    List<WindowKeys.Sort> sortKeys(List<SortSpec> keys, Predicate<Set<Integer>> isUnique) {
        SortSpec first = keys.get(0);
        if (keys.size() > 1
                || !(Node.unlocated(first.key()) instanceof Node.ColumnRef name)
                || name.exact()
                || !name.name().equalsIgnoreCase("all")
                || Columns.find(name, outputs, columns).isPresent()) {
            return keys.stream()
                    .map(sort -> binder.sortKey(sort, sortValue(sort.key())))
                    .toList();
        }
        List<WindowKeys.Sort> all = new ArrayList<>();
        Set<Integer> sorted = new HashSet<>();
        for (Entry output : outputs.entries()) {
            all.add(binder.sortKey(first, NestedKeys.of(decoding.values(slots.expr(output.slot())))));
            sorted.add(output.slot());
            if (isUnique.test(sorted)) {
                break;
            }
        }
        return all;
    }

    /** The keys as the values of slots, which are filled before any row is dropped. */
    List<BoundExpr> distinctKeys(List<Node> keys) {
        List<BoundExpr> exprs = keys.isEmpty()
                ? outputs.entries().stream()
                        .map(entry -> slots.expr(entry.slot()))
                        .toList()
                : keys.stream()
                        .map(key -> slots.expr(scheduler.slotOf(sortValue(key), "DISTINCT")))
                        .toList();
        List<BoundExpr> values =
                exprs.stream().map(decoding::key).map(NestedKeys::of).toList();
        for (BoundExpr expr : values) {
            if (expr.kind() == Kind.OPAQUE) {
                throw new RequestException("DISTINCT cannot compare values of type " + expr.type()
                        + "; name the keys in DISTINCT ON (...)");
            }
        }
        return values;
    }
}
