package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;

/** A state is a count and a float64 total. */
record FloatSum(boolean mean) implements SlidingFold, GroupingFold {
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
            values[i] = Double.doubleToLongBits(mean ? total / Lane.countAsDouble(n) : total);
            valid[i] = (byte) (-n >>> 31);
        }
    }

    @Override
    public void slide(Lane operand, int first, int count, long[] states, int least, Lane out) {
        long[] values = operand.values();
        byte[] given = operand.valid();
        long[] results = out.values();
        byte[] valid = out.valid();
        int headCount = 0;
        double head = 0;
        for (int k = 0; k < count; k++) {
            headCount += given[first + k];
            head += Lane.toDouble(values[first + k] & -given[first + k]);
            int n = (int) states[2 * k] + headCount;
            double total = Lane.toDouble(states[2 * k + 1]) + head;
            results[first + k] = Double.doubleToLongBits(mean ? total / Lane.countAsDouble(n) : total);
            valid[first + k] = (byte) ((least - 1 - n) >>> 31);
        }
    }

    @Override
    public void add(Lane operand, int[] groups, int count, long[] states) {
        long[] values = operand.values();
        byte[] valid = operand.valid();
        for (int i = 0; i < count; i++) {
            int state = 2 * groups[i];
            states[state] += valid[i];
            states[state + 1] = Lane.toBits(Lane.toDouble(states[state + 1]) + Lane.toDouble(values[i] & -valid[i]));
        }
    }
}
