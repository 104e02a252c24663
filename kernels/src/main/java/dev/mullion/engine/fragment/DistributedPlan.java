package dev.mullion.engine.fragment;

import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.PlanAccess;
import dev.mullion.engine.plan.WindowOrder;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A request as a cluster sees it: numbered columns, of which the input's are the first, and the fragments that compute
 * the others. The same request and schema always give the same numbers and fragments, so each task can bind its own.
 */
public final class DistributedPlan {
    private final Plan plan;

    private DistributedPlan(Plan plan) {
        this.plan = plan;
    }

    /** Binds a {@code WindowPlan} to a schema without dictionaries. */
    public static DistributedPlan bind(Object windowPlan, Schema input) {
        return new DistributedPlan(PlanAccess.bind(windowPlan, input));
    }

    public Field field(int column) {
        return plan.slots().get(column);
    }

    public Schema resultSchema() {
        return plan.schema();
    }

    /** The column of each field of the result. */
    public List<Integer> resultColumns() {
        return plan.results();
    }

    /** The columns that stand in an expression or a key. */
    public List<Integer> readColumns() {
        return plan.stages().stream()
                .flatMap(stage -> stage.reads().stream())
                .distinct()
                .toList();
    }

    /** The first column whose window or group has no keys, so that one task must have all rows. */
    public Optional<Integer> unpartitionedColumn() {
        return plan.stages().stream()
                .flatMap(stage -> stage.windows().stream())
                .filter(stage -> stage.window().partition().isEmpty())
                .flatMap(stage -> stage.writes().stream())
                .findFirst();
    }

    /**
     * The fragments in the order in which they run.
     *
     * @param inputOrder the columns whose ascending order, nulls last, stands for that of the input's rows
     */
    public List<PlanFragment> fragments(List<Integer> inputOrder) {
        return FragmentPlanner.of(
                plan,
                inputOrder.stream()
                        .map(column -> new WindowOrder.Key(column, false, false))
                        .toList());
    }

    /**
     * What each task does for a fragment.
     *
     * @param exchanged the field with which a column travels between tasks; its values are cast to and from it
     */
    public FragmentTask task(PlanFragment.Compute fragment, IntFunction<Field> exchanged) {
        return new FragmentTask(
                FragmentPlan.of(fragment, plan.slots(), exchanged),
                fragment.inputs().size());
    }
}
