package dev.mullion.engine.function;

import dev.mullion.engine.column.Kind;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.order.SortCode;
import dev.mullion.engine.scalar.Term;

/**
 * The value on the row with the least or greatest key, the earliest on a tie. The operands are the value and the key,
 * and a state is a count, the two halves of the key's code, and the two halves of the value.
 */
record ArgExtreme(Kind keyKind, boolean greatest, boolean wide) implements Fold {
    private static final int WIDTH = 5;

    /** Picks the call's first argument by the one at {@code keyIndex}. */
    static Term bind(CallSite call, int keyIndex, boolean greatest) {
        Term key = call.comparable(keyIndex);
        return CallSite.pick(
                call.argument(0),
                moved -> call.aggregate(
                        new ArgExtreme(key.kind(), greatest, moved.kind() == Kind.DECIMAL), moved.type(), moved, key));
    }

    @Override
    public int width() {
        return WIDTH;
    }

    @Override
    public void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base) {
        Lane value = operands[0];
        Lane key = operands[1];
        for (int k = 0, row = first, previous = seed; k < count; k++, previous = base + row, row += step) {
            int state = WIDTH * (base + row);
            states[state] = value.valid()[row] & key.valid()[row];
            states[state + 1] = keyKind == Kind.DECIMAL ? key.high()[row] : 0;
            states[state + 2] = SortCode.of(keyKind, key.values()[row]);
            states[state + 3] = wide ? value.high()[row] : 0;
            states[state + 4] = value.values()[row];
            combine(states, step > 0 ? WIDTH * previous : state, step > 0 ? state : WIDTH * previous, state);
        }
    }

    @Override
    public void combine(long[] states, int[] earlier, int[] later, int count, int base) {
        for (int i = 0; i < count; i++) {
            combine(states, WIDTH * earlier[i], WIDTH * later[i], WIDTH * (base + i));
        }
    }

    private void combine(long[] states, int a, int b, int target) {
        int word = states[a + 1] == states[b + 1] ? 2 : 1;
        boolean laterWins = greatest ? states[b + word] > states[a + word] : states[b + word] < states[a + word];
        int winner = states[a] == 0 || (states[b] != 0 && laterWins) ? b : a;
        states[target] = states[a] + states[b];
        for (int w = 1; w < WIDTH; w++) {
            states[target + w] = states[winner + w];
        }
    }

    @Override
    public void finish(long[] states, int[] at, int count, Lane out) {
        for (int i = 0; i < count; i++) {
            int state = WIDTH * at[i];
            out.valid()[i] = (byte) (-states[state] >>> 63);
            out.values()[i] = states[state + 4];
            if (wide) {
                out.high()[i] = states[state + 3];
            }
        }
    }
}
