package dev.mullion.engine.window;

import dev.mullion.engine.function.WindowOperation.Lookup;
import dev.mullion.engine.function.WindowOperation.View;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A stage's expressions as a flat list of instructions, each computed once, on as few lanes as their lifetimes allow.
 */
public final class Program {
    private final List<Assignment> assignments;
    private final Set<BoundExpr> given;
    private final List<Instruction> instructions = new ArrayList<>();
    private final List<BoundExpr> inputs = new ArrayList<>();
    private final int prologue;
    private int lanes;

    /**
     * @param input the index among {@link #inputs} if the expression is read from a column, or else -1
     * @param owner the first assignment that needs the expression
     * @param outputs the assignments whose result it is
     */
    record Instruction(BoundExpr expr, int input, int[] operandLanes, int lane, int owner, List<Integer> outputs) {}

    public Program(List<Assignment> assignments) {
        this(assignments, Set.of(), expr -> false);
    }

    /**
     * @param given calls whose results are known, so that their operands are left out
     * @param isEarly the expressions to compute first, inputs before others, all of which are at hand when the prologue
     *     ends
     */
    Program(List<Assignment> assignments, Set<BoundExpr> given, Predicate<BoundExpr> isEarly) {
        this.assignments = assignments;
        this.given = given;
        Map<BoundExpr, Integer> owners = new LinkedHashMap<>();
        Map<BoundExpr, List<Integer>> outputs = new HashMap<>();
        for (int i = 0; i < assignments.size(); i++) {
            BoundExpr result = computed(assignments.get(i));
            list(result, i, owners);
            outputs.computeIfAbsent(result, expr -> new ArrayList<>()).add(i);
        }
        List<BoundExpr> early = owners.keySet().stream()
                .filter(isEarly)
                .sorted(Comparator.comparing(expr -> !isInput(expr)))
                .toList();
        Map<BoundExpr, Integer> ordered = new LinkedHashMap<>();
        early.forEach(expr -> list(expr, 0, ordered));
        prologue = ordered.size();
        ordered.putAll(owners);

        List<BoundExpr> exprs = List.copyOf(ordered.keySet());
        Map<BoundExpr, Integer> lastUse = new HashMap<>();
        for (int i = 0; i < exprs.size(); i++) {
            lastUse.put(exprs.get(i), i);
            for (BoundExpr operand : operandsOf(exprs.get(i))) {
                lastUse.put(operand, i);
            }
        }
        early.forEach(expr -> lastUse.merge(expr, prologue - 1, Math::max));
        allot(ordered, outputs, lastUse);
    }

    private void allot(
            Map<BoundExpr, Integer> owners, Map<BoundExpr, List<Integer>> outputs, Map<BoundExpr, Integer> lastUse) {
        Map<BoundExpr, Integer> laneOf = new HashMap<>();
        Map<Integer, List<Integer>> freedAfter = new HashMap<>();
        Deque<Integer> free = new ArrayDeque<>();
        owners.forEach((expr, owner) -> {
            int lane = free.isEmpty() ? lanes++ : free.pop();
            laneOf.put(expr, lane);
            freedAfter
                    .computeIfAbsent(lastUse.get(expr), index -> new ArrayList<>())
                    .add(lane);
            freedAfter.getOrDefault(instructions.size(), List.of()).forEach(free::push);
            int[] operandLanes = operandsOf(expr).stream()
                    .mapToInt(operand -> Objects.requireNonNull(laneOf.get(operand)))
                    .toArray();
            int input = isInput(expr) ? inputs.size() : -1;
            instructions.add(
                    new Instruction(expr, input, operandLanes, lane, owner, outputs.getOrDefault(expr, List.of())));
            if (isInput(expr)) {
                inputs.add(expr);
            }
        });
    }

    /** The part of an assignment that is computed in lanes. A lookup follows on the whole column. */
    public static BoundExpr computed(Assignment assignment) {
        BoundExpr expr = assignment.expr();
        return expr.operation() instanceof Lookup ? expr.operands().get(1) : expr;
    }

    private void list(BoundExpr expr, int owner, Map<BoundExpr, Integer> owners) {
        if (!owners.containsKey(expr)) {
            operandsOf(expr).forEach(operand -> list(operand, owner, owners));
            owners.put(expr, owner);
        }
    }

    static boolean isInput(BoundExpr expr) {
        return expr.operation() instanceof Operation.Input || expr.operation() instanceof View;
    }

    private List<BoundExpr> operandsOf(BoundExpr expr) {
        return isInput(expr) || given.contains(expr) ? List.of() : expr.operands();
    }

    List<Assignment> assignments() {
        return assignments;
    }

    List<Instruction> instructions() {
        return instructions;
    }

    /** The number of instructions that the early expressions take. */
    int prologue() {
        return prologue;
    }

    /** The expressions that are read from columns. */
    public List<BoundExpr> inputs() {
        return inputs;
    }

    int lanes() {
        return lanes;
    }
}
