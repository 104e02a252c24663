package dev.mullion.engine.fragment;

import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.PlanAccess;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.StreamPlan;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.scalar.Nesting;
import dev.mullion.model.Options;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A request as a cluster sees it: numbered columns, of which the input's are the first, and the fragments that compute
 * the others. The same request and schema always give the same numbers and fragments, so each task can bind its own.
 */
public final class DistributedPlan {
    private final Plan plan;
    private final int inputs;
    private final String request;

    private DistributedPlan(Plan plan, int inputs, String request) {
        this.plan = plan;
        this.inputs = inputs;
        this.request = request;
    }

    /** Binds a {@code WindowPlan} to a schema without dictionaries. */
    public static DistributedPlan bind(Object windowPlan, Schema input) {
        return new DistributedPlan(
                PlanAccess.bind(windowPlan, input), input.getFields().size(), PlanAccess.identity(windowPlan));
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

    /** The fields of the values that the plan takes out of nested ones, and of the nested ones that it compares. */
    public List<Field> fieldsReadInside() {
        return plan.stages().stream()
                .flatMap(stage -> Stage.exprsIn(stage.assignments()).stream())
                .flatMap(expr -> Nesting.typesReadInside(expr).stream())
                .map(ValueType::field)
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
     * The fragments for rows that never end. If there are windows, the last fragment has them all, for a {@link #streamTask}.
     *
     * @param inputOrder columns that must reach that task
     * @throws dev.mullion.model.RequestException if some result needs the whole future
     */
    public List<PlanFragment> streamFragments(List<Integer> inputOrder) {
        StreamPlan stream = StreamPlan.of(plan, inputs);
        return stream.steps().stream().allMatch(step -> step.windows().isEmpty())
                ? fragments(List.of())
                : FragmentPlanner.ofStream(stream, inputOrder);
    }

    /**
     * What each task does for a stream's fragment with windows.
     *
     * @param watermarked the input columns of which the cluster keeps a watermark
     */
    public StreamTask streamTask(
            PlanFragment.Compute fragment,
            IntFunction<Field> exchanged,
            IntPredicate watermarked,
            BufferAllocator allocator,
            Options options) {
        List<Integer> given = fragment.inputs();
        return new StreamTask(
                FragmentPlan.of(fragment, plan.slots(), exchanged),
                given.size(),
                position -> given.get(position) < inputs && watermarked.test(given.get(position)),
                request,
                allocator,
                options);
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

    /** The whole plan, its sorts too, for a task whose rows are a table of their own. */
    public FragmentTask wholeTask() {
        return new FragmentTask(plan, inputs);
    }
}
