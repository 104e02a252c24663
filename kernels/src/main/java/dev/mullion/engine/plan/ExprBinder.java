package dev.mullion.engine.plan;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.WindowFunction;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Fusion;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.Scalars;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.IntervalKeys;
import dev.mullion.engine.scalar.cast.SqlTypes;
import dev.mullion.model.Frame;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.FrameSpec;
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
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the names in expressions and checks their types. Equal expressions come out as the same {@link BoundExpr}.
 */
final class ExprBinder {
    /** A chain of more links is bound in a loop and fused, so that it does not count as nesting. */
    private static final int LONGEST_NESTED_CHAIN = 32;

    /**
     * A fused expression holds a lane for each column or call that it reads, so a chain is cut into this many at most.
     */
    private static final int MOST_SEGMENTS = 32;

    private static final int SHORTEST_SEGMENT = 256;

    private final Function<Node.ColumnRef, BoundExpr> columns;
    private final Map<String, WindowFunction> functions;
    private final IdentityHashMap<Node, Bound> bound = new IdentityHashMap<>();
    private final IdentityHashMap<WindowSpec, WindowKeys> windows = new IdentityHashMap<>();
    private final Map<BoundExpr, BoundExpr> interned;
    private final Consumer<BoundExpr> noteKey;
    private final Decoding decoding;
    private final Traps traps;
    private final CallBinder calls;
    private final Function<CallSpec, BoundExpr> aggregates;
    private @Nullable String place;
    private int depth;
    /** The greatest depth reached within the node being bound. */
    private int deepest;

    /**
     * A node that is met again, deeper down, nests as far below that place as it did below the first.
     *
     * @param endsChain whether a longer chain should start from this expression, and not look inside it
     */
    private record Bound(BoundExpr expr, int height, boolean endsChain) {}

    /** @param aggregates binds or refuses a call of a known function that has no window */
    ExprBinder(
            Function<Node.ColumnRef, BoundExpr> columns,
            Map<String, WindowFunction> functions,
            Map<BoundExpr, BoundExpr> interned,
            Consumer<BoundExpr> noteKey,
            Decoding decoding,
            Traps traps,
            Function<CallSpec, BoundExpr> aggregates) {
        this.aggregates = aggregates;
        this.decoding = decoding;
        this.traps = traps;
        this.columns = columns;
        this.functions = functions;
        this.interned = interned;
        this.noteKey = noteKey;
        calls = new CallBinder(this, functions, noteKey, decoding, traps);
    }

    BoundExpr bind(Node node) {
        if (node instanceof Node.Located located) {
            return within(located, () -> bind(located.node()));
        }
        Bound known = bound.get(node);
        int reached = known == null ? depth : depth + known.height;
        Limits.checkNesting(reached);
        if (known != null) {
            deepest = Math.max(deepest, reached);
            return known.expr;
        }
        int deepestOutside = deepest;
        deepest = depth++;
        try {
            List<Node> links = Chains.endingIn(node, this::endsChain);
            boolean isLong = links.size() > LONGEST_NESTED_CHAIN;
            BoundExpr expr = interned.computeIfAbsent(
                    isLong ? bindChain(links) : bindNew(node, this::bind), Function.identity());
            bound.put(node, new Bound(expr, deepest - reached, isLong));
            return expr;
        } finally {
            depth--;
            deepest = Math.max(deepest, deepestOutside);
        }
    }

    private boolean endsChain(Node node) {
        Bound known = bound.get(node);
        return known != null && known.endsChain;
    }

    private BoundExpr bindChain(List<Node> links) {
        int segment = Math.max(SHORTEST_SEGMENT, links.size() / MOST_SEGMENTS + 1);
        BoundExpr expr = bind(Objects.requireNonNull(Chains.previous(links.get(0))));
        for (int i = 0; i < links.size(); i++) {
            Node link = links.get(i);
            Node previous = Chains.previous(link);
            BoundExpr soFar = expr;
            expr = within(
                    link, () -> bindNew(Node.unlocated(link), operand -> operand == previous ? soFar : bind(operand)));
            expr = (i + 1) % segment == 0 || i + 1 == links.size() ? Fusion.of(expr) : expr;
        }
        deepest += (links.size() - 1) / segment;
        Limits.checkNesting(deepest);
        return expr;
    }

    /**
     * The type of a node's values. A dialect asks this of every link of a chain in turn, so a tall expression is remembered by
     * its type alone, and a binder that was asked is good for nothing else.
     */
    ValueType typeOf(Node node) {
        BoundExpr expr = bind(node);
        Node bare = Node.unlocated(node);
        if (Objects.requireNonNull(bound.get(bare)).height > LONGEST_NESTED_CHAIN / 2
                && Chains.previous(bare) != null) {
            BoundExpr standIn =
                    Constants.isConstant(expr) ? expr : new BoundExpr(new Operation.Input(-1), List.of(), expr.type());
            bound.put(bare, new Bound(standIn, 0, true));
        }
        return decoding.values(expr).type();
    }

    /** Does the work with the node's place, if it has one, as that of errors and warnings. */
    private BoundExpr within(Node node, Supplier<BoundExpr> work) {
        String outer = place;
        place = node instanceof Node.Located located ? located.place() : outer;
        try {
            return at(node, work);
        } finally {
            place = outer;
        }
    }

    BoundExpr condition(Node node, String clause) {
        BoundExpr condition = decoding.values(bind(node));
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

    WindowKeys.Sort sortKey(SortSpec spec, BoundExpr key) {
        return new WindowKeys.Sort(checkKey(spec.key(), key), spec.descending(), spec.nullsAreFirst());
    }

    /** Binds a call on whole partitions. */
    BoundExpr total(CallSpec call, List<BoundExpr> partition) {
        // A frame keeps a call's order its own, which mode needs to break a tie.
        FrameSpec frame = call.function().equals("mode")
                ? FrameSpec.of(FrameSpec.Unit.ROWS, Frame.UNBOUNDED_PRECEDING, Frame.UNBOUNDED_FOLLOWING)
                : null;
        return calls.bind(call, () -> new WindowKeys(partition, List.of()), frame, place);
    }

    private WindowKeys window(WindowSpec spec, @Nullable FrameSpec frame) {
        WindowKeys keys = window(spec);
        if (frame != null
                && frame.unit() == FrameSpec.Unit.RANGE
                && (frame.start().offset() != null || frame.end().offset() != null)
                && keys.order().stream().anyMatch(sort -> IntervalKeys.isKey(sort.key()))) {
            throw new RequestException(
                    "RANGE cannot measure an offset on a sort key of calendar intervals; use ROWS or GROUPS");
        }
        return keys;
    }

    private BoundExpr checkKey(Node node, BoundExpr stored) {
        BoundExpr key = decoding.key(stored);
        if (key.kind() == Kind.OPAQUE) {
            throw refusal(node, "a value of type " + key.type() + " cannot be a partition or sort key");
        }
        return key;
    }

    private BoundExpr bindNew(Node node, Function<Node, BoundExpr> operands) {
        if (node instanceof Node.ColumnRef reference) {
            return columns.apply(reference);
        } else if (node instanceof Node.Literal literal) {
            return Constants.of(literal.value());
        } else if (node instanceof Node.Apply apply) {
            return apply(apply, operands);
        } else if (node instanceof Node.Cast cast) {
            BoundExpr operand = operands.apply(cast.operand());
            ValueType type = SqlTypes.named(cast.type());
            return cast(decoding.toCast(operand, type, cast.orNull()), type, cast.orNull());
        } else if (node instanceof Node.Over over) {
            return calls.bind(over.call(), () -> window(over.window(), over.frame()), over.frame(), place);
        } else if (node instanceof Node.Aggregated aggregated) {
            calls.function(aggregated.call().function());
            return aggregates.apply(aggregated.call());
        }
        throw new RequestException("a column's position can stand only as a whole key of ORDER BY or GROUP BY");
    }

    private static BoundExpr cast(BoundExpr operand, ValueType type, boolean orNull) {
        if (type.kind() == Kind.DURATION && Constants.valueOf(operand) instanceof String text) {
            Optional<Interval> calendar = Interval.parse(text).filter(Interval::followsCalendar);
            if (calendar.isPresent()) {
                return Constants.of(calendar.get()); // '1 month'::interval is a literal, though no duration.
            }
        }
        return orNull ? Casts.orNull(operand, type) : Casts.to(operand, type);
    }

    private BoundExpr apply(Node.Apply apply, Function<Node, BoundExpr> binder) {
        String name = apply.function();
        if (!Scalars.has(name)) {
            if (functions.containsKey(name)) {
                return aggregates.apply(CallSpec.of(name, apply.operands()));
            }
            throw unknownFunction(
                    name,
                    Stream.concat(Scalars.names().stream(), functions.keySet().stream())
                            .toList());
        }
        List<BoundExpr> operands = decoding.operands(name, bindAll(apply.operands(), binder));
        BoundExpr result = naming(apply.operands(), operands, () -> Scalars.apply(name, operands));
        traps.checkFunction(apply, operands, place);
        return result;
    }

    static List<BoundExpr> bindAll(List<Node> nodes, Function<Node, BoundExpr> binder) {
        List<BoundExpr> exprs = new ArrayList<>(nodes.size());
        for (Node node : nodes) {
            exprs.add(binder.apply(node));
        }
        return exprs;
    }

    /** Adds to a complaint about a type the column that has it. */
    static BoundExpr naming(List<Node> nodes, List<BoundExpr> exprs, Supplier<BoundExpr> bind) {
        try {
            return bind.get();
        } catch (RequestException e) {
            for (int i = 0; i < nodes.size(); i++) {
                String type = exprs.get(i).type().decoded().toString();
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

    static RequestException needsWindow(String name) {
        return new RequestException(
                name + " needs a window, as in " + name + "(...) OVER (PARTITION BY ... ORDER BY ...)");
    }

    static RequestException unknownFunction(String name, Collection<String> known) {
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
