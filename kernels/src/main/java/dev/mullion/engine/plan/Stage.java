package dev.mullion.engine.plan;

import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/**
 * One pass over the table. Given the slots that it reads, it can run alone.
 *
 * <p>Only {@code Execution}, {@code DiskRun}, {@code Computed}, {@link Explanation} and {@code FragmentPlanner} tell
 * the kinds apart, so a new kind needs a case in each. All other code asks the methods here.
 */
public sealed interface Stage {
    Set<Integer> reads();

    /** The same work on other slots, to which the function maps all that it reads and writes. */
    Stage onSlots(IntUnaryOperator slots);

    /** The columns that it computes. */
    default List<Assignment> assignments() {
        return List.of();
    }

    default List<Integer> writes() {
        return assignments().stream().map(Assignment::slot).toList();
    }

    /** The stage without the columns that are not needed, or nothing if it is then left with no work. */
    default Optional<Stage> keeping(IntPredicate isNeeded) {
        return Optional.of(this);
    }

    /** The window in whose order it sees the rows, if it has one. */
    default Optional<WindowOrder> windowOrder() {
        return Optional.empty();
    }

    /** The expressions that run a kernel. */
    default List<BoundExpr> callExprs() {
        return exprsIn(assignments()).stream()
                .filter(expr -> expr.operation() instanceof WindowOperation.Evaluate)
                .toList();
    }

    default List<WindowOperation.Evaluate> calls() {
        return callExprs().stream()
                .map(expr -> (WindowOperation.Evaluate) expr.operation())
                .toList();
    }

    default List<Requirement> requirements() {
        return calls().stream().map(call -> call.kernel().requirement()).toList();
    }

    default boolean needsPeers() {
        return requirements().stream().anyMatch(Requirement::needsPeers);
    }

    /** The runs of the window operator that it takes. */
    default List<Windowed> windows() {
        return List.of();
    }

    /** Whether it drops or moves the rows of every slot, so that no sort index from before it holds afterwards. */
    default boolean changesRows() {
        return false;
    }

    /** Whether the rows that stay may come out in another order. */
    default boolean reordersRows() {
        return false;
    }

    /** How many of the first rows can affect its result. */
    default long rowsWanted() {
        return Long.MAX_VALUE;
    }

    /** A slot and the expression that fills it. */
    record Assignment(int slot, BoundExpr expr) {}

    /** Computes columns whose rows depend on the same row alone. */
    record Project(List<Assignment> assignments) implements Stage {
        @Override
        public Set<Integer> reads() {
            return slotsIn(assignments);
        }

        @Override
        public Stage onSlots(IntUnaryOperator slots) {
            return new Project(new Renumbering(slots).of(assignments));
        }

        @Override
        public Optional<Stage> keeping(IntPredicate isNeeded) {
            return needed(assignments, isNeeded).map(Project::new);
        }
    }

    /** Computes columns from calls on one window. It gives the same on any subset of whole partitions. */
    record Windowed(WindowOrder window, List<Assignment> assignments) implements Stage {
        @Override
        public Set<Integer> reads() {
            Set<Integer> slots = slotsIn(assignments);
            slots.addAll(window.slots());
            return slots;
        }

        @Override
        public Stage onSlots(IntUnaryOperator slots) {
            Renumbering renumbering = new Renumbering(slots);
            return new Windowed(renumbering.of(window), renumbering.of(assignments));
        }

        @Override
        public Optional<Stage> keeping(IntPredicate isNeeded) {
            return needed(assignments, isNeeded).map(kept -> new Windowed(window, kept));
        }

        @Override
        public Optional<WindowOrder> windowOrder() {
            return Optional.of(window);
        }

        @Override
        public List<Windowed> windows() {
            return List.of(this);
        }
    }

    /**
     * Keeps the first row of each group, and gives it the group's aggregates. Without keys there is one group even if
     * there are no rows, and the other slots are then null.
     *
     * @param windows whose calls have one result for a whole partition. All are partitioned by the keys, and there is
     *     one for each order in which aggregates want their rows
     */
    record Grouped(List<Integer> keys, List<Windowed> windows) implements Stage {
        public Grouped {
            windows = windows.isEmpty() ? List.of(new Windowed(new WindowOrder(keys, List.of()), List.of())) : windows;
        }

        @Override
        public Set<Integer> reads() {
            Set<Integer> slots = new LinkedHashSet<>();
            windows.forEach(window -> slots.addAll(window.reads()));
            return slots;
        }

        @Override
        public List<Assignment> assignments() {
            return windows.stream()
                    .flatMap(window -> window.assignments().stream())
                    .toList();
        }

        @Override
        public Stage onSlots(IntUnaryOperator slots) {
            return new Grouped(
                    keys.stream().map(slots::applyAsInt).toList(),
                    windows.stream()
                            .flatMap(window -> window.onSlots(slots).windows().stream())
                            .toList());
        }

        @Override
        public Optional<Stage> keeping(IntPredicate isNeeded) {
            return Optional.of(new Grouped(
                    keys,
                    windows.stream()
                            .flatMap(window -> window.keeping(isNeeded).stream())
                            .flatMap(window -> window.windows().stream())
                            .toList()));
        }

        @Override
        public boolean changesRows() {
            return true;
        }
    }

    /**
     * Fills a boolean slot that is true on the first {@code count} rows of each partition and their peers, and on as
     * few others as is cheap. On a subset of the rows it is no less true, so it runs on any page or task alone.
     *
     * @param countsPeersOnce whether peers count as one row
     */
    record TopN(WindowOrder window, long count, boolean countsPeersOnce, int slot) implements Stage {
        @Override
        public Set<Integer> reads() {
            return Set.copyOf(window.slots());
        }

        @Override
        public List<Integer> writes() {
            return List.of(slot);
        }

        @Override
        public Stage onSlots(IntUnaryOperator slots) {
            return new TopN(new Renumbering(slots).of(window), count, countsPeersOnce, slots.applyAsInt(slot));
        }
    }

    /** A stage that computes no column, and chooses which rows go on and in what order. */
    sealed interface Selection extends Stage {
        @Override
        default boolean changesRows() {
            return true;
        }
    }

    /** Keeps the rows where a boolean slot is true. */
    record Filter(int condition) implements Selection {
        @Override
        public Set<Integer> reads() {
            return Set.of(condition);
        }

        @Override
        public Stage onSlots(IntUnaryOperator slots) {
            return new Filter(slots.applyAsInt(condition));
        }
    }

    /** Sorts stably, by a window order without partition keys. */
    record Sort(WindowOrder order) implements Selection {
        @Override
        public Set<Integer> reads() {
            return Set.copyOf(order.slots());
        }

        @Override
        public Stage onSlots(IntUnaryOperator slots) {
            return new Sort(new Renumbering(slots).of(order));
        }

        @Override
        public boolean reordersRows() {
            return true;
        }
    }

    /** Skips {@code offset} rows, and keeps at most {@code count} of the rest. */
    record Limit(long offset, long count) implements Selection {
        @Override
        public Set<Integer> reads() {
            return Set.of();
        }

        @Override
        public Stage onSlots(IntUnaryOperator slots) {
            return this;
        }

        @Override
        public long rowsWanted() {
            return offset + Math.min(count, Long.MAX_VALUE - offset);
        }
    }

    private static Optional<List<Assignment>> needed(List<Assignment> assignments, IntPredicate isNeeded) {
        List<Assignment> kept =
                assignments.stream().filter(each -> isNeeded.test(each.slot())).toList();
        return kept.isEmpty() ? Optional.empty() : Optional.of(kept);
    }

    static Set<BoundExpr> exprsIn(List<Assignment> assignments) {
        Set<BoundExpr> found = new LinkedHashSet<>();
        assignments.forEach(assignment -> collect(assignment.expr, found));
        return found;
    }

    private static void collect(BoundExpr expr, Set<BoundExpr> found) {
        if (found.add(expr)) {
            expr.operands().forEach(operand -> collect(operand, found));
        }
    }

    static Set<Integer> slotsIn(List<Assignment> assignments) {
        Set<Integer> slots = new LinkedHashSet<>();
        for (BoundExpr expr : exprsIn(assignments)) {
            if (expr.operation() instanceof Operation.Input input) {
                slots.add(input.slot());
            }
        }
        return slots;
    }
}
