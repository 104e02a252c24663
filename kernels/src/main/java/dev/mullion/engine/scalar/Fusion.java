package dev.mullion.engine.scalar;

import dev.mullion.engine.column.Lane;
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
 * Many element-wise operations as one, whose operands are the columns and calls that they read. A sum or a {@code CASE} of
 * thousands of terms is thereby shallow to all that walks terms, and needs few lanes: the taller operand is computed
 * first (Sethi and Ullman, 1970), and a lane is reused after its last reader. Each operation keeps its own kernel, so
 * results and faults are those of the term as it was.
 */
public final class Fusion implements ScalarKernel {
    /** The most operands that one operation should have, since all their lanes are held at once. */
    static final int WIDEST = 64;

    private static final AtomicLong NAMES = new AtomicLong();

    private final List<Step> steps;
    private final int[] laneOfStep;
    private final int lanes;

    /** @param operands each the index of an earlier step, or the complement of that of the fused term's operand */
    private record Step(Term term, int[] operands) {}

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

    /** A term with the same values. It is equal to no other, and is not fused again. */
    public static Term of(Term root) {
        if (!isFusable(root)) {
            return root;
        }
        Compiler compiler = new Compiler(root);
        Operation fused =
                new Operation.Elementwise("fused " + NAMES.incrementAndGet(), new Fusion(compiler.steps), true);
        return new Term(fused, List.copyOf(compiler.leaves.keySet()), root.type()).withLevels(root.levels());
    }

    private static boolean isFusable(Term term) {
        return term.operation() instanceof Operation.Elementwise operation && !(operation.kernel() instanceof Fusion);
    }

    @Override
    public void apply(Lane[] given, int rows, Lane out) {
        Lane[] own = Stream.generate(Lane::new).limit(lanes).toArray(Lane[]::new);
        for (int at = 0; at < steps.size(); at++) {
            Step step = steps.get(at);
            Lane result = at == steps.size() - 1 ? out : own[laneOfStep[at]].reset(rows);
            if (step.term.operation() instanceof Operation.Elementwise operation) {
                Lane[] in = new Lane[step.operands.length];
                for (int k = 0; k < in.length; k++) {
                    in[k] = step.operands[k] < 0 ? given[~step.operands[k]] : own[laneOfStep[step.operands[k]]];
                }
                operation.run(in, rows, result);
            } else {
                Constants.fill(step.term, rows, result);
            }
        }
    }

    /** Lists the steps of a term of any depth, without recursion. */
    private static final class Compiler {
        final List<Step> steps = new ArrayList<>();
        final Map<Term, Integer> leaves = new LinkedHashMap<>();
        private final IdentityHashMap<Term, Integer> heights = new IdentityHashMap<>();
        private final IdentityHashMap<Term, Integer> stepOfTerm = new IdentityHashMap<>();

        Compiler(Term root) {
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
                Term operand = visit.term.operands().get(visit.order[visit.done]);
                Integer known = stepOfTerm.get(operand);
                if (known != null) {
                    visit.take(known);
                } else if (isFusable(operand) || Constants.isConstant(operand)) {
                    path.push(new Visit(operand));
                } else {
                    visit.take(~leaves.computeIfAbsent(operand, leaf -> leaves.size()));
                }
            }
        }

        /** A constant or a small operation on leaves is computed again for each reader, which spares its lane meanwhile. */
        private int add(Visit visit) {
            if (height(visit.term) > 1 || visit.operands.length > 2) {
                stepOfTerm.put(visit.term, steps.size());
            }
            steps.add(new Step(visit.term, visit.operands));
            return steps.size() - 1;
        }

        private void measure(Term root) {
            Deque<Term> pending = new ArrayDeque<>(List.of(root));
            while (!pending.isEmpty()) {
                Term term = pending.element();
                int waiting = pending.size();
                int tallest = 0;
                for (Term operand : term.operands()) {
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

        private int height(Term term) {
            return Objects.requireNonNullElse(heights.get(term), 0);
        }

        /** A term whose operands are being listed, the tallest first. */
        private final class Visit {
            final Term term;
            final int[] order;
            final int[] operands;
            int done;

            Visit(Term term) {
                this.term = term;
                operands = new int[term.operands().size()];
                order = IntStream.range(0, operands.length)
                        .boxed()
                        .sorted(Comparator.comparingInt(
                                k -> -height(term.operands().get(k))))
                        .mapToInt(Integer::intValue)
                        .toArray();
            }

            void take(int step) {
                operands[order[done++]] = step;
            }
        }
    }
}
