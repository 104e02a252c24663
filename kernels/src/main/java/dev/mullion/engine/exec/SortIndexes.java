package dev.mullion.engine.exec;

import dev.mullion.engine.order.SortIndex;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.WindowOrder;
import dev.mullion.engine.runtime.Context;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Builds the sort indexes of a plan's windows, each once, and keeps them as long as a later stage can use them. */
final class SortIndexes implements AutoCloseable {
    private final List<Stage> stages;

    private final Map<WindowOrder, SortIndex> given;
    private final Map<WindowOrder, SortIndex> held = new LinkedHashMap<>();

    /** Of the stages up to the next selection: the last that uses each window, and each list of partition keys. */
    private final Map<WindowOrder, Integer> lastUseOfWindow = new HashMap<>();

    private final Map<List<Integer>, Integer> lastUseOfPartitions = new HashMap<>();
    private final Set<WindowOrder> needPeers = new HashSet<>();
    private int built;

    /** @param given sort indexes of the input's rows that stay their owner's */
    SortIndexes(List<Stage> stages, Map<WindowOrder, SortIndex> given) {
        this.stages = stages;
        this.given = new HashMap<>(given);

        lookAhead(0);
    }

    /** A sort index of the caller's. */
    static SortIndex build(WindowOrder window, boolean marksPeers, SlotTable slotTable, Context context) {
        try (EncodedKeys keys = new EncodedKeys(window, slotTable, context)) {
            return keys.order(marksPeers, null);
        }
    }

    boolean has(WindowOrder window) {
        return given.containsKey(window) || held.containsKey(window);
    }

    SortIndex of(WindowOrder window, EncodedKeys keys) {
        SortIndex sortIndex = given.containsKey(window) ? given.get(window) : held.get(window);
        if (sortIndex == null) {
            SortIndex sibling = held.entrySet().stream()
                    .filter(entry -> entry.getKey().partition().equals(window.partition()))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(null);
            sortIndex = keys.order(needPeers.contains(window), sibling);
            held.put(window, sortIndex);
            built++;
        }
        return sortIndex;
    }

    /** Frees what no stage after this one can use. */
    void leave(int index) {
        Stage stage = stages.get(index);
        for (WindowOrder window : List.copyOf(held.keySet())) {
            boolean isLatest = stage.windowOrder()
                    .map(used -> used.equals(window) || !used.partition().equals(window.partition()))
                    .orElse(true);
            if (lastUseOfWindow.getOrDefault(window, -1) <= index
                    && !(isLatest && lastUseOfPartitions.getOrDefault(window.partition(), -1) > index)) {
                Objects.requireNonNull(held.remove(window)).close();
            }
        }
        if (stage.changesRows()) {
            given.clear();
            lookAhead(index + 1);
        }
    }

    private void lookAhead(int from) {
        needPeers.clear();
        for (int index = from; index < stages.size() && !stages.get(index).changesRows(); index++) {
            Stage stage = stages.get(index);
            WindowOrder window = stage.windowOrder().orElse(null);
            if (window != null) {
                lastUseOfWindow.put(window, index);
                lastUseOfPartitions.put(window.partition(), index);
                if (stage.needsPeers()) {
                    needPeers.add(window);
                }
            }
        }
    }

    int built() {
        return built;
    }

    @Override
    public void close() {
        held.values().forEach(SortIndex::close);
    }
}
