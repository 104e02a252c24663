package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.scalar.Int128;

/** A state is a count and the totals of the values' upper and lower 32 bits, neither of which can overflow. */
record IntegerSum(boolean unsigned, Sum.Result result) implements GroupingFold {
    private static final long LOWER = 0xFFFF_FFFFL;

    @Override
    public int width() {
        return 3;
    }

    @Override
    public void scan(Lane[] operands, int first, int count, int step, long[] states, int seed, int base) {
        long[] values = operands[0].values();
        byte[] valid = operands[0].valid();
        long upperMask = unsigned ? LOWER : -1;
        long n = states[3 * seed];
        long upper = states[3 * seed + 1];
        long lower = states[3 * seed + 2];
        for (int k = 0, row = first; k < count; k++, row += step) {
            long value = values[row] & -valid[row];
            n += valid[row];
            upper += (value >> 32) & upperMask;
            lower += value & LOWER;
            states[3 * (base + row)] = n;
            states[3 * (base + row) + 1] = upper;
            states[3 * (base + row) + 2] = lower;
        }
    }

    @Override
    public void combine(long[] states, int[] earlier, int[] later, int count, int base) {
        for (int i = 0; i < count; i++) {
            for (int word = 0; word < 3; word++) {
                states[3 * (base + i) + word] = states[3 * earlier[i] + word] + states[3 * later[i] + word];
            }
        }
    }

    @Override
    public void finish(long[] states, int[] at, int count, Lane out) {
        long[] values = out.values();
        byte[] valid = out.valid();
        for (int i = 0; i < count; i++) {
            int state = 3 * at[i];
            long upper = states[state + 1] + (states[state + 2] >>> 32);
            long high = upper >> 32;
            long low = upper << 32 | (states[state + 2] & LOWER);
            valid[i] = (byte) (-states[state] >>> 63);
            if (result != Sum.Result.TOTAL) {
                double total = high == low >> 63 ? (double) low : Int128.toDouble(high, low, 0);
                values[i] = Lane.toBits(
                        result == Sum.Result.MEAN ? total / Lane.countAsDouble((int) states[state]) : total);
            } else if (high == (unsigned ? 0 : low >> 63)) {
                values[i] = low;
            } else {
                out.fail(
                        i,
                        "overflow: the sum " + Int128.toBigDecimal(high, low, 0) + " does not fit "
                                + (unsigned ? "uint64" : "int64") + "; cast the values to double or decimal(38, 0)");
            }
        }
    }

    @Override
    public void add(Lane operand, int[] groups, int count, long[] states) {
        long[] values = operand.values();
        byte[] valid = operand.valid();
        long upperMask = unsigned ? LOWER : -1;
        for (int i = 0; i < count; i++) {
            long value = values[i] & -valid[i];
            states[3 * groups[i]] += valid[i];
            states[3 * groups[i] + 1] += (value >> 32) & upperMask;
            states[3 * groups[i] + 2] += value & LOWER;
        }
    }
}
