package dev.mullion.engine.function.aggregate;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.runtime.Scratch;
import org.jspecify.annotations.Nullable;

/**
 * An {@link Accumulator} written one state at a time, for aggregates whose arithmetic outweighs a call. States are
 * given by offset.
 */
public interface StepwiseAccumulator extends Accumulator {
    /** Writes the state of one row, on which no operand is null, apart from its count. */
    void lift(Lane[] operands, int row, long[] states, int target);

    /** Combines two states that are not empty, apart from their counts. The target may be either of them. */
    void merge(long[] states, int earlier, int later, int target);

    /** Gives a row, which is valid until this says otherwise, the result of a state that is not empty. */
    void result(long[] states, int state, Lane out, int row);

    /** One operand or two. */
    default int arity() {
        return 1;
    }

    /** True has a scan merge each row as the later state, whatever its direction. */
    default boolean commutes() {
        return false;
    }

    /**
     * A shortcut for the usual row: gives a state that is not empty what {@link #lift} and {@link #merge} would, apart
     * from its count. If it returns false, it has changed nothing.
     */
    default boolean appendIfPlain(Lane[] operands, int row, long[] states, int state) {
        return false;
    }

    @Override
    default void addEach(Lane[] operands, int[] targets, int rows, long[] states, long @Nullable [] after) {
        int width = width();
        byte[] valid = operands[0].valid();
        byte[] alsoValid = operands[arity() - 1].valid();
        for (int i = 0; i < rows; i++) {
            if ((valid[i] & alsoValid[i]) != 0) {
                append(operands, i, states, width * targets[i], width);
            }
            if (after != null) {
                System.arraycopy(states, width * targets[i], after, width * (i + 1), width);
            }
        }
    }

    @Override
    default void fold(Lane[] operands, int from, int to, long[] states, int target, Scratch scratch) {
        int width = width();
        byte[] valid = operands[0].valid();
        byte[] alsoValid = operands[arity() - 1].valid();
        for (int i = from; i < to; i++) {
            if ((valid[i] & alsoValid[i]) != 0) {
                append(operands, i, states, width * target, width);
            }
        }
    }

    private void append(Lane[] operands, int row, long[] states, int state, int width) {
        if (states[state] != 0 && appendIfPlain(operands, row, states, state)) {
            states[state]++;
            return;
        }
        int spare = states.length - width;
        states[spare] = 1;
        lift(operands, row, states, spare);
        join(states, state, spare, state, width);
    }

    @Override
    default void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base) {
        int width = width();
        boolean appends = step > 0 || commutes();
        byte[] valid = operands[0].valid();
        byte[] alsoValid = operands[arity() - 1].valid();
        for (int k = 0, row = first, previous = width * seed; k < count; k++, row += step) {
            int state = width * (base + row);
            states[state] = valid[row] & alsoValid[row];
            if (states[state] != 0) {
                lift(operands, row, states, state);
            }
            join(states, appends ? previous : state, appends ? state : previous, state, width);
            previous = state;
        }
    }

    @Override
    default void combine(long[] states, int[] earlier, int[] later, int from, int to, int base) {
        for (int i = from, width = width(); i < to; i++) {
            join(states, width * earlier[i], width * later[i], width * (base + i), width);
        }
    }

    private void join(long[] states, int earlier, int later, int target, int width) {
        long count = states[earlier] + states[later];
        if (states[earlier] == 0 || states[later] == 0) {
            System.arraycopy(states, states[earlier] == 0 ? later : earlier, states, target, width);
        } else {
            merge(states, earlier, later, target);
            states[target] = count;
        }
    }

    @Override
    default void finish(long[] states, int[] at, int from, int to, Lane out) {
        byte[] valid = out.valid();
        for (int i = from, width = width(); i < to; i++) {
            valid[i] = (byte) (-states[width * at[i]] >>> 63);
            if (valid[i] != 0) {
                result(states, width * at[i], out, i);
            }
        }
    }
}
