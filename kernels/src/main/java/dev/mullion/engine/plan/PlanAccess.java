package dev.mullion.engine.plan;

import dev.mullion.engine.column.Table;
import dev.mullion.engine.function.Registry;
import dev.mullion.model.tree.Query;
import java.util.Objects;
import java.util.function.Function;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Lets Mullion's other modules plan the request of a {@code WindowPlan}, without making that part of the public API.
 */
public final class PlanAccess {
    private static volatile @Nullable Function<Object, Query> queryOf;
    private static volatile @Nullable Function<Object, String> identityOf;

    private PlanAccess() {}

    /** Called when {@code WindowPlan} is initialized, and so before there is one to bind. */
    public static void install(Function<Object, Query> query, Function<Object, String> identity) {
        queryOf = query;
        identityOf = identity;
    }

    /** Binds a {@code WindowPlan} to a schema without dictionaries. */
    public static Plan bind(Object windowPlan, Schema schema) {
        return bind(windowPlan, schema, Table.NO_DICTIONARIES);
    }

    public static Plan bind(Object windowPlan, Schema schema, DictionaryProvider dictionaries) {
        return new Planner(schema, dictionaries, Registry.byName()).plan(query(windowPlan));
    }

    /**
     * What a {@code WindowPlan} does with the columns of a schema without dictionaries, even one that it does not fit.
     */
    public static ColumnUse columnUse(Object windowPlan, Schema schema) {
        return new Planner(schema, Table.NO_DICTIONARIES, Registry.byName()).columnUse(query(windowPlan));
    }

    public static Query query(Object windowPlan) {
        return Objects.requireNonNull(queryOf).apply(windowPlan);
    }

    /** The words by which a checkpoint knows the plan's request. */
    public static String identity(Object windowPlan) {
        return Objects.requireNonNull(identityOf).apply(windowPlan);
    }
}
