package dev.mullion.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate of your own, which {@code WindowPlan.withAggregate} attaches to a plan. It then works on every frame, with
 * {@code FILTER} and a minimum count, at a few calls a row whatever the frame's width. Its arguments are numbers, read as
 * float64, and rows on which one is null are skipped. Several threads call it at once. What it throws ends the run
 * and reaches the caller, a checked exception as the cause of an {@link java.lang.reflect.UndeclaredThrowableException}.
 *
 * @param <S> a summary of some consecutive rows. States are used many times, so no method may change one.
 */
public interface Aggregate<S> extends Serializable {
    /** The number of arguments. */
    default int arity() {
        return 1;
    }

    /** The state of no rows. */
    S empty();

    /** The state with one more row after its own. The array is reused, and must not be kept. */
    S add(S state, double[] arguments);

    /** The state of the first one's rows followed by the second's. It must be associative, but need not commute. */
    S combine(S earlier, S later);

    /** The result, or null for none. */
    @Nullable
    Double finish(S state);
}
