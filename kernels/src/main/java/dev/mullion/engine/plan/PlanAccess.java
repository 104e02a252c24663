package dev.mullion.engine.plan;

import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Lets Mullion's other modules see the stages of a {@code WindowPlan}, without making them part of the public API. */
public final class PlanAccess {
    private static volatile @Nullable BiFunction<Object, Schema, Plan> binder;

    private PlanAccess() {}

    /** Called when {@code WindowPlan} is initialized, and so before there is one to bind. */
    public static void install(BiFunction<Object, Schema, Plan> function) {
        binder = function;
    }

    /** Binds a {@code WindowPlan} to a schema without dictionaries. */
    public static Plan bind(Object windowPlan, Schema schema) {
        return Objects.requireNonNull(binder).apply(windowPlan, schema);
    }
}
