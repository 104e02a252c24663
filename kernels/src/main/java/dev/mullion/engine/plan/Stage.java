package dev.mullion.engine.plan;

import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One pass over the table. Given the slots that it reads, it can run alone. */
public sealed interface Stage {
    Set<Integer> reads();

    /** A slot and the expression that fills it. */
    record Assignment(int slot, BoundExpr expr) {}

    /** Computes columns whose rows depend on the same row alone. */
    record Project(List<Assignment> assignments) implements Stage {
        @Override
        public Set<Integer> reads() {
            return slotsIn(assignments);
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

        /** The expressions that run a kernel. */
        public List<BoundExpr> callExprs() {
            return exprsIn(assignments).stream()
                    .filter(expr -> expr.operation() instanceof WindowOperation.Evaluate)
                    .toList();
        }

        public List<WindowOperation.Evaluate> calls() {
            return callExprs().stream()
                    .map(expr -> (WindowOperation.Evaluate) expr.operation())
                    .toList();
        }

        public List<Requirement> requirements() {
            return calls().stream().map(call -> call.kernel().requirement()).toList();
        }

        public boolean needsPeers() {
            return requirements().stream().anyMatch(Requirement::needsPeers);
        }
    }

    /** A stage that changes the rows of every slot, so that no sort index from before it holds afterwards. */
    sealed interface Selection extends Stage {}

    /** Keeps the rows where a boolean slot is true. */
    record Filter(int condition) implements Selection {
        @Override
        public Set<Integer> reads() {
            return Set.of(condition);
        }
    }

    /** Sorts stably, by a window order without partition keys. */
    record Sort(WindowOrder order) implements Selection {
        @Override
        public Set<Integer> reads() {
            return Set.copyOf(order.slots());
        }
    }

    /** Skips {@code offset} rows, and keeps at most {@code count} of the rest. */
    record Limit(long offset, long count) implements Selection {
        @Override
        public Set<Integer> reads() {
            return Set.of();
        }
    }

    private static Set<BoundExpr> exprsIn(List<Assignment> assignments) {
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
