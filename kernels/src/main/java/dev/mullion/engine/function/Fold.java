package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;

/**
 * An aggregate whose partial results combine, which is all that {@link FoldKernel} needs to give it every frame.
 *
 * <p>States lie side by side in an array of longs, {@link #width} to each, and are named by their index. A state's first
 * long counts its values, and all zeros is the empty state. Each method is a whole loop, so that its body is inlined.
 */
public interface Fold {
    int width();

    /**
     * Starts from the state {@code seed} and adds the rows {@code first}, {@code first + step} and so on, storing the
     * state after each at {@code base + row}. With a step of -1, each row comes before those already added.
     */
    void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base);

    /** For each {@code i}, stores at {@code base + i} the state of {@code earlier[i]}'s rows and then {@code later[i]}'s. */
    void combine(long[] states, int[] earlier, int[] later, int count, int base);

    /** Gives each row {@code i} the result of the state {@code at[i]}. */
    void finish(long[] states, int[] at, int count, Lane out);

    /** False if the empty state has a result too. */
    default boolean mayGiveNull() {
        return true;
    }
}
