package dev.mullion.engine.function.position;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.function.aggregate.Accumulator;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.runtime.Scratch;
import org.jspecify.annotations.Nullable;

/**
 * The value on the row that a stable sort would put first or last, found without sorting. The operands are the value and
 * the sort key, which one long must hold.
 */
record FirstByKey(WindowKeys.Sort sort, boolean last, boolean skipsNulls, boolean wide) implements Accumulator {
    /** A state is 1 once it has a row, and then has that row's place in the order, as two longs, and its value. */
    private static final int WIDTH = 6;

    private static final int NULL_RANK = 1;
    private static final int CODE = 2;
    private static final int VALID = 3;
    private static final int LOW = 4;
    private static final int HIGH = 5;

    @Override
    public int width() {
        return WIDTH;
    }

    @Override
    public boolean isExact() {
        return true;
    }

    @Override
    public void addEach(Lane[] operands, int[] targets, int rows, long[] states, long @Nullable [] after) {
        long[] keys = operands[1].values();
        byte[] hasKey = operands[1].valid();
        Kind kind = sort.key().kind();
        for (int i = 0; i < rows; i++) {
            if (hasKey[i] == 0 || !losesClearly(SortCode.of(kind, keys[i]), states, WIDTH * targets[i])) {
                add(operands[0], operands[1], i, true, states, WIDTH * targets[i]);
            }
            if (after != null) {
                System.arraycopy(states, WIDTH * targets[i], after, WIDTH * (i + 1), WIDTH);
            }
        }
    }

    @Override
    public void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base) {
        for (int k = 0, row = first, previous = seed; k < count; k++, previous = base + row, row += step) {
            System.arraycopy(states, WIDTH * previous, states, WIDTH * (base + row), WIDTH);
            add(operands[0], operands[1], row, step > 0, states, WIDTH * (base + row));
        }
    }

    @Override
    public void fold(Lane[] operands, int from, int to, long[] states, int target, Scratch scratch) {
        long[] keys = operands[1].values();
        byte[] hasKey = operands[1].valid();
        Kind kind = sort.key().kind();
        for (int i = from; i < to; i++) {
            if (hasKey[i] == 0 || !losesClearly(SortCode.of(kind, keys[i]), states, WIDTH * target)) {
                add(operands[0], operands[1], i, true, states, WIDTH * target);
            }
        }
    }

    /** The usual case of a key against a holder that has one too, for less than {@link #add} takes to tell. */
    private boolean losesClearly(long ascendingCode, long[] states, int holder) {
        long held = states[holder + CODE];
        long code = sort.descending() ? ~ascendingCode : ascendingCode;
        return (last ? code < held : code > held)
                && states[holder] != 0
                && states[holder + NULL_RANK] == (sort.nullsFirst() ? 1 : 0);
    }

    private void add(Lane values, Lane keys, int row, boolean isLater, long[] states, int state) {
        long hasKey = keys.valid()[row];
        long nullRank = sort.nullsFirst() ? hasKey : 1 - hasKey;
        Kind kind = sort.key().kind();
        long code = (SortCode.of(kind, keys.values()[row]) ^ (sort.descending() ? -1 : 0)) & -hasKey;
        if (wins(nullRank, code, isLater, states, state) && (!skipsNulls || values.valid()[row] != 0)) {
            states[state] = 1;
            states[state + NULL_RANK] = nullRank;
            states[state + CODE] = code;
            states[state + VALID] = values.valid()[row];
            states[state + LOW] = values.values()[row];
            states[state + HIGH] = wide ? values.high()[row] : 0;
        }
    }

    private boolean wins(long nullRank, long code, boolean isLater, long[] states, int holder) {
        if (states[holder] == 0) {
            return true;
        }
        if (nullRank != states[holder + NULL_RANK]) {
            return (nullRank > states[holder + NULL_RANK]) == last;
        }
        return (code == states[holder + CODE] ? isLater : code > states[holder + CODE]) == last;
    }

    @Override
    public void combine(long[] states, int[] earlier, int[] later, int from, int to, int base) {
        for (int i = from; i < to; i++) {
            int holder = WIDTH * earlier[i];
            int challenger = WIDTH * later[i];
            boolean wins = states[challenger] != 0
                    && wins(states[challenger + NULL_RANK], states[challenger + CODE], true, states, holder);
            System.arraycopy(states, wins ? challenger : holder, states, WIDTH * (base + i), WIDTH);
        }
    }

    @Override
    public void finish(long[] states, int[] at, int from, int to, Lane out) {
        for (int i = from; i < to; i++) {
            out.valid()[i] = (byte) states[WIDTH * at[i] + VALID];
            out.values()[i] = states[WIDTH * at[i] + LOW];
            if (wide) {
                out.high()[i] = states[WIDTH * at[i] + HIGH];
            }
        }
    }
}
