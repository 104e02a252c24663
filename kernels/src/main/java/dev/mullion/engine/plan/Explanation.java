package dev.mullion.engine.plan;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.frame.Lookahead;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Step;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Writes a plan out for people: its output, its stages, the sort indexes that they share, and each function's
 * algorithm.
 */
public final class Explanation {
    private final Plan plan;
    private final StringBuilder text = new StringBuilder();
    private final Map<WindowOrder, Integer> current = new HashMap<>();
    private int sortIndexes;

    private Explanation(Plan plan) {
        this.plan = plan;
    }

    public static String of(Plan plan, DictionaryProvider dictionaries) {
        return new Explanation(plan).write(dictionaries);
    }

    private String write(DictionaryProvider dictionaries) {
        text.append("Output\n");
        for (Field field : plan.schema().getFields()) {
            boolean known = field.getDictionary() == null
                    || dictionaries.lookup(field.getDictionary().getId()) != null;
            text.append("  ")
                    .append(field.getName())
                    .append(": ")
                    .append(known ? Column.typeOf(field, dictionaries) : "dictionary")
                    .append('\n');
        }
        int calls = 0;
        for (int i = 0; i < plan.stages().size(); i++) {
            Stage stage = plan.stages().get(i);
            text.append("Stage ").append(i + 1).append(": ");
            describe(stage);
            if (stage.changesRows()) {
                current.clear();
            }
            calls += stage.calls().size();
        }
        stream();
        text.append(counted(calls, "window call"))
                .append(" on at most ")
                .append(counted(sortIndexes, "ordering"))
                .append('\n');
        plan.warnings()
                .forEach(warning -> text.append("Warning: ").append(warning).append('\n'));
        return text.toString();
    }

    private void stream() {
        StreamPlan stream;
        try {
            StreamPlan.checkDictionaries(plan);
            stream = StreamPlan.of(plan, 0);
        } catch (RequestException refusal) {
            text.append("Stream: ").append(refusal.reason()).append('\n');
            return;
        }
        for (StreamPlan.Step step : stream.steps()) {
            for (Stage.Windowed stage : step.windows()) {
                String ahead = needs(stage, each -> each.lookahead() == Lookahead.NOTHING ? "" : each.describeAhead());
                text.append("Stream: ")
                        .append(
                                stage.window().partition().isEmpty()
                                        ? ""
                                        : "for each " + names(stage.window().partition()) + ", ")
                        .append("keeps ")
                        .append(needs(
                                stage, each -> each.describeBehind().isEmpty() ? "its place" : each.describeBehind()))
                        .append(
                                stream.isByTime(stage)
                                                && StreamPlan.memoryOf(stage).isPresent()
                                        ? ", until the watermark has passed them"
                                        : ", to the end")
                        .append(ahead.isEmpty() ? "\n  a row is final at once" : "\n  a row waits for " + ahead)
                        .append(
                                step.isGated()
                                        ? ", after it has waited for all earlier rows of the windows before\n"
                                        : "\n");
            }
        }
    }

    /** The different needs of a stage's calls, each with the functions that have it. */
    private static String needs(Stage stage, Function<Requirement, String> words) {
        Map<String, Set<String>> functions = new LinkedHashMap<>();
        stage.calls()
                .forEach(call -> functions
                        .computeIfAbsent(words.apply(call.kernel().requirement()), need -> new LinkedHashSet<>())
                        .add(call.function()));
        functions.remove("");
        return functions.entrySet().stream()
                .map(each -> each.getKey() + " (" + String.join(", ", each.getValue()) + ")")
                .collect(Collectors.joining(", "));
    }

    private void describe(Stage stage) {
        if (stage instanceof Stage.Windowed windowed) {
            drivers(windowed);
            calls(windowed);
        } else if (stage instanceof Stage.Grouped grouped) {
            text.append(
                    grouped.keys().isEmpty()
                            ? "one row for all rows\n"
                            : "one row for each group of " + names(grouped.keys()) + "\n");
            for (Stage.Windowed window : grouped.windows()) {
                current.clear();
                text.append("  summarize ");
                drivers(window);
                calls(window);
            }
        } else if (stage instanceof Stage.Project project) {
            text.append("compute row by row\n");
            project.assignments()
                    .forEach(assignment ->
                            text.append("  ").append(name(assignment.slot())).append('\n'));
        } else if (stage instanceof Stage.TopN top) {
            text.append("flag the rows that can be among the first ")
                    .append(top.count())
                    .append(" (")
                    .append(keys(top.window()))
                    .append(")\n");
        } else if (stage instanceof Stage.Filter filter) {
            text.append("filter by ").append(name(filter.condition())).append('\n');
        } else if (stage instanceof Stage.Sort sort) {
            text.append("sort the result (").append(keys(sort.order())).append(")\n");
        } else {
            text.append(limit((Stage.Limit) stage)).append('\n');
        }
    }

    private void calls(Stage.Windowed stage) {
        for (Stage.Assignment assignment : stage.assignments()) {
            String calls = new Stage.Windowed(stage.window(), List.of(assignment))
                    .calls().stream()
                            .map(call ->
                                    call.function() + " by " + call.kernel().algorithm() + " (needs "
                                            + call.kernel().requirement().describe() + ")")
                            .collect(Collectors.joining(", "));
            text.append("  ")
                    .append(name(assignment.slot()))
                    .append(": ")
                    .append(calls)
                    .append('\n');
        }
    }

    /** Which {@link Driver} runs depends on the rows, so this gives each with its condition. */
    private void drivers(Stage.Windowed given) {
        Stage.Windowed stage = current.containsKey(given.window())
                ? given
                : Unordered.of(given).orElse(given);
        WindowOrder window = stage.window();
        if (window.slots().isEmpty() && Driver.canRunOnArrival(stage)) {
            text.append(given.window().slots().isEmpty() ? "all rows" : keys(given.window()))
                    .append("\n  driver: one pass, sorting nothing");
        } else if (window.slots().isEmpty()) {
            text.append("all rows, in input order\n  driver: ")
                    .append(Driver.onlyShifts(stage) ? "buffer to buffer, for simple arithmetic; else " : "")
                    .append(
                            Driver.needsOnlyASample(stage)
                                    ? "one pass after a sample, if the rows are many; else "
                                    : "")
                    .append("sorted tiles of the rows where they lie, sorting nothing");
        } else {
            boolean reused = current.containsKey(window);
            int number = current.computeIfAbsent(window, key -> ++sortIndexes);
            text.append(keys(given.window())).append("\n  driver: ");
            if (Driver.onlyShifts(stage)) {
                text.append("buffer to buffer, for simple arithmetic if the rows arrive in order; else ");
            }
            if (Driver.canRunOnArrival(stage)) {
                text.append("one pass, sorting nothing, if ")
                        .append(
                                window.order().isEmpty()
                                        ? ""
                                        : stage.needsPeers()
                                                ? "the rows arrive in order, without ties, and "
                                                : "the rows arrive in order and ")
                        .append("the partition keys have a narrow range or few values")
                        .append(
                                Driver.takesTurnsAtTotals(stage)
                                        ? ", unless the rows arrive by partition; else "
                                        : "; else ");
            }
            text.append("sorted tiles, which ")
                    .append(reused ? "reuse" : "build")
                    .append(" ordering ")
                    .append(number);
        }
        text.append("; sorted pages for a partition past the memory limit\n");
    }

    private static String limit(Stage.Limit limit) {
        return (limit.offset() > 0 ? "skip " + counted(limit.offset(), "row") + ", then " : "")
                + (limit.count() == Step.Select.NO_LIMIT ? "keep the rest" : "keep " + counted(limit.count(), "row"));
    }

    private String keys(WindowOrder window) {
        String partition = names(window.partition());
        String order = window.order().stream()
                .map(key ->
                        name(key.slot()) + (key.descending() ? " DESC" : "") + (key.nullsFirst() ? " NULLS FIRST" : ""))
                .collect(Collectors.joining(", "));
        return ((partition.isEmpty() ? "" : "PARTITION BY " + partition)
                        + (order.isEmpty() ? "" : " ORDER BY " + order))
                .strip();
    }

    private String names(List<Integer> slots) {
        return slots.stream().map(this::name).collect(Collectors.joining(", "));
    }

    private String name(int slot) {
        return plan.slots().get(slot).getName();
    }

    private static String counted(long count, String thing) {
        return count + " " + thing + (count == 1 ? "" : "s");
    }
}
