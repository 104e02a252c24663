package dev.mullion.engine.scalar;

import dev.mullion.engine.column.lane.Lane;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Many element-wise operations as one, whose operands are the columns and calls that they read. A sum or a {@code CASE}
 * of thousands of expressions is thereby shallow to all that walks expressions, and needs few lanes: the taller operand
 * is computed first (Sethi and Ullman, 1970), and a lane is reused after its last reader. Each operation keeps its own
 * kernel, so results and faults are those of the expression as it was.
 */
public final class Fusion implements ScalarKernel {
    /** The most operands that one operation should have, since all their lanes are held at once. */
    public static final int WIDEST = 64;

    private static final AtomicLong NAMES = new AtomicLong();

    private final List<Step> steps;
    private final int[] laneOfStep;
    private final int lanes;

    /**
     * @param operands each the index of an earlier step, or the complement of that of the fused expression's operand
     */
    private record Step(BoundExpr expr, int[] operands) {}

    private Fusion(List<Step> steps) {
        this.steps = steps;
        int[] lastReader = new int[steps.size()];
        for (int at = 0; at < steps.size(); at++) {
            for (int operand : steps.get(at).operands) {
                if (operand >= 0) {
                    lastReader[operand] = at;
                }
            }
        }
        laneOfStep = new int[steps.size()];
        Deque<Integer> free = new ArrayDeque<>();
        int count = 0;
        for (int at = 0; at < steps.size(); at++) {
            laneOfStep[at] = free.isEmpty() ? count++ : free.pop();
            for (int operand : steps.get(at).operands) {
                if (operand >= 0 && lastReader[operand] == at) {
                    lastReader[operand] = -1;
                    free.push(laneOfStep[operand]);
                }
            }
        }
        lanes = count;
    }

    /** An expression with the same values. It is equal to no other, and is not fused again. */
    public static BoundExpr of(BoundExpr root) {
        if (!isFusable(root)) {
            return root;
        }
        Compiler compiler = new Compiler(root);
        Operation fused =
                new Operation.Elementwise("fused " + NAMES.incrementAndGet(), new Fusion(compiler.steps), true);
        return new BoundExpr(fused, List.copyOf(compiler.leaves.keySet()), root.type()).withLevels(root.levels());
    }

    private static boolean isFusable(BoundExpr expr) {
        return expr.operation() instanceof Operation.Elementwise operation && !(operation.kernel() instanceof Fusion);
    }

    @Override
    public void apply(Lane[] given, int rows, Lane out) {
        Lane[] own = Stream.generate(Lane::new).limit(lanes).toArray(Lane[]::new);
        for (int at = 0; at < steps.size(); at++) {
            Step step = steps.get(at);
            Lane result = at == steps.size() - 1 ? out : own[laneOfStep[at]].reset(rows);
            if (step.expr.operation() instanceof Operation.Elementwise operation) {
                Lane[] in = new Lane[step.operands.length];
                for (int k = 0; k < in.length; k++) {
                    in[k] = step.operands[k] < 0 ? given[~step.operands[k]] : own[laneOfStep[step.operands[k]]];
                }
                operation.run(in, rows, result);
            } else {
                Constants.fill(step.expr, rows, result);
            }
        }
    }

    /** Lists the steps of an expression of any depth, without recursion. */
    private static final class Compiler {
        final List<Step> steps = new ArrayList<>();
        final Map<BoundExpr, Integer> leaves = new LinkedHashMap<>();
        private final IdentityHashMap<BoundExpr, Integer> heights = new IdentityHashMap<>();
        private final IdentityHashMap<BoundExpr, Integer> stepOfExpr = new IdentityHashMap<>();

        Compiler(BoundExpr root) {
            measure(root);
            Deque<Visit> path = new ArrayDeque<>(List.of(new Visit(root)));
            while (!path.isEmpty()) {
                Visit visit = path.element();
                if (visit.done == visit.order.length) {
                    path.pop();
                    int step = add(visit);
                    if (!path.isEmpty()) {
                        path.element().take(step);
                    }
                    continue;
                }
                BoundExpr operand = visit.expr.operands().get(visit.order[visit.done]);
                Integer known = stepOfExpr.get(operand);
                if (known != null) {
                    visit.take(known);
                } else if (isFusable(operand) || Constants.isConstant(operand)) {
                    path.push(new Visit(operand));
                } else {
                    visit.take(~leaves.computeIfAbsent(operand, leaf -> leaves.size()));
                }
            }
        }

        /**
         * A constant or a small operation on leaves is computed again for each reader, which spares its lane meanwhile.
         */
        private int add(Visit visit) {
            if (height(visit.expr) > 1 || visit.operands.length > 2) {
                stepOfExpr.put(visit.expr, steps.size());
            }
            steps.add(new Step(visit.expr, visit.operands));
            return steps.size() - 1;
        }

        private void measure(BoundExpr root) {
            Deque<BoundExpr> pending = new ArrayDeque<>(List.of(root));
            while (!pending.isEmpty()) {
                BoundExpr expr = pending.element();
                int waiting = pending.size();
                int tallest = 0;
                for (BoundExpr operand : expr.operands()) {
                    if (isFusable(operand) && !heights.containsKey(operand)) {
                        pending.push(operand);
                    }
                    tallest = Math.max(tallest, height(operand));
                }
                if (pending.size() == waiting) {
                    heights.put(pending.pop(), tallest + 1);
                }
            }
        }

        private int height(BoundExpr expr) {
            return Objects.requireNonNullElse(heights.get(expr), 0);
        }

        /** An expression whose operands are being listed, the tallest first. */
        private final class Visit {
            final BoundExpr expr;
            final int[] order;
            final int[] operands;
            int done;

            Visit(BoundExpr expr) {
                this.expr = expr;
                operands = new int[expr.operands().size()];
                order = IntStream.range(0, operands.length)
                        .boxed()
                        .sorted(Comparator.comparingInt(
                                k -> -height(expr.operands().get(k))))
                        .mapToInt(Integer::intValue)
                        .toArray();
            }

            void take(int step) {
                operands[order[done++]] = step;
            }
        }
    }
}
