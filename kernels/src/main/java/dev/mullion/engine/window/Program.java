package dev.mullion.engine.window;

import dev.mullion.engine.function.WindowOperation.Lookup;
import dev.mullion.engine.function.WindowOperation.View;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.Term;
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

/** A stage's terms as a flat list of instructions, each computed once, on as few lanes as their lifetimes allow. */
public final class Program {
    private final List<Assignment> assignments;
    private final Set<Term> given;
    private final List<Instruction> instructions = new ArrayList<>();
    private final List<Term> inputs = new ArrayList<>();
    private final int prologue;
    private int lanes;

    /**
     * @param input the index among {@link #inputs} if the term is read from a column, or else -1
     * @param owner the first assignment that needs the term
     * @param outputs the assignments whose result it is
     */
    record Instruction(Term term, int input, int[] operandLanes, int lane, int owner, List<Integer> outputs) {}

    public Program(List<Assignment> assignments) {
        this(assignments, Set.of(), term -> false);
    }

    /**
     * @param given calls whose results are known, so that their operands are left out
     * @param isEarly the terms to compute first, inputs before others, all of which are at hand when the prologue ends
     */
    Program(List<Assignment> assignments, Set<Term> given, Predicate<Term> isEarly) {
        this.assignments = assignments;
        this.given = given;
        Map<Term, Integer> owners = new LinkedHashMap<>();
        Map<Term, List<Integer>> outputs = new HashMap<>();
        for (int i = 0; i < assignments.size(); i++) {
            Term result = computed(assignments.get(i));
            list(result, i, owners);
            outputs.computeIfAbsent(result, term -> new ArrayList<>()).add(i);
        }
        List<Term> early = owners.keySet().stream()
                .filter(isEarly)
                .sorted(Comparator.comparing(term -> !isInput(term)))
                .toList();
        Map<Term, Integer> ordered = new LinkedHashMap<>();
        early.forEach(term -> list(term, 0, ordered));
        prologue = ordered.size();
        ordered.putAll(owners);

        List<Term> terms = List.copyOf(ordered.keySet());
        Map<Term, Integer> lastUse = new HashMap<>();
        for (int i = 0; i < terms.size(); i++) {
            lastUse.put(terms.get(i), i);
            for (Term operand : operandsOf(terms.get(i))) {
                lastUse.put(operand, i);
            }
        }
        early.forEach(term -> lastUse.merge(term, prologue - 1, Math::max));
        allot(ordered, outputs, lastUse);
    }

    private void allot(Map<Term, Integer> owners, Map<Term, List<Integer>> outputs, Map<Term, Integer> lastUse) {
        Map<Term, Integer> laneOf = new HashMap<>();
        Map<Integer, List<Integer>> freedAfter = new HashMap<>();
        Deque<Integer> free = new ArrayDeque<>();
        owners.forEach((term, owner) -> {
            int lane = free.isEmpty() ? lanes++ : free.pop();
            laneOf.put(term, lane);
            freedAfter
                    .computeIfAbsent(lastUse.get(term), index -> new ArrayList<>())
                    .add(lane);
            freedAfter.getOrDefault(instructions.size(), List.of()).forEach(free::push);
            int[] operandLanes = operandsOf(term).stream()
                    .mapToInt(operand -> Objects.requireNonNull(laneOf.get(operand)))
                    .toArray();
            int input = isInput(term) ? inputs.size() : -1;
            instructions.add(
                    new Instruction(term, input, operandLanes, lane, owner, outputs.getOrDefault(term, List.of())));
            if (isInput(term)) {
                inputs.add(term);
            }
        });
    }

    /** The part of an assignment that is computed in lanes. A lookup follows on the whole column. */
    public static Term computed(Assignment assignment) {
        Term term = assignment.term();
        return term.operation() instanceof Lookup ? term.operands().get(1) : term;
    }

    private void list(Term term, int owner, Map<Term, Integer> owners) {
        if (!owners.containsKey(term)) {
            operandsOf(term).forEach(operand -> list(operand, owner, owners));
            owners.put(term, owner);
        }
    }

    static boolean isInput(Term term) {
        return term.operation() instanceof Operation.Input || term.operation() instanceof View;
    }

    private List<Term> operandsOf(Term term) {
        return isInput(term) || given.contains(term) ? List.of() : term.operands();
    }

    List<Assignment> assignments() {
        return assignments;
    }

    List<Instruction> instructions() {
        return instructions;
    }

    /** The number of instructions that the early terms take. */
    int prologue() {
        return prologue;
    }

    /** The terms that are read from columns. */
    public List<Term> inputs() {
        return inputs;
    }

    int lanes() {
        return lanes;
    }
}
