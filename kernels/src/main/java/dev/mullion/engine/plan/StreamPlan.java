package dev.mullion.engine.plan;

import dev.mullion.engine.frame.Lookahead;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.scalar.logic.Levels;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * A plan as steps through which the rows of one push after another can pass. Windows that do not read each other share
 * a step, so that a row that waits in one does not hold up the others' work.
 *
 * @param time the sort key that watermarks speak of: the first of the first window that has one
 */
public record StreamPlan(Plan plan, List<Step> steps, WindowOrder.@Nullable Key time) {
    /**
     * Either one stage that works row by row, or windowed stages with different windows.
     *
     * @param arriving the slots that reach it
     * @param leaving the slots that go on
     * @param isGated whether earlier windows can let rows overtake each other in a way that these would mind
     */
    public record Step(List<Stage> stages, List<Integer> arriving, List<Integer> leaving, boolean isGated) {
        /** The slots that both reach it and go on. */
        public List<Integer> passing() {
            return leaving.stream().filter(arriving::contains).toList();
        }

        public List<Stage.Windowed> windows() {
            return stages.stream()
                    .filter(Stage.Windowed.class::isInstance)
                    .map(Stage.Windowed.class::cast)
                    .toList();
        }
    }

    /** Refuses a plan if some result needs the whole future. */
    public static StreamPlan of(Plan plan, int inputs) {
        return new StreamPlanner(plan, inputs).plan();
    }

    /** Refuses a plan whose results depend on the order of a dictionary, which a stream does not keep. */
    public static void checkDictionaries(Plan plan) {
        for (Stage stage : plan.stages()) {
            Stream<Integer> sorted = stage.windows().stream()
                    .flatMap(window -> window.window().order().stream())
                    .map(WindowOrder.Key::slot);
            Stream<Integer> compared = Stage.exprsIn(stage.assignments()).stream()
                    .filter(expr -> expr.operation() == WindowOperation.View.RANKS || Levels.isPosition(expr))
                    .flatMap(expr -> expr.operands().stream())
                    .flatMap(operand -> operand.operation() instanceof Operation.Input input
                            ? Stream.of(input.slot())
                            : Stream.empty());
            for (Field field :
                    Stream.concat(sorted, compared).map(plan.slots()::get).toList()) {
                if (field.getDictionary() != null && field.getDictionary().isOrdered()) {
                    throw StreamPlanner.refusal("it compares \"" + field.getName()
                            + "\" by the order of its dictionary, which each batch may change; cast it to text");
                }
            }
        }
    }

    public boolean isByTime(Stage.Windowed stage) {
        List<WindowOrder.Key> order = stage.window().order();
        return !order.isEmpty() && order.get(0).equals(time);
    }

    /** Whether rows may be put in the order of their time before any window sees them. */
    public boolean isAllByTime() {
        return time != null
                && steps.stream().flatMap(step -> step.windows().stream()).allMatch(this::isByTime);
    }

    /** The partition keys that every window has, so that rows which differ in one never meet. */
    public List<Integer> sharedKeys() {
        return steps.stream()
                .flatMap(step -> step.windows().stream())
                .map(stage -> stage.window().partition())
                .reduce((shared, keys) -> shared.stream().filter(keys::contains).toList())
                .orElse(List.of());
    }

    public static Lookahead lookaheadOf(Stage stage) {
        return stage.requirements().stream().map(Requirement::lookahead).reduce(Lookahead.NOTHING, Lookahead::and);
    }

    /** How far behind a row its frames can reach at most, in the sort key's units, if no older row matters to it. */
    public static Optional<BigDecimal> memoryOf(Stage stage) {
        List<Optional<BigDecimal>> reaches =
                stage.requirements().stream().map(Requirement::reachBehind).toList();
        return reaches.stream().allMatch(Optional::isPresent)
                ? reaches.stream().map(Optional::orElseThrow).max(Comparator.naturalOrder())
                : Optional.empty();
    }
}
