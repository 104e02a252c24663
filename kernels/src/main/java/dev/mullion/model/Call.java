package dev.mullion.model;

import java.io.Serializable;

/** A window function with its arguments, waiting for a window. {@link Functions} makes them. */
public interface Call extends Serializable {
    /** Applies the function with the default frame: all rows if unsorted, else from the first to the last peer. */
    Expr over(Window window);

    /** Applies the function to a frame. Ranking, {@code lag} and the others that have no frame ignore it. */
    Expr over(Window window, Frame frame);

    /** Applies an aggregate to the rows of each group, in a plan that {@code WindowPlan.groupBy} makes. */
    default Expr perGroup() {
        throw new UnsupportedOperationException("only Functions makes calls");
    }

    /** Lets an aggregate see only the rows where the condition is true. */
    Call filter(Expr condition);

    /** Lets an aggregate see each value once. */
    Call distinct();

    /** Makes a function that picks a row pass over the rows whose value is null. */
    Call ignoreNulls();

    /** Makes an aggregate null where its frame has fewer values than this. */
    Call minCount(long count);

    /** Lets the function see each frame's rows in this order, and not the window's. A ranking then ranks in the frame. */
    default Call orderBy(SortKey... keys) {
        throw new UnsupportedOperationException("only Functions makes calls");
    }

    /** Gives an argument by its name, as SQL's {@code name := value} does. */
    default Call option(String name, Expr value) {
        throw new UnsupportedOperationException("only Functions makes calls");
    }

    /** Gives a numeric or date result as a float64 vector. */
    Call asFloat64();
}
