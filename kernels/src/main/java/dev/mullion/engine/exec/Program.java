package dev.mullion.engine.exec;

import dev.mullion.engine.function.WindowOperation.Lookup;
import dev.mullion.engine.function.WindowOperation.View;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.Term;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A stage's terms as a flat list of instructions, each computed once, on as few lanes as their lifetimes allow. */
final class Program {
    private final List<Instruction> instructions = new ArrayList<>();
    private final List<Term> inputs = new ArrayList<>();
    private final Set<Term> known;
    private int lanes;

    /**
     * @param input the index among {@link #inputs} if the term is read from a column, or else -1
     * @param owner the first assignment that needs the term
     * @param outputs the assignments whose result it is
     */
    record Instruction(Term term, int input, int[] operandLanes, int lane, int owner, List<Integer> outputs) {}

    Program(List<Assignment> assignments) {
        this(assignments, Set.of());
    }

    /** @param known terms to read as inputs, and not to compute */
    Program(List<Assignment> assignments, Set<Term> known) {
        this.known = known;
        Map<Term, Integer> owners = new LinkedHashMap<>();
        Map<Term, List<Integer>> outputs = new HashMap<>();
        for (int i = 0; i < assignments.size(); i++) {
            Term result = computed(assignments.get(i));
            list(result, i, owners);
            outputs.computeIfAbsent(result, term -> new ArrayList<>()).add(i);
        }
        Map<Term, Term> lastReader = new HashMap<>();
        owners.keySet().forEach(term -> operandsOf(term).forEach(operand -> lastReader.put(operand, term)));

        Map<Term, Integer> laneOf = new HashMap<>();
        Deque<Integer> free = new ArrayDeque<>();
        owners.forEach((term, owner) -> {
            int lane = free.isEmpty() ? lanes++ : free.pop();
            int[] operandLanes = operandsOf(term).stream()
                    .mapToInt(operand -> Objects.requireNonNull(laneOf.get(operand)))
                    .toArray();
            instructions.add(new Instruction(
                    term,
                    isInput(term) ? inputs.size() : -1,
                    operandLanes,
                    lane,
                    owner,
                    outputs.getOrDefault(term, List.of())));
            if (isInput(term)) {
                inputs.add(term);
            }
            operandsOf(term).stream()
                    .distinct()
                    .filter(operand -> Objects.equals(lastReader.get(operand), term))
                    .map(laneOf::get)
                    .forEach(free::push);
            if (lastReader.containsKey(term)) {
                laneOf.put(term, lane);
            } else {
                free.push(lane);
            }
        });
    }

    /** The part of an assignment that is computed in lanes. A lookup follows on the whole column. */
    static Term computed(Assignment assignment) {
        Term term = assignment.term();
        return term.operation() instanceof Lookup ? term.operands().get(1) : term;
    }

    private void list(Term term, int owner, Map<Term, Integer> owners) {
        if (!owners.containsKey(term)) {
            operandsOf(term).forEach(operand -> list(operand, owner, owners));
            owners.put(term, owner);
        }
    }

    private boolean isInput(Term term) {
        return known.contains(term) || term.operation() instanceof Operation.Input || term.operation() instanceof View;
    }

    private List<Term> operandsOf(Term term) {
        return isInput(term) ? List.of() : term.operands();
    }

    List<Instruction> instructions() {
        return instructions;
    }

    /** The terms that are read from columns. */
    List<Term> inputs() {
        return inputs;
    }

    int lanes() {
        return lanes;
    }
}
