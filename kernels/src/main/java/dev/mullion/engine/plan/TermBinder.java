package dev.mullion.engine.plan;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.ValueType;
import dev.mullion.engine.function.CallSite;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.scalar.Casts;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.SqlTypes;
import dev.mullion.engine.scalar.Term;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.Interval;
import dev.mullion.model.tree.Limits;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.SortSpec;
import dev.mullion.model.tree.Spelling;
import dev.mullion.model.tree.WindowSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Resolves the names in expressions and checks their types. Equal expressions come out as the same {@link Term}. */
final class TermBinder {
    private final Function<Node.ColumnRef, Term> columns;
    private final Map<String, WindowFunction> functions;
    private final IdentityHashMap<Node, Bound> bound = new IdentityHashMap<>();
    private final IdentityHashMap<WindowSpec, WindowKeys> windows = new IdentityHashMap<>();
    private final Map<Term, Term> interned;
    private final Consumer<Term> noteKey;
    private int depth;
    /** The greatest depth reached within the node being bound. */
    private int deepest;

    /** A node that is met again, deeper down, nests as far below that place as it did below the first. */
    private record Bound(Term term, int height) {}

    TermBinder(
            Function<Node.ColumnRef, Term> columns,
            Map<String, WindowFunction> functions,
            Map<Term, Term> interned,
            Consumer<Term> noteKey) {
        this.columns = columns;
        this.functions = functions;
        this.interned = interned;
        this.noteKey = noteKey;
    }

    Term bind(Node node) {
        if (node instanceof Node.Located located) {
            return at(located.place(), () -> bind(located.node()));
        }
        Bound known = bound.get(node);
        int reached = known == null ? depth : depth + known.height;
        Limits.checkNesting(reached);
        if (known != null) {
            deepest = Math.max(deepest, reached);
            return known.term;
        }
        int deepestOutside = deepest;
        deepest = depth++;
        try {
            Term term = interned.computeIfAbsent(bindNew(node), Function.identity());
            bound.put(node, new Bound(term, deepest - reached));
            return term;
        } finally {
            depth--;
            deepest = Math.max(deepest, deepestOutside);
        }
    }

    Term condition(Node node, String clause) {
        Term condition = bind(node);
        if (condition.kind() != Kind.BOOLEAN && condition.kind() != Kind.NULL) {
            throw refusal(node, clause + " needs a true or false condition, not " + condition.type());
        }
        return Casts.to(condition, ValueType.BOOLEAN);
    }

    WindowKeys window(WindowSpec spec) {
        WindowKeys keys = windows.get(spec);
        if (keys == null) {
            keys = new WindowKeys(
                    spec.partitionKeys().stream()
                            .map(key -> checkKey(key, bind(key)))
                            .toList(),
                    spec.sortKeys().stream()
                            .map(sort -> sortKey(sort, bind(sort.key())))
                            .toList());
            windows.put(spec, keys);
            keys.partition().forEach(noteKey);
            keys.order().forEach(sort -> noteKey.accept(sort.key()));
        }
        return keys;
    }

    static WindowKeys.Sort sortKey(SortSpec spec, Term key) {
        return new WindowKeys.Sort(checkKey(spec.key(), key), spec.descending(), spec.nullsAreFirst());
    }

    private static Term checkKey(Node node, Term key) {
        if (key.kind() == Kind.OPAQUE) {
            throw refusal(node, "a value of type " + key.type() + " cannot be a partition or sort key");
        }
        return key;
    }

    private Term bindNew(Node node) {
        if (node instanceof Node.ColumnRef reference) {
            return columns.apply(reference);
        } else if (node instanceof Node.Literal literal) {
            return Constants.of(literal.value());
        } else if (node instanceof Node.Apply apply) {
            return apply(apply);
        } else if (node instanceof Node.Cast cast) {
            return cast(bind(cast.operand()), SqlTypes.named(cast.type()), cast.orNull());
        } else if (node instanceof Node.Over over) {
            return call(over);
        }
        throw new RequestException("a column's position can stand only as a whole key of ORDER BY");
    }

    private static Term cast(Term operand, ValueType type, boolean orNull) {
        if (type.kind() == Kind.DURATION && Constants.valueOf(operand) instanceof String text) {
            Optional<Interval> calendar = Interval.parse(text).filter(Interval::followsCalendar);
            if (calendar.isPresent()) {
                return Constants.of(calendar.get()); // '1 month'::interval is a literal, though no duration.
            }
        }
        return orNull ? Casts.orNull(operand, type) : Casts.to(operand, type);
    }

    private Term apply(Node.Apply apply) {
        String name = apply.function();
        if (!Scalars.has(name)) {
            throw functions.containsKey(name)
                    ? new RequestException(
                            name + " needs a window, as in " + name + "(...) OVER (PARTITION BY ... ORDER BY ...)")
                    : unknownFunction(
                            name,
                            Stream.concat(Scalars.names().stream(), functions.keySet().stream())
                                    .toList());
        }
        List<Term> operands = bindAll(apply.operands());
        return naming(apply.operands(), operands, () -> Scalars.apply(name, operands));
    }

    private Term call(Node.Over over) {
        CallSpec spec = over.call();
        WindowFunction function = functions.get(spec.function());
        if (function == null) {
            throw Scalars.has(spec.function())
                    ? new RequestException(spec.function() + " is not a window function; leave out its OVER")
                    : unknownFunction(spec.function(), functions.keySet());
        }
        List<Term> arguments = bindAll(spec.arguments());
        if (spec.isDistinct()) {
            arguments.forEach(noteKey);
        }
        Term filter = spec.filter() == null ? null : condition(spec.filter(), "FILTER");
        WindowKeys window = window(over.window());
        CallSite site = new CallSite(spec, arguments, filter, window, FrameBinder.bind(over.frame(), window, this));
        return naming(spec.arguments(), arguments, () -> function.bind(site));
    }

    private List<Term> bindAll(List<Node> nodes) {
        List<Term> terms = new ArrayList<>(nodes.size());
        for (Node node : nodes) {
            terms.add(bind(node));
        }
        return terms;
    }

    /** Adds to a complaint about a type the column that has it. */
    private static Term naming(List<Node> nodes, List<Term> terms, Supplier<Term> bind) {
        try {
            return bind.get();
        } catch (RequestException e) {
            for (int i = 0; i < nodes.size(); i++) {
                String type = terms.get(i).type().decoded().toString();
                if (Node.unlocated(nodes.get(i)) instanceof Node.ColumnRef column
                        && e.reason().contains(type)) {
                    String reason = e.reason() + " (column \"" + column.name() + "\" is " + type + ")";
                    throw new RequestException(
                            reason, e.place().orElse(null), e.code().orElse(null));
                }
            }
            throw e;
        }
    }

    private static RequestException unknownFunction(String name, Collection<String> known) {
        return new RequestException("unknown function \"" + name + "\"" + Spelling.hint(name, known));
    }

    /** Gives this place to an error that has none. */
    static <T> T at(String place, Supplier<T> work) {
        try {
            return work.get();
        } catch (RequestException e) {
            throw e.place().isPresent()
                    ? e
                    : new RequestException(e.reason(), place, e.code().orElse(null));
        }
    }

    static <T> T at(Node node, Supplier<T> work) {
        return node instanceof Node.Located located ? at(located.place(), work) : work.get();
    }

    static RequestException refusal(Node node, String reason) {
        return new RequestException(reason, node instanceof Node.Located located ? located.place() : null, null);
    }
}
