package dev.mullion.engine.plan;

import dev.mullion.engine.function.UserAggregate;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.plan.Columns.Entry;
import dev.mullion.engine.scalar.Term;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Limits;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Query;
import dev.mullion.model.tree.Step;
import dev.mullion.model.tree.WindowSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Makes a {@link Plan}, taking a request's steps one by one and keeping track of the columns that each one sees. */
public final class Planner {
    private final Schema input;
    private final Map<String, WindowFunction> functions;
    private final Slots slots;
    private final Scheduler scheduler;
    private final Map<Term, Term> interned = new HashMap<>();
    private Columns columns = new Columns();

    public Planner(Schema input, DictionaryProvider dictionaries, Map<String, WindowFunction> functions) {
        this.input = input;
        this.functions = new LinkedHashMap<>(functions);
        slots = new Slots(input, dictionaries);
        scheduler = new Scheduler(slots);
        for (Field field : input.getFields()) {
            columns.add(new Entry(
                    Objects.requireNonNullElse(field.getName(), ""),
                    columns.entries().size()));
        }
    }

    /** Schedules a window's keys. Asked first, it gives the same slots whatever request follows. */
    public Arrangement arrange(WindowSpec window) {
        return scheduler.arrange(binder(columns).window(window), "a key");
    }

    /** A plan that leaves these slots as its result. */
    public Plan planFor(List<Integer> results) {
        List<Field> fields = slots.fields();
        Schema schema = new Schema(results.stream().map(fields::get).toList());
        return new Plan(fields, scheduler.finish(results), results, schema, List.of());
    }

    public Plan plan(Query query) {
        query.aggregates().forEach((name, aggregate) -> functions.put(name, UserAggregate.function(name, aggregate)));
        query.steps().forEach(this::add);
        List<Integer> results = columns.entries().stream().map(Entry::slot).toList();
        List<Field> fields = columns.entries().stream()
                .map(entry -> slots.field(entry.slot(), entry.name()))
                .toList();
        Schema schema = new Schema(fields, input.getCustomMetadata());
        return new Plan(slots.fields(), scheduler.finish(results), results, schema, query.warnings());
    }

    private void add(Step step) {
        if (step instanceof Step.Where where) {
            Term condition = binder(columns).condition(where.condition(), "WHERE");
            if (scheduler.hasCall(condition)) {
                throw TermBinder.refusal(
                        where.condition(), "WHERE runs before window functions; filter on them with QUALIFY");
            }
            scheduler.select(new Stage.Filter(scheduler.slotOf(condition, "WHERE")));
        } else if (step instanceof Step.Select select) {
            select(select);
        } else {
            ((Step.Deferred) step).resolve(new CurrentScope()).forEach(this::add);
        }
    }

    private void select(Step.Select select) {
        Limits.checkOutputs((int)
                select.items().stream().filter(Item.Named.class::isInstance).count());
        Columns outputs = new Columns();
        TermBinder binder = binder(columns, outputs);
        for (Item item : select.items()) {
            if (item instanceof Item.Named named) {
                addNamed(named, outputs, binder);
            } else {
                addStar((Item.Star) item, outputs, binder);
            }
        }
        List<Stage.Selection> selections = new ArrayList<>();
        if (select.qualify() != null) {
            selections.add(
                    new Stage.Filter(scheduler.slotOf(binder.condition(select.qualify(), "QUALIFY"), "QUALIFY")));
        }
        if (!select.orderBy().isEmpty()) {
            List<WindowKeys.Sort> keys = select.orderBy().stream()
                    .map(sort -> TermBinder.sortKey(sort, sortValue(sort.key(), outputs, binder)))
                    .toList();
            selections.add(new Stage.Sort(scheduler.arrange(new WindowKeys(List.of(), keys), "ORDER BY")));
        }
        if (select.offset() > 0 || select.limit() != Step.Select.NO_LIMIT) {
            selections.add(new Stage.Limit(select.offset(), select.limit()));
        }
        selections.forEach(scheduler::select);
        columns = outputs;
    }

    private void addNamed(Item.Named named, Columns outputs, TermBinder binder) {
        int slot = scheduler.slotOf(binder.bind(named.value()), named.name());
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
            throw TermBinder.refusal(named.value(), clash(name));
        }
    }

    private void addStar(Item.Star star, Columns outputs, TermBinder binder) {
        Set<String> excluded = new HashSet<>();
        for (Node reference : star.excluded()) {
            excluded.add(inputName((Node.ColumnRef) Node.unlocated(reference), reference));
        }
        Map<String, Integer> replaced = new HashMap<>();
        for (Item.Named replacement : star.replaced()) {
            String name = inputName(new Node.ColumnRef(replacement.name(), false), replacement.value());
            if (replaced.put(name, scheduler.slotOf(binder.bind(replacement.value()), name)) != null
                    || excluded.contains(name)) {
                throw TermBinder.refusal(
                        replacement.value(), "the column \"" + name + "\" is excluded or replaced more than once");
            }
        }
        List<Entry> kept = columns.entries().stream()
                .filter(entry -> !excluded.contains(entry.name()))
                .toList();
        for (Entry entry : kept) {
            if (outputs.positionOf(entry.name()) >= 0) {
                throw new RequestException(clash(entry.name()));
            }
        }
        kept.forEach(entry -> outputs.add(new Entry(entry.name(), replaced.getOrDefault(entry.name(), entry.slot()))));
    }

    /** The name of the column that a reference means. An error takes the place of the other node. */
    private String inputName(Node.ColumnRef reference, Node where) {
        try {
            return Columns.require(reference, columns).name();
        } catch (RequestException e) {
            throw TermBinder.refusal(where, e.reason());
        }
    }

    private static String clash(String name) {
        return "the output already has a column named \"" + name + "\"; choose another name";
    }

    private Term sortValue(Node key, Columns outputs, TermBinder binder) {
        Node bare = Node.unlocated(key);
        if (bare instanceof Node.Ordinal ordinal) {
            int count = outputs.entries().size();
            if (ordinal.position() < 1 || ordinal.position() > count) {
                throw TermBinder.refusal(
                        key,
                        "ORDER BY " + ordinal.position() + " is not between 1 and the number of columns, " + count);
            }
            return slots.term(
                    outputs.entries().get((int) ordinal.position() - 1).slot());
        }
        Optional<Entry> output =
                bare instanceof Node.ColumnRef reference ? Columns.find(reference, outputs, columns) : Optional.empty();
        return output.map(entry -> slots.term(entry.slot())).orElseGet(() -> binder.bind(key));
    }

    private TermBinder binder(Columns... visible) {
        return new TermBinder(
                reference -> slots.term(Columns.require(reference, visible).slot()), functions, interned);
    }

    private final class CurrentScope implements Step.Scope {
        @Override
        public List<String> names() {
            return columns.names();
        }

        @Override
        public Field typeOf(Node node) {
            return binder(columns).bind(node).type().field();
        }
    }
}
