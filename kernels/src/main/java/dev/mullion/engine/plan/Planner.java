package dev.mullion.engine.plan;

import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.function.BoundFrame;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.Registry;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.function.aggregate.UserAggregate;
import dev.mullion.engine.plan.Columns.Entry;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Limits;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Query;
import dev.mullion.model.tree.Step;
import dev.mullion.model.tree.WindowSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Makes a {@link Plan}, taking a request's steps one by one and keeping track of the columns that each one sees. */
public final class Planner {
    private final Schema input;
    private final Map<String, WindowFunction> functions;
    private final Slots slots;
    private final Decoding decoding;
    private final Map<BoundExpr, BoundExpr> interned = new HashMap<>();
    private final Traps traps = new Traps();
    private Scheduler scheduler;
    private Columns columns = new Columns();
    private boolean sameRows = true;

    public Planner(Schema input, DictionaryProvider dictionaries, Map<String, WindowFunction> functions) {
        this.input = input;
        this.functions = new LinkedHashMap<>(functions);
        slots = new Slots(input, dictionaries);
        decoding = new Decoding(slots);
        scheduler = new Scheduler(slots);
        for (Field field : input.getFields()) {
            columns.add(new Entry(
                    Objects.requireNonNullElse(field.getName(), ""),
                    columns.entries().size()));
        }
    }

    /** Schedules a window's keys. Asked first, it gives the same slots whatever request follows. */
    public WindowOrder arrange(WindowSpec window) {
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
        Schema schema = new Schema(fields, SchemaMetadata.of(input, fields, results, sameRows));
        return new Plan(slots.fields(), scheduler.finish(results), results, schema, traps.warnings(query.warnings()));
    }

    /** What a request does with the input's columns. Unlike {@link #plan}, it refuses none. */
    public ColumnUse columnUse(Query query) {
        try {
            return slots.use(true, plan(query).results());
        } catch (RequestException misfit) {
            return slots.use(false, List.of());
        }
    }

    private void selectRows(Stage.Selection selection) {
        sameRows = false;
        scheduler.select(selection);
    }

    private void filter(Stage.Filter filter, Node condition, ExprBinder binder) {
        sameRows = false;
        scheduler.filter(filter, RankBound.in(condition, binder).toList());
    }

    private void add(Step step) {
        if (step instanceof Step.Where where) {
            ExprBinder binder = aliasBinder(
                    where.aliases(),
                    columns,
                    refusing(name -> new RequestException("WHERE runs before aggregates; filter on " + name
                            + " with HAVING, or give it a window and use QUALIFY")));
            BoundExpr condition = binder.condition(where.condition(), "WHERE");
            if (scheduler.hasCall(condition)) {
                throw ExprBinder.refusal(
                        where.condition(), "WHERE runs before window functions; filter on them with QUALIFY");
            }
            filter(new Stage.Filter(scheduler.slotOf(condition, "WHERE")), where.condition(), binder);
        } else if (step instanceof Step.Select select) {
            select(select);
        } else {
            traps.translated(
                    () -> ((Step.Deferred) step).resolve(new CurrentScope()).forEach(this::add));
        }
    }

    private void select(Step.Select select) {
        List<Item> items = new ArrayList<>();
        for (Item item : select.items()) {
            items.addAll(item instanceof Item.Deferred deferred ? deferred.resolve(columns.names()) : List.of(item));
            Limits.checkOutputs(item instanceof Item.Deferred ? items.size() : 0);
        }
        Limits.checkOutputs(
                (int) items.stream().filter(Item.Named.class::isInstance).count());
        GroupSyntax syntax = new GroupSyntax(select, items, columns, functions);
        Columns outputs = new Columns();
        if (syntax.makesGroups()) {
            selectGroups(select, syntax, items, outputs);
        } else {
            select(select, items, outputs, binder(columns, outputs), given -> false);
        }
        columns = outputs;
    }

    /** Aggregates turn up while the work on the groups is scheduled, so that has a scheduler of its own until the end. */
    private void selectGroups(Step.Select select, GroupSyntax syntax, List<Item> items, Columns outputs) {
        sameRows = false;
        ExprBinder ofRows = aliasBinder(
                syntax.aliases(),
                columns,
                refusing(name -> new RequestException(name
                        + " is an aggregate, and cannot stand in a key of GROUP BY or inside another aggregate;"
                        + " compute it in a subquery")));
        Aggregation groups = new Aggregation(slots, decoding, columns, ofRows, scheduler);
        syntax.keys().forEach(groups::addKey);
        scheduler = new Scheduler(slots);
        scheduler.substitute(groups::onGroups);
        Columns keyColumns = groups.keyColumns();
        Function<CallSpec, BoundExpr> aggregates = call -> groups.aggregate(checkAggregate(call));
        ExprBinder beforeItems = aliasBinder(syntax.aliases(), keyColumns, aggregates);
        for (Item.Named item : syntax.expressions()) {
            groups.enterOutput(item.name());
            syntax.aggregatesIn(item).forEach(beforeItems::bind);
        }
        Node having = select.groupBy() == null ? null : select.groupBy().having();
        if (having != null) {
            BoundExpr condition = beforeItems.condition(having, "HAVING");
            if (scheduler.hasCall(condition)) {
                throw ExprBinder.refusal(having, "HAVING runs before window functions; filter on them with QUALIFY");
            }
            selectRows(new Stage.Filter(ExprBinder.at(having, () -> scheduler.slotOf(condition, "HAVING"))));
        }
        ExprBinder binder = binder(finder(groups::valueOf, keyColumns, outputs, columns), aggregates);
        select(select, items, outputs, binder, groups::isIdentifiedBy);
        scheduler.substitute(null);
        scheduler.follow(groups.finish());
    }

    /** @param isUnique whether no two rows can have the same values in some slots */
    private void select(
            Step.Select select,
            List<Item> items,
            Columns outputs,
            ExprBinder binder,
            Predicate<Set<Integer>> isUnique) {
        SelectList list = new SelectList(columns, outputs, binder, scheduler, slots, decoding);
        list.add(items, traps);
        Node qualify = select.qualify();
        Stage.Filter filter = qualify == null
                ? null
                : new Stage.Filter(ExprBinder.at(
                        qualify, () -> scheduler.slotOf(binder.condition(qualify, "QUALIFY"), "QUALIFY")));
        Stage.Sort sorting = null;
        if (!select.orderBy().isEmpty()) {
            List<WindowKeys.Sort> keys = list.sortKeys(select.orderBy(), isUnique);
            keys.forEach(sort -> slots.noteKey(sort.key()));
            sorting = new Stage.Sort(scheduler.arrange(new WindowKeys(List.of(), keys), "ORDER BY"));
        }
        Step.Distinct distinct = select.distinct();
        List<BoundExpr> distinctKeys =
                distinct == null ? null : ExprBinder.at(distinct.place(), () -> list.distinctKeys(distinct.keys()));
        Stage.Limit limit = new Stage.Limit(select.offset(), select.limit());
        if (qualify != null && filter != null) {
            filter(filter, qualify, binder);
        }
        if (sorting != null) {
            sameRows = false;
            scheduler.sort(sorting, distinctKeys == null ? limit.rowsWanted() : Long.MAX_VALUE);
        }
        if (distinctKeys != null) {
            keepFirstOfEach(distinctKeys);
        }
        if (select.offset() > 0 || select.limit() != Step.Select.NO_LIMIT) {
            selectRows(limit);
        }
    }

    private void keepFirstOfEach(List<BoundExpr> keys) {
        keys.forEach(slots::noteKey);
        CallSpec call = CallSpec.of("row_number");
        CallSite site = new CallSite(
                call,
                List.of(),
                Map.of(),
                decoding::values,
                null,
                List.of(),
                new WindowKeys(keys, List.of()),
                new BoundFrame(FrameRule.PARTITION, List.of()));
        BoundExpr number =
                Objects.requireNonNull(Registry.byName().get(call.function())).bind(site);
        selectRows(new Stage.Filter(scheduler.slotOf(Scalars.apply("=", number, Constants.of(1L)), "DISTINCT")));
    }

    private ExprBinder binder(Columns... visible) {
        return binder(finder(slots::expr, visible), refusing(ExprBinder::needsWindow));
    }

    private ExprBinder aliasBinder(
            List<Item.Named> items, Columns preferred, Function<CallSpec, BoundExpr> aggregates) {
        return new AliasScope(slots, columns, preferred, items, finder -> binder(finder, aggregates)).binder();
    }

    private ExprBinder binder(Function<Node.ColumnRef, BoundExpr> finder, Function<CallSpec, BoundExpr> aggregates) {
        return new ExprBinder(finder, functions, interned, slots::noteKey, decoding, traps, aggregates);
    }

    private static Function<Node.ColumnRef, BoundExpr> finder(IntFunction<BoundExpr> valueOfSlot, Columns... visible) {
        return reference ->
                valueOfSlot.apply(Columns.require(reference, visible).slot());
    }

    /** For a place where no aggregate can stand. The complaint is made of the function's name. */
    private Function<CallSpec, BoundExpr> refusing(Function<String, RequestException> complaint) {
        return call -> {
            throw complaint.apply(checkAggregate(call).function());
        };
    }

    private CallSpec checkAggregate(CallSpec call) {
        if (!GroupSyntax.mayAggregate(Objects.requireNonNull(functions.get(call.function())))) {
            throw ExprBinder.needsWindow(call.function());
        }
        return call;
    }

    private final class CurrentScope implements Step.Scope {
        private final ExprBinder types = new ExprBinder(
                reference -> slots.expr(Columns.require(reference, columns).slot()),
                functions,
                new HashMap<>(),
                key -> {},
                decoding,
                new Traps(),
                refusing(ExprBinder::needsWindow));

        @Override
        public List<String> names() {
            return columns.names();
        }

        @Override
        public Field typeOf(Node node) {
            return types.typeOf(node).field();
        }
    }
}
