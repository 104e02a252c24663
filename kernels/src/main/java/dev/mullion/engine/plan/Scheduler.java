package dev.mullion.engine.plan;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.function.WindowOperation.Evaluate;
import dev.mullion.engine.function.WindowOperation.Lookup;
import dev.mullion.engine.function.WindowOperation.View;
import dev.mullion.engine.function.position.Ranking;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.model.RequestException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Shares expressions out among stages. All calls on one window that can be computed at the same time go into one stage,
 * along with the fixed-width arithmetic inside and around them, which thus runs while a tile is in the cache. Whatever
 * else a stage needs gets a slot of its own in an earlier one.
 */
final class Scheduler {
    private static final long MOST_FIRST_ROWS = 1 << 16;

    /** These are told apart by a linear search. */
    private static final long MOST_FIRST_PEER_GROUPS = 1 << 7;

    private final Slots slots;
    private final List<Stage> stages = new ArrayList<>();

    /** The stages since the last selection, by the number of stages that must run before them. */
    private final List<Map<Optional<WindowOrder>, List<Assignment>>> levels = new ArrayList<>();

    private final Map<Integer, Integer> levelOfSlot = new HashMap<>();
    private final Map<BoundExpr, Integer> slotOfExpr = new HashMap<>();
    private final Map<BoundExpr, Needs> needs = new HashMap<>();
    private final Map<BoundExpr, BoundExpr> rewrittenForTiles = new HashMap<>();
    private final Map<BoundExpr, BoundExpr> rewrittenForRows = new HashMap<>();
    private @Nullable UnaryOperator<BoundExpr> substitution;

    /**
     * What an expression asks of its stage, leaving aside the insides of its calls.
     *
     * @param window that of one of its calls, if it has any
     * @param fitsTile whether all its values are fixed-width and all its calls share the window
     * @param hasCall whether it has a call, even one behind a function of whole columns
     * @param hasView whether it is computed from a {@link View}, whose numbers mean nothing in another stage
     */
    private record Needs(@Nullable WindowKeys window, boolean fitsTile, boolean hasCall, boolean hasView) {}

    Scheduler(Slots slots) {
        this.slots = slots;
    }

    /** The slot that will hold an expression's values. Errors in computing them will carry the name. */
    int slotOf(BoundExpr given, String name) {
        BoundExpr expr = substitution == null ? given : substitution.apply(given);
        if (expr.operation() instanceof Operation.Input input) {
            return input.slot();
        }
        Integer known = slotOfExpr.get(expr);
        if (known != null) {
            return known;
        }
        if (expr.kind() == Kind.OPAQUE && expr.operation() instanceof Operation.Constant) {
            throw new RequestException(
                    "an interval of months, years or calendar days cannot be a column; add it to a date or timestamp");
        }
        WindowKeys keys = expr.operation() instanceof Lookup
                ? needsOf(expr.operands().get(1)).window
                : needsOf(expr).fitsTile ? needsOf(expr).window : null;
        Optional<WindowOrder> window = Optional.ofNullable(keys).map(present -> arrange(present, name));
        BoundExpr local = keys == null ? forRows(expr, name) : forTiles(expr, name);
        Assignment assignment = new Assignment(slots.add(name, expr.type()), local);

        Set<Integer> reads = Stage.slotsIn(List.of(assignment));
        window.ifPresent(windowOrder -> reads.addAll(windowOrder.slots()));
        int level = reads.stream()
                .mapToInt(slot -> levelOfSlot.getOrDefault(slot, -1) + 1)
                .max()
                .orElse(0);
        if (level == levels.size()) {
            levels.add(new LinkedHashMap<>());
        }
        levels.get(level).computeIfAbsent(window, key -> new ArrayList<>()).add(assignment);
        levelOfSlot.put(assignment.slot(), level);
        slotOfExpr.put(expr, assignment.slot());
        return assignment.slot();
    }

    /** Has every expression replaced like this before it is scheduled, or with null no longer. */
    void substitute(@Nullable UnaryOperator<BoundExpr> replacement) {
        substitution = replacement;
    }

    boolean substitutes() {
        return substitution != null;
    }

    /** Puts all that another scheduler was asked for in front of this one's stages. */
    void follow(Scheduler earlier) {
        earlier.flush();
        stages.addAll(0, earlier.stages);
    }

    /** A call, or a lookup of one, as a stage that the caller will add. What it reads is scheduled now. */
    Stage.Windowed alone(BoundExpr call, String name) {
        BoundExpr inLanes = call.operation() instanceof Lookup ? call.operands().get(1) : call;
        WindowOrder window = arrange(Objects.requireNonNull(needsOf(inLanes).window), name);
        BoundExpr local = forTiles(call, name);
        return new Stage.Windowed(window, List.of(new Assignment(slots.add(name, call.type()), local)));
    }

    WindowOrder arrange(WindowKeys keys, String name) {
        return new WindowOrder(
                keys.partition().stream()
                        .map(key -> slotOf(key, name))
                        .distinct()
                        .toList(),
                keys.order().stream()
                        .map(sort ->
                                new WindowOrder.Key(slotOf(sort.key(), name), sort.descending(), sort.nullsFirst()))
                        .toList());
    }

    boolean hasCall(BoundExpr expr) {
        return needsOf(expr).hasCall;
    }

    private Needs needsOf(BoundExpr expr) {
        Needs known = needs.get(expr);
        if (known != null) {
            return known;
        }
        Operation operation = expr.operation();
        WindowKeys window = operation instanceof Evaluate call ? call.window() : null;
        boolean fits = true;
        if (operation instanceof Operation.Columnwise) {
            fits = expr.kind().isFixed(); // It gets a slot of its own, and so is like an input.
        } else if (!(operation instanceof Evaluate
                || operation instanceof View
                || operation instanceof Operation.Constant)) {
            fits = expr.kind().isFixed() && !(operation instanceof Lookup);
            for (BoundExpr operand : expr.operands()) {
                Needs inner = needsOf(operand);
                fits &= inner.fitsTile && (window == null || inner.window == null || window.equals(inner.window));
                window = inner.window == null ? window : inner.window;
            }
        }
        boolean hasView = operation instanceof View
                || (operation instanceof Operation.Elementwise
                        && expr.operands().stream().anyMatch(operand -> needsOf(operand).hasView));
        Needs found = new Needs(
                window, fits, window != null || expr.operands().stream().anyMatch(this::hasCall), hasView);
        needs.put(expr, found);
        return found;
    }

    /** The expression as a windowed stage computes it. */
    private BoundExpr forTiles(BoundExpr expr, String name) {
        return rewrite(expr, rewrittenForTiles, (operand, index) -> {
            boolean needsSlot = expr.operation() instanceof View
                    || operand.operation() instanceof Operation.Columnwise
                    || (expr.operation() instanceof Lookup && index == 0)
                    || ((expr.operation() instanceof Evaluate || needsOf(expr).hasView)
                            && !needsOf(operand).hasView
                            && (hasCall(operand) || !needsOf(operand).fitsTile));
            return needsSlot ? slots.expr(slotOf(operand, name)) : forTiles(operand, name);
        });
    }

    /** The expression as a stage without a window computes it. */
    private BoundExpr forRows(BoundExpr expr, String name) {
        return rewrite(
                expr,
                rewrittenForRows,
                (operand, index) -> operand.operation() instanceof WindowOperation
                                || operand.operation() instanceof Operation.Columnwise
                                || expr.operation() instanceof Operation.Columnwise
                        ? slots.expr(slotOf(operand, name))
                        : forRows(operand, name));
    }

    private static BoundExpr rewrite(
            BoundExpr expr, Map<BoundExpr, BoundExpr> done, BiFunction<BoundExpr, Integer, BoundExpr> replace) {
        BoundExpr result = done.get(expr);
        if (result == null) {
            List<BoundExpr> operands = new ArrayList<>();
            for (BoundExpr operand : expr.operands()) {
                operands.add(replace.apply(operand, operands.size()));
            }
            result = expr.withOperands(operands);
            done.put(expr, result);
        }
        return result;
    }

    /** Adds a stage that changes the rows, after all that was asked for so far. */
    void select(Stage selection) {
        flush();
        stages.add(selection);
    }

    /** Adds a filter. If that bounds a ranking, most rows that it would drop are dropped before they are sorted. */
    void filter(Stage.Filter filter, List<RankBound> bounds) {
        int first = stages.size();
        select(filter);
        for (int at = stages.size() - 1; at >= first; at--) {
            Stage stage = stages.get(at);
            if (stage.windowOrder().isEmpty()) {
                continue;
            }
            // Only the last window can do without rows, and only if it has nothing but rankings.
            WindowOrder window = stage.windowOrder().get();
            if (stage.calls().stream().allMatch(call -> RankBound.ranking(call).isPresent())) {
                for (RankBound bound : bounds) {
                    Optional<Ranking> ranking = bound.rankingIn(stage);
                    if (ranking.isPresent()
                            && keepFirst(at, window, bound.most(), ranking.get().countsPeersOnce())) {
                        return;
                    }
                }
            }
            return;
        }
    }

    /**
     * Adds a sort. If that is by the keys of every window since the last selection, it comes before them instead, and
     * they find their rows in order.
     *
     * @param wanted how many of the first rows are used
     */
    void sort(Stage.Sort sort, long wanted) {
        int first = stages.size();
        flush();
        List<Stage> recent = stages.subList(first, stages.size());
        List<Stage> windowed =
                recent.stream().filter(stage -> stage.windowOrder().isPresent()).toList();
        if (keepFirst(stages.size(), sort.order(), wanted, false)
                || windowed.isEmpty()
                || !windowed.stream()
                        .allMatch(stage ->
                                sortsAs(sort.order(), stage.windowOrder().orElseThrow()))) {
            stages.add(sort);
        } else {
            recent.add(recent.indexOf(windowed.get(0)), sort);
        }
    }

    private static boolean sortsAs(WindowOrder sort, WindowOrder window) {
        List<WindowOrder.Key> keys = sort.order();
        return !keys.isEmpty()
                && sort.slots().equals(window.slots())
                && keys.subList(window.partition().size(), keys.size()).equals(window.order());
    }

    /** Inserts the stages that drop most rows after the first few of each partition, unless those are too many. */
    private boolean keepFirst(int at, WindowOrder window, long count, boolean countsPeersOnce) {
        if (window.order().isEmpty()
                || count < 1
                || count > (countsPeersOnce ? MOST_FIRST_PEER_GROUPS : MOST_FIRST_ROWS)) {
            return false;
        }
        int flags = slots.add("that flag", ValueType.BOOLEAN);
        stages.addAll(at, List.of(new Stage.TopN(window, count, countsPeersOnce, flags), new Stage.Filter(flags)));
        return true;
    }

    private void flush() {
        levels.forEach(level -> level.forEach((window, assignments) -> stages.add(
                window.isPresent() ? new Stage.Windowed(window.get(), assignments) : new Stage.Project(assignments))));
        levels.clear();
        levelOfSlot.clear();
        slotOfExpr.clear();
        rewrittenForTiles.clear();
        rewrittenForRows.clear();
    }

    /** The stages, without the columns that these slots do not depend on. */
    List<Stage> finish(List<Integer> results) {
        flush();
        Set<Integer> needed = new HashSet<>(results);
        Deque<Stage> kept = new ArrayDeque<>();
        for (int i = stages.size() - 1; i >= 0; i--) {
            stages.get(i).keeping(needed::contains).ifPresent(stage -> {
                kept.addFirst(stage);
                needed.addAll(stage.reads());
            });
        }
        return List.copyOf(kept);
    }
}
