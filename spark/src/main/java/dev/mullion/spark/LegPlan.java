package dev.mullion.spark;

import dev.mullion.engine.column.ValueType;
import dev.mullion.engine.plan.Arrangement;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.scalar.Casts;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Makes a leg a plan of its own. Slots are renumbered so that the leg's inputs come first, and values of types that Spark
 * lacks are converted as they enter and leave.
 */
final class LegPlan {
    private final List<Field> jobSlots;
    private final List<Field> slots = new ArrayList<>();
    private final List<Stage> stages = new ArrayList<>();
    private final Map<Integer, Integer> localSlots = new HashMap<>();
    private final Map<Term, Term> localTerms = new HashMap<>();

    private LegPlan(List<Field> jobSlots) {
        this.jobSlots = jobSlots;
    }

    static Plan of(Leg.Compute leg, BoundJob job) {
        return new LegPlan(job.plan().slots()).build(leg, job);
    }

    private Plan build(Leg.Compute leg, BoundJob job) {
        leg.inputs().forEach(slot -> slots.add(job.exchangedField(slot)));
        for (int i = 0; i < leg.inputs().size(); i++) {
            int slot = leg.inputs().get(i);
            localSlots.put(slot, converted(i, jobSlots.get(slot)));
        }
        leg.stages().forEach(stage -> stages.add(local(stage)));
        List<Integer> results = leg.outputs().stream()
                .map(slot -> converted(local(slot), job.exchangedField(slot)))
                .toList();
        return new Plan(
                slots,
                stages,
                results,
                new Schema(results.stream().map(slots::get).toList()),
                List.of());
    }

    /** A slot with the values of this one and the type of the field. */
    private int converted(int slot, Field target) {
        Field source = slots.get(slot);
        if (source.equals(target)) {
            return slot;
        }
        Term values = new Term(new Operation.Input(slot), List.of(), ValueType.of(source, null));
        Assignment cast = new Assignment(add(target), Casts.to(values, ValueType.of(target, null)));
        stages.add(new Stage.Project(List.of(cast)));
        return cast.slot();
    }

    private int add(Field field) {
        slots.add(field);
        return slots.size() - 1;
    }

    private int local(int slot) {
        return localSlots.computeIfAbsent(slot, absent -> add(jobSlots.get(slot)));
    }

    private Stage local(Stage stage) {
        if (stage instanceof Stage.Windowed windowed) {
            return new Stage.Windowed(local(windowed.window()), local(windowed.assignments()));
        }
        if (stage instanceof Stage.Project project) {
            return new Stage.Project(local(project.assignments()));
        }
        return stage instanceof Stage.Sort sort
                ? new Stage.Sort(local(sort.order()))
                : new Stage.Filter(local(((Stage.Filter) stage).condition()));
    }

    private Arrangement local(Arrangement window) {
        return new Arrangement(
                window.partition().stream().map(this::local).toList(),
                window.order().stream()
                        .map(key -> new Arrangement.Key(local(key.slot()), key.descending(), key.nullsFirst()))
                        .toList());
    }

    private List<Assignment> local(List<Assignment> assignments) {
        return assignments.stream()
                .map(each -> new Assignment(local(each.slot()), local(each.term())))
                .toList();
    }

    private Term local(Term term) {
        Term result = localTerms.get(term);
        if (result == null) {
            result = term.operation() instanceof Operation.Input input
                    ? new Term(new Operation.Input(local(input.slot())), List.of(), term.type())
                    : term.withOperands(
                            term.operands().stream().map(this::local).toList());
            localTerms.put(term, result);
        }
        return result;
    }
}
