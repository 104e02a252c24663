package dev.mullion.engine.exec;

import dev.mullion.engine.order.Ordering;
import dev.mullion.engine.plan.Arrangement;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Builds the orderings of a plan's windows, each once, and keeps them as long as a later stage can use them. */
final class Orderings implements AutoCloseable {
    private final List<Stage> stages;

    private final Map<Arrangement, Ordering> given;
    private final Map<Arrangement, Ordering> held = new LinkedHashMap<>();

    /** Of the stages up to the next selection: the last that uses each window, and each list of partition keys. */
    private final Map<Arrangement, Integer> lastUseOfWindow = new HashMap<>();

    private final Map<List<Integer>, Integer> lastUseOfPartitions = new HashMap<>();
    private final Set<Arrangement> needPeers = new HashSet<>();
    private int built;

    /** @param given orderings of the input's rows that stay their owner's */
    Orderings(List<Stage> stages, Map<Arrangement, Ordering> given) {
        this.stages = stages;
        this.given = new HashMap<>(given);

        lookAhead(0);
    }

    /** An ordering of the caller's. */
    static Ordering build(Arrangement window, boolean marksPeers, Sheet sheet, Context context) {
        try (EncodedKeys keys = new EncodedKeys(window, sheet, context)) {
            return keys.order(marksPeers, null);
        }
    }

    boolean has(Arrangement window) {
        return given.containsKey(window) || held.containsKey(window);
    }

    Ordering of(Arrangement window, EncodedKeys keys) {
        Ordering ordering = given.containsKey(window) ? given.get(window) : held.get(window);
        if (ordering == null) {
            Ordering sibling = held.entrySet().stream()
                    .filter(entry -> entry.getKey().partition().equals(window.partition()))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(null);
            ordering = keys.order(needPeers.contains(window), sibling);
            held.put(window, ordering);
            built++;
        }
        return ordering;
    }

    /** Frees what no stage after this one can use. */
    void leave(int index) {
        Stage stage = stages.get(index);
        for (Arrangement window : List.copyOf(held.keySet())) {
            boolean isLatest = !(stage instanceof Stage.Windowed windowed)
                    || windowed.window().equals(window)
                    || !windowed.window().partition().equals(window.partition());
            if (lastUseOfWindow.getOrDefault(window, -1) <= index
                    && !(isLatest && lastUseOfPartitions.getOrDefault(window.partition(), -1) > index)) {
                Objects.requireNonNull(held.remove(window)).close();
            }
        }
        if (stage instanceof Stage.Selection) {
            given.clear();
            lookAhead(index + 1);
        }
    }

    private void lookAhead(int from) {
        needPeers.clear();
        for (int index = from; index < stages.size() && !(stages.get(index) instanceof Stage.Selection); index++) {
            if (stages.get(index) instanceof Stage.Windowed stage) {
                lastUseOfWindow.put(stage.window(), index);
                lastUseOfPartitions.put(stage.window().partition(), index);
                if (stage.needsPeers()) {
                    needPeers.add(stage.window());
                }
            }
        }
    }

    int built() {
        return built;
    }

    @Override
    public void close() {
        held.values().forEach(Ordering::close);
    }
}
