package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;

/** A state is a count and a float64 total. */
record FloatSum(boolean mean) implements Fold {
    @Override
    public int width() {
        return 2;
    }

    @Override
    public void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base) {
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        long n = states[2 * seed];
        double total = Lane.toDouble(states[2 * seed + 1]);
        for (int k = 0, row = first; k < count; k++, row += step) {
            n += valid[row];
            total += Lane.toDouble(values[row] & -valid[row]);
            states[2 * (base + row)] = n;
            states[2 * (base + row) + 1] = Lane.toBits(total);
        }
    }

    @Override
    public void combine(long[] states, int[] earlier, int[] later, int count, int base) {
        for (int i = 0; i < count; i++) {
            int a = 2 * earlier[i];
            int b = 2 * later[i];
            states[2 * (base + i)] = states[a] + states[b];
            states[2 * (base + i) + 1] = Lane.toBits(Lane.toDouble(states[a + 1]) + Lane.toDouble(states[b + 1]));
        }
    }

    @Override
    public void finish(long[] states, int[] at, int count, Lane out) {
        long[] values = out.values();
        byte[] valid = out.valid();
        for (int i = 0; i < count; i++) {
            int n = (int) states[2 * at[i]];
            double total = Lane.toDouble(states[2 * at[i] + 1]);
            values[i] = Double.doubleToLongBits(mean ? total / n : total);
            valid[i] = (byte) (-n >>> 31);
        }
    }
}
