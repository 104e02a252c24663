package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.function.aggregate.Accumulator;
import dev.mullion.engine.runtime.Scratch;
import org.jspecify.annotations.Nullable;

/** A state is a count and a total of 128 bits, low half first, which cannot overflow. */
record IntegerSum(SumResult form) implements Accumulator {
    @Override
    public boolean isExact() {
        return true;
    }

    @Override
    public int width() {
        return 3;
    }

    /** What a negative value has in its high half. */
    private long signMask() {
        return form.kind() == Kind.UNSIGNED ? 0 : -1;
    }

    @Override
    public void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base) {
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        long signMask = signMask();
        long n = states[3 * seed];
        long low = states[3 * seed + 1];
        long high = states[3 * seed + 2];
        for (int k = 0, row = first; k < count; k++, row += step) {
            long value = values[row] & -valid[row];
            n += valid[row];
            high += ((value >> 63) & signMask) + carry(low, value);
            low += value;
            states[3 * (base + row)] = n;
            states[3 * (base + row) + 1] = low;
            states[3 * (base + row) + 2] = high;
        }
    }

    /** The halves of so few values add up without a carry. */
    @Override
    public void fold(Lane[] operands, int from, int to, long[] states, int target, Scratch scratch) {
        int nulls = operands[0].clearNulls(from, to);
        long[] values = operands[0].values();
        long lower = 0;
        long upper = 0;
        long negatives = 0;
        for (int i = from; i < to; i++) {
            lower += values[i] & 0xFFFF_FFFFL;
            upper += values[i] >>> Integer.SIZE;
            negatives += values[i] >>> 63;
        }
        long low = lower + (upper << Integer.SIZE);
        long high = (upper >>> Integer.SIZE) + carry(lower, upper << Integer.SIZE) - (negatives & signMask());
        states[3 * target] += to - from - nulls;
        states[3 * target + 2] += high + carry(states[3 * target + 1], low);
        states[3 * target + 1] += low;
    }

    private static long carry(long a, long b) {
        return ((a & b) | ((a | b) & ~(a + b))) >>> 63;
    }

    @Override
    public void combine(long[] states, int[] earlier, int[] later, int from, int to, int base) {
        for (int i = from; i < to; i++) {
            int a = 3 * earlier[i];
            int b = 3 * later[i];
            states[3 * (base + i) + 2] = states[a + 2] + states[b + 2] + carry(states[a + 1], states[b + 1]);
            states[3 * (base + i) + 1] = states[a + 1] + states[b + 1];
            states[3 * (base + i)] = states[a] + states[b];
        }
    }

    @Override
    public void finish(long[] states, int[] at, int from, int to, Lane out) {
        long[] values = out.values();
        byte[] valid = out.valid();
        long signMask = signMask();
        boolean isTotal = form.result() == Sum.Result.TOTAL;
        if (isTotal && form.kind() == Kind.DECIMAL) {
            long[] highs = out.high();
            for (int i = from; i < to; i++) {
                highs[i] = states[3 * at[i] + 2];
            }
        }
        for (int i = from; i < to; i++) {
            int state = 3 * at[i];
            long low = states[state + 1];
            valid[i] = (byte) (-states[state] >>> 63);
            values[i] = low;
            if (isTotal ? states[state + 2] != ((low >> 63) & signMask) : states[state] > 0) {
                form.write(states[state + 2], low, states[state], out, i);
            }
        }
    }

    @Override
    public void addEach(Lane[] operands, int[] targets, int rows, long[] states, long @Nullable [] after) {
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        long signMask = signMask();
        for (int i = 0; i < rows; i++) {
            int state = 3 * targets[i];
            long value = values[i] & -valid[i];
            long n = states[state] + valid[i];
            long low = states[state + 1] + value;
            long high = states[state + 2] + ((value >> 63) & signMask) + carry(states[state + 1], value);
            states[state] = n;
            states[state + 1] = low;
            states[state + 2] = high;
            if (after != null) {
                after[3 * i + 3] = n;
                after[3 * i + 4] = low;
                after[3 * i + 5] = high;
            }
        }
    }
}
