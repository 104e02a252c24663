package dev.mullion.engine.function.aggregate;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.runtime.Scratch;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate whose partial results combine, which is all that {@link AggregateKernel} needs to give it every frame.
 *
 * <p>States lie side by side in an array of longs, {@link #width} to each, and are named by their index. A state's
 * first long counts its values, and all zeros is the empty state. Each method is a whole loop, so that its body is
 * inlined.
 */
public interface Accumulator {
    int width();

    /**
     * Starts from the state {@code seed} and adds the rows {@code first}, {@code first + step} and so on, storing the
     * state after each at {@code base + row}. With a step of -1, each row comes before those already added.
     */
    void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base);

    /**
     * For each row {@code i}, stores at {@code base + i} the state of {@code earlier[i]}'s rows and then
     * {@code later[i]}'s.
     */
    void combine(long[] states, int[] earlier, int[] later, int from, int to, int base);

    /** Gives each row {@code i} the result of the state {@code at[i]}. */
    void finish(long[] states, int[] at, int from, int to, Lane out);

    /**
     * Adds each row {@code i} to the state {@code targets[i]}, with the same arithmetic as {@link #scan}. The array's
     * last state is spare.
     *
     * @param after if given, takes at {@code i + 1} a copy of the state after each row
     */
    default void addEach(Lane[] operands, int[] targets, int rows, long[] states, long @Nullable [] after) {
        int width = width();
        int spare = states.length / width - 1;
        for (int i = 0; i < rows; i++) {
            scan(operands, i, 1, 1, states, targets[i], spare - i);
            System.arraycopy(states, spare * width, states, targets[i] * width, width);
            if (after != null) {
                System.arraycopy(states, spare * width, after, (i + 1) * width, width);
            }
        }
    }

    /** The same, with the same spare, for consecutive rows and one state. It may change the values of null rows. */
    default void fold(Lane[] operands, int from, int to, long[] states, int target, Scratch scratch) {
        int rowsInCache = 256;
        int width = width();
        Scratch.Mark mark = scratch.mark();
        long[] scanned = scratch.longs((rowsInCache + 1L) * width);
        System.arraycopy(states, target * width, scanned, 0, width);
        for (int first = from, count; first < to; first += count) {
            count = Math.min(rowsInCache, to - first);
            scan(operands, first, count, 1, scanned, 0, 1 - first);
            System.arraycopy(scanned, count * width, scanned, 0, width);
        }
        System.arraycopy(scanned, 0, states, target * width, width);
        scratch.release(mark);
    }

    /** Whether states combine without rounding, and so to the same bits however the rows are grouped. */
    default boolean isExact() {
        return false;
    }

    /** False if the empty state has a result too. */
    default boolean mayGiveNull() {
        return true;
    }

    /** How earlier rows are remembered. A state that holds a row's number or rank means nothing among other rows. */
    default Requirement.History history(long minCount) {
        return Requirement.History.SUMMARY;
    }

    /** A faster accumulator with the same states and results, if these rows allow one. */
    default Accumulator specializedFor(Lane[] operands, int rows) {
        return this;
    }

    /** What a state holds besides its longs. */
    default @Nullable Object object(long[] states, int index) {
        return null;
    }

    default void setObject(int index, Object object) {}
}
