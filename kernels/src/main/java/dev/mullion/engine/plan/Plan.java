package dev.mullion.engine.plan;

import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A request bound to a schema. Stages read and write numbered <em>slots</em>, each a whole column; the input's columns are
 * the first.
 *
 * @param slots the field of each slot
 * @param results the slot of each field of the output schema
 */
public record Plan(List<Field> slots, List<Stage> stages, List<Integer> results, Schema schema, List<String> warnings) {
    /** The stages that make groups, whose rows are no longer the input's. */
    public List<Stage.Grouped> groupings() {
        return stages.stream()
                .filter(Stage.Grouped.class::isInstance)
                .map(Stage.Grouped.class::cast)
                .toList();
    }

    /** For each slot, the last stage that reads it: the number of stages for a result, and -1 if nothing does. */
    public int[] lastUses() {
        int[] last = new int[slots.size()];
        Arrays.fill(last, -1);
        for (int stage = 0; stage < stages.size(); stage++) {
            for (int slot : stages.get(stage).reads()) {
                last[slot] = stage;
            }
        }
        results.forEach(slot -> last[slot] = stages.size());
        return last;
    }
}
