package dev.mullion.model.tree;

import dev.mullion.model.Aggregate;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A whole request, as every dialect hands it to the engine.
 *
 * @param warnings what the parser has to say about parts of the request that have no effect
 * @param aggregates the user's own functions, by lower-case name
 */
public record Query(List<Step> steps, List<String> warnings, Map<String, Aggregate<?>> aggregates)
        implements Serializable {
    public Query {
        steps = List.copyOf(steps);
        warnings = List.copyOf(warnings);
        aggregates = Map.copyOf(aggregates);
    }

    public Query(List<Step> steps, List<String> warnings) {
        this(steps, warnings, Map.of());
    }

    public Query(List<Step> steps) {
        this(steps, List.of());
    }
}
