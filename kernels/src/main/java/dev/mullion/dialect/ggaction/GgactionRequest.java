package dev.mullion.dialect.ggaction;

import dev.mullion.dialect.common.Catalog;
import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.Limits;
import dev.mullion.model.tree.Query;
import dev.mullion.model.tree.Step;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Calls of {@code createWindowData} in order. All are checked, and those that the last one builds on are run. */
public final class GgactionRequest implements Step.Deferred {
    private static final long serialVersionUID = 1;

    private final List<WindowData> calls;

    /** What a call makes: a source, which is null for the input, and the step that adds to it. */
    private record Dataset(@Nullable Dataset source, Step step, Catalog columns) {}

    private GgactionRequest(List<WindowData> calls) {
        this.calls = calls;
    }

    public static Query parse(String text) {
        Json request = Json.parse(text).coded(Errors.TYPE);
        List<WindowData> calls =
                request.oneOrMany().stream().map(WindowData::read).toList();
        if (calls.isEmpty()) {
            throw request.unexpected("the options of createWindowData, or an array of them,");
        }
        Errors.refuseRepeats(calls.stream().map(WindowData::id).toList(), "id");
        Limits.checkOutputs(
                calls.stream().mapToInt(call -> call.operations().size()).sum());
        return new Query(List.of(new GgactionRequest(calls)));
    }

    @Override
    public List<Step> resolve(Step.Scope input) {
        Map<String, Dataset> byId = new HashMap<>();
        Dataset latest = null;
        for (WindowData call : calls) {
            Dataset source = call.source().isEmpty() ? latest : byId.get(call.source());
            Catalog columns =
                    source == null ? new Catalog(input) : source.columns().copy();
            latest = new Dataset(source, call.translate(columns), columns);
            byId.put(call.id().text(), latest);
        }
        Deque<Step> steps = new ArrayDeque<>();
        for (Dataset dataset = latest; dataset != null; dataset = dataset.source()) {
            steps.addFirst(dataset.step());
        }
        return List.copyOf(steps);
    }
}
