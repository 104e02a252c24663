package dev.mullion.model.tree;

import java.io.Serializable;
import java.util.List;

/**
 * A whole request, as every dialect hands it to the engine.
 *
 * @param warnings what {@code explain} should say about parts of the request that have no effect
 */
public record Query(List<Step> steps, List<String> warnings) implements Serializable {
    public Query {
        steps = List.copyOf(steps);
        warnings = List.copyOf(warnings);
    }

    public Query(List<Step> steps) {
        this(steps, List.of());
    }
}
