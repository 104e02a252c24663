package dev.mullion.engine.function.position;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.function.Recurrence;
import dev.mullion.engine.runtime.Scratch;

/**
 * {@code lag} on rows as they arrive. A partition has a ring of its last rows, as the place of the oldest and then
 * three longs for each: whether it has come and has a value, and the value's halves. One narrow row needs only two
 * longs.
 */
record Lag(int offset, boolean wide) implements Recurrence {
    /** Longer rings for all partitions would not stay in the cache. */
    static final int LONGEST = 16;

    /** Set beside a row's validity, to tell it from a row before the partition's first. */
    private static final long HAS_COME = 2;

    @Override
    public Summary start(int partitions) {
        return new Summary(partitions, width());
    }

    private int width() {
        return isOneNarrowRow() ? 2 : 1 + 3 * offset;
    }

    private boolean isOneNarrowRow() {
        return offset == 1 && !wide;
    }

    @Override
    public void advance(Lane[] operands, int[] partitions, int rows, Summary summary, Lane out, Scratch scratch) {
        if (isOneNarrowRow()) {
            swap(operands[0], partitions, rows, summary.words(), out);
            for (int i = 0; i < rows; i++) {
                if (operands.length > 1 && out.valid()[i] == 0) {
                    out.copy(i, 1, operands[1], i, false);
                } else {
                    out.valid()[i] &= 1;
                }
            }
            return;
        }
        long[] states = summary.words();
        Lane values = operands[0];
        for (int i = 0; i < rows; i++) {
            int state = width() * partitions[i];
            int oldest = state + 1 + 3 * (int) states[state];
            if (states[oldest] == 0 && operands.length > 1) {
                out.copy(i, 1, operands[1], i, wide);
            } else {
                out.valid()[i] = (byte) (states[oldest] & 1);
                out.values()[i] = states[oldest + 1];
                if (wide) {
                    out.high()[i] = states[oldest + 2];
                }
            }
            states[oldest] = HAS_COME | values.valid()[i];
            states[oldest + 1] = values.values()[i];
            states[oldest + 2] = wide ? values.high()[i] : 0;
            states[state] = states[state] + 1 == offset ? 0 : states[state] + 1;
        }
    }

    private static void swap(Lane lane, int[] partitions, int rows, long[] states, Lane out) {
        long[] values = lane.values();
        byte[] given = lane.valid();
        long[] results = out.values();
        byte[] valid = out.valid();
        for (int i = 0; i < rows; i++) {
            int state = 2 * partitions[i];
            valid[i] = (byte) states[state];
            results[i] = states[state + 1];
            states[state] = HAS_COME | given[i];
            states[state + 1] = values[i];
        }
    }
}
