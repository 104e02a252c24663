package dev.mullion.engine.function;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.scalar.Int128;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** A state is a count and a total of 192 bits, lowest first, which cannot overflow. */
record DecimalSum(int scale, Sum.Result result) implements StepFold {
    @Override
    public int width() {
        return 4;
    }

    @Override
    public void lift(Lane[] operands, int row, long[] states, int target) {
        states[target + 1] = operands[0].values()[row];
        states[target + 2] = operands[0].high()[row];
        states[target + 3] = states[target + 2] >> 63;
    }

    @Override
    public void merge(long[] states, int earlier, int later, int target) {
        long carry = 0;
        for (int word = 1; word < width(); word++) {
            long a = states[earlier + word];
            long b = states[later + word];
            long sum = a + b + carry;
            states[target + word] = sum;
            carry = ((a & b) | ((a | b) & ~sum)) >>> 63;
        }
    }

    @Override
    public void result(long[] states, int state, Lane out, int row) {
        long low = states[state + 1];
        long high = states[state + 2];
        boolean fits = Int128.fitsLong(states[state + 3], high) && Int128.fitsPrecision38(high, low);
        if (result != Sum.Result.TOTAL) {
            double total = fits
                    ? Int128.toDouble(high, low, scale)
                    : exact(states, state).doubleValue();
            out.values()[row] = Lane.toBits(result == Sum.Result.MEAN ? total / states[state] : total);
        } else if (fits) {
            out.values()[row] = low;
            out.high()[row] = high;
        } else {
            out.fail(
                    row,
                    "overflow: the sum " + exact(states, state).toPlainString()
                            + " has more than 38 digits; cast the values to double");
        }
    }

    private BigDecimal exact(long[] states, int state) {
        return new BigDecimal(
                new BigInteger(ByteBuffer.allocate(24)
                        .putLong(states[state + 3])
                        .putLong(states[state + 2])
                        .putLong(states[state + 1])
                        .array()),
                scale);
    }
}
