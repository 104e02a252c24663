package dev.mullion;

import dev.mullion.dialect.sql.SqlParser;
import dev.mullion.engine.function.Registry;
import dev.mullion.model.FunctionInfo;
import java.util.List;

/** Turns the text of a request into a {@link WindowPlan}. */
public final class Mullion {
    private Mullion() {}

    /** A select list, whose columns are added to the input, or a {@code SELECT} statement on one table. */
    public static WindowPlan sql(String text) {
        return new WindowPlan(SqlParser.parse(text));
    }

    /** The catalogue of window functions. */
    public static List<FunctionInfo> functions() {
        return List.copyOf(Registry.functions());
    }
}
