package dev.mullion.engine.stream;

import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.function.aggregate.UserAggregate;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.StreamPlan;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Says what each part of a checkpoint holds, in what order. The planner chooses that, and a later one may choose
 * otherwise, so these words are stored and compared: a state is never read as another, and can be converted.
 */
record StateLayout(List<Field> slots) {
    String ofClock(WindowOrder.@Nullable Key time) {
        return "clock" + list(time == null ? List.of() : List.of(time), this::key);
    }

    String ofGate(StreamPlan.Step step) {
        return "gate" + list(step.arriving(), this::column);
    }

    String ofWaitingRows(StreamPlan.Step step, List<StreamWindow> windows) {
        return "waiting" + list(step.passing(), this::column) + " results"
                + list(windows, window -> list(window.writes(), this::column));
    }

    String ofPartitions(StreamWindow window) {
        WindowOrder keys = window.general.window();
        return "partitions" + list(keys.partition(), this::column)
                + " order" + list(keys.order(), this::key)
                + " increments" + calls(window.incremental)
                + " rows" + list(window.reads, this::column)
                + " operator" + calls(window.general);
    }

    /** Each call once, with the first column that needs it. */
    private String calls(Stage.Windowed stage) {
        Set<BoundExpr> seen = new HashSet<>();
        List<String> calls = new ArrayList<>();
        for (Stage.Assignment assignment : stage.assignments()) {
            for (BoundExpr expr : Stage.exprsIn(List.of(assignment))) {
                if (expr.operation() instanceof WindowOperation.Evaluate call && seen.add(expr)) {
                    calls.add((call.kernel() instanceof UserAggregate ? "own " : "") + call.function() + " in "
                            + name(assignment.slot()));
                }
            }
        }
        return list(calls, call -> call);
    }

    private String key(WindowOrder.Key key) {
        return column(key.slot()) + (key.descending() ? " desc" : "") + (key.nullsFirst() ? " nulls first" : "");
    }

    private String column(int slot) {
        return name(slot) + " "
                + ValueType.of(slots.get(slot), null).kind().name().toLowerCase(Locale.ROOT);
    }

    private String name(int slot) {
        return "\"" + slots.get(slot).getName() + "\"";
    }

    private static <T> String list(List<T> elements, Function<T, String> words) {
        return elements.stream().map(words).collect(Collectors.joining(", ", "(", ")"));
    }
}
