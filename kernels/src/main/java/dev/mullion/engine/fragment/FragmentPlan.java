package dev.mullion.engine.fragment;

import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.cast.Casts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Makes a fragment a plan of its own. Slots are renumbered so that the fragment's inputs come first, and values of
 * types that the cluster lacks are converted as they enter and leave.
 */
final class FragmentPlan {
    private final List<Field> planSlots;
    private final List<Field> slots = new ArrayList<>();
    private final List<Stage> stages = new ArrayList<>();
    private final Map<Integer, Integer> localSlots = new HashMap<>();

    private FragmentPlan(List<Field> planSlots) {
        this.planSlots = planSlots;
    }

    static Plan of(PlanFragment.Compute fragment, List<Field> planSlots, IntFunction<Field> exchanged) {
        return new FragmentPlan(planSlots).build(fragment, exchanged);
    }

    private Plan build(PlanFragment.Compute fragment, IntFunction<Field> exchanged) {
        fragment.inputs().forEach(slot -> slots.add(exchanged.apply(slot)));
        for (int i = 0; i < fragment.inputs().size(); i++) {
            int slot = fragment.inputs().get(i);
            localSlots.put(slot, converted(i, planSlots.get(slot)));
        }
        fragment.stages().forEach(stage -> stages.add(stage.onSlots(this::local)));
        List<Integer> results = fragment.outputs().stream()
                .map(slot -> converted(local(slot), exchanged.apply(slot)))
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
        BoundExpr values = new BoundExpr(new Operation.Input(slot), List.of(), ValueType.of(source, null));
        Assignment cast = new Assignment(add(target), Casts.to(values, ValueType.of(target, null)));
        stages.add(new Stage.Project(List.of(cast)));
        return cast.slot();
    }

    private int add(Field field) {
        slots.add(field);
        return slots.size() - 1;
    }

    private int local(int slot) {
        return localSlots.computeIfAbsent(slot, absent -> add(planSlots.get(slot)));
    }
}
