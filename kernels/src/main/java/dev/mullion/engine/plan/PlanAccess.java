package dev.mullion.engine.plan;

import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Lets Mullion's other modules see the stages of a {@code WindowPlan}, without making them part of the public API. */
public final class PlanAccess {
    private static volatile @Nullable BiFunction<Object, Schema, Plan> binder;
    private static volatile @Nullable BiFunction<Object, Schema, ColumnUse> analyzer;

    private PlanAccess() {}

    /** Called when {@code WindowPlan} is initialized, and so before there is one to bind. */
    public static void install(BiFunction<Object, Schema, Plan> bind, BiFunction<Object, Schema, ColumnUse> analyze) {
        binder = bind;
        analyzer = analyze;
    }

    /** Binds a {@code WindowPlan} to a schema without dictionaries. */
    public static Plan bind(Object windowPlan, Schema schema) {
        return Objects.requireNonNull(binder).apply(windowPlan, schema);
    }

    /** What a {@code WindowPlan} does with the columns of a schema without dictionaries, even one that it does not fit. */
    public static ColumnUse columnUse(Object windowPlan, Schema schema) {
        return Objects.requireNonNull(analyzer).apply(windowPlan, schema);
    }
}
