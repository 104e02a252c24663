package dev.mullion.engine.function.sum;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.function.aggregate.StepwiseAccumulator;
import dev.mullion.engine.scalar.number.Int128;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** A state is a count and a total of 192 bits, lowest first, which cannot overflow. */
record DecimalSum(SumResult form) implements StepwiseAccumulator {
    @Override
    public boolean isExact() {
        return true;
    }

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
        if (Int128.fitsLong(states[state + 3], states[state + 2])) {
            form.write(states[state + 2], states[state + 1], states[state], out, row);
        } else {
            ByteBuffer total = ByteBuffer.allocate(24)
                    .putLong(states[state + 3])
                    .putLong(states[state + 2])
                    .putLong(states[state + 1]);
            form.write(new BigInteger(total.array()), states[state], out, row);
        }
    }
}
