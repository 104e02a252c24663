package dev.mullion;

import dev.mullion.model.FunctionInfo;
import java.util.List;

/** Turns the text of a request into a {@link WindowPlan}. */
public final class Mullion {
    private Mullion() {}

    /** A select list, whose columns are added to the input, or a {@code SELECT} statement on one table. */
    public static WindowPlan sql(String text) {
        throw new UnsupportedOperationException();
    }

    /** The catalogue of window functions. */
    public static List<FunctionInfo> functions() {
        throw new UnsupportedOperationException();
    }
}
