package dev.mullion.engine.plan;

import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.position.Delta;
import dev.mullion.engine.function.position.Ranking;
import dev.mullion.engine.function.position.Shift;
import dev.mullion.engine.plan.Columns.Entry;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Outline;
import dev.mullion.model.tree.SortSpec;
import dev.mullion.model.tree.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What the words of a select say about its groups, before anything is bound. */
final class GroupSyntax {
    private final Step.Select select;
    private final List<Item> items;
    private final Columns columns;
    private final Map<String, WindowFunction> functions;

    /** @param items the select's, of which none is deferred */
    GroupSyntax(Step.Select select, List<Item> items, Columns columns, Map<String, WindowFunction> functions) {
        this.select = select;
        this.items = items;
        this.columns = columns;
        this.functions = functions;
    }

    /** Whether a function may have one result for all rows of a partition. These never do, whatever their frame. */
    static boolean mayAggregate(WindowFunction function) {
        return !function.name().equals("nth_value")
                && Stream.of(Ranking.FUNCTIONS, Shift.FUNCTIONS, Delta.FUNCTIONS)
                        .noneMatch(family -> family.contains(function));
    }

    /** Without {@code GROUP BY}, an aggregate beside all the columns is taken for a call that lacks its window. */
    boolean makesGroups() {
        return select.groupBy() != null
                || (items.stream().noneMatch(Item.Star.class::isInstance)
                        && Outline.operandsFirst(expressions()).stream().anyMatch(this::isAggregate));
    }

    /** All that is computed of the groups, each with the name that its errors carry. */
    List<Item.Named> expressions() {
        List<Item.Named> all = new ArrayList<>(outputs());
        Stream.ofNullable(select.groupBy())
                .flatMap(groupBy -> Stream.ofNullable(groupBy.having()))
                .forEach(having -> all.add(named(having, "HAVING")));
        Stream.ofNullable(select.qualify()).forEach(qualify -> all.add(named(qualify, "QUALIFY")));
        select.orderBy().stream().map(SortSpec::key).forEach(key -> all.add(named(key, "ORDER BY")));
        Stream.ofNullable(select.distinct())
                .flatMap(distinct -> distinct.keys().stream())
                .forEach(key -> all.add(named(key, "DISTINCT")));
        return all;
    }

    List<Node> aggregatesIn(Item.Named item) {
        return Outline.operandsFirst(List.of(item)).stream()
                .filter(this::isAggregate)
                .toList();
    }

    private boolean isAggregate(Node node) {
        Node bare = Node.unlocated(node);
        WindowFunction function = null;
        if (bare instanceof Node.Aggregated aggregated) {
            function = functions.get(aggregated.call().function());
        } else if (bare instanceof Node.Apply apply && !Scalars.has(apply.function())) {
            function = functions.get(apply.function());
        }
        return function != null && mayAggregate(function);
    }

    /** The items that have a name of their own. */
    List<Item.Named> aliases() {
        return items.stream()
                .filter(Item.Named.class::isInstance)
                .map(Item.Named.class::cast)
                .toList();
    }

    /** An item for each column of the result. */
    private List<Item.Named> outputs() {
        return items.stream()
                .flatMap(item -> item instanceof Item.Star star ? expand(star) : Stream.of((Item.Named) item))
                .toList();
    }

    private Stream<Item.Named> expand(Item.Star star) {
        return columns.entries().stream()
                .filter(column -> star.excluded().stream()
                        .noneMatch(excluded -> means((Node.ColumnRef) Node.unlocated(excluded), column)))
                .map(column -> star.replaced().stream()
                        .filter(replacement -> means(new Node.ColumnRef(replacement.name(), false), column))
                        .findFirst()
                        .orElseGet(() -> named(new Node.ColumnRef(column.name(), true), column.name())));
    }

    private boolean means(Node.ColumnRef reference, Entry column) {
        return Columns.find(reference, columns).equals(Optional.of(column));
    }

    /** The keys, with the items in the place of their positions and of {@code ALL}. */
    List<Item.Named> keys() {
        Step.GroupBy groupBy = select.groupBy();
        if (groupBy == null) {
            return List.of();
        }
        List<Item.Named> outputs = outputs();
        if (groupBy.isAll()) {
            return withoutCalls(outputs);
        }
        List<Item.Named> keys = new ArrayList<>();
        for (Node key : groupBy.keys()) {
            Node bare = Node.unlocated(key);
            if (bare instanceof Node.Ordinal ordinal) {
                keys.add(outputs.get(ExprBinder.at(key, () -> Columns.indexOf(ordinal, outputs.size()))));
            } else {
                keys.add(named(key, bare instanceof Node.ColumnRef name ? name.name() : "key " + (keys.size() + 1)));
            }
        }
        return keys;
    }

    /** The items that read a column, and hold no aggregate or window call, not even behind an alias. */
    private List<Item.Named> withoutCalls(List<Item.Named> outputs) {
        List<Item.Named> keys = new ArrayList<>();
        Columns computed = new Columns();
        for (Item.Named output : outputs) {
            List<Node> nodes = Outline.operandsFirst(List.of(output)).stream()
                    .map(Node::unlocated)
                    .toList();
            boolean hasCall = nodes.stream()
                    .anyMatch(node -> node instanceof Node.Over
                            || isAggregate(node)
                            || (node instanceof Node.ColumnRef name
                                    && Columns.find(name, columns).isEmpty()
                                    && Columns.find(name, computed).isPresent()));
            if (hasCall) {
                computed.add(new Entry(output.name(), -1));
            } else if (nodes.stream().anyMatch(Node.ColumnRef.class::isInstance)) {
                keys.add(output);
            }
        }
        return keys;
    }

    private static Item.Named named(Node value, String name) {
        return new Item.Named(value, name, false);
    }
}
