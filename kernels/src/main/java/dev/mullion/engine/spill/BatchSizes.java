package dev.mullion.engine.spill;

import java.util.Arrays;
import java.util.NoSuchElementException;
import java.util.PrimitiveIterator;

/**
 * The row counts of batches, in order. Each takes seven bits a byte, so the most numerous, the tiny ones, take one
 * byte.
 */
final class BatchSizes {
    private static final int BITS = 7;
    private static final int LOW_BITS = (1 << BITS) - 1;

    private byte[] bytes = new byte[16];
    private int length;

    void add(int rows) {
        int left = rows;
        do {
            if (length == bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.multiplyExact(2, length));
            }
            bytes[length++] = (byte) (left > LOW_BITS ? left | ~LOW_BITS : left);
            left >>>= BITS;
        } while (left > 0);
    }

    boolean isEmpty() {
        return length == 0;
    }

    PrimitiveIterator.OfInt iterator() {
        return new PrimitiveIterator.OfInt() {
            private int at;

            @Override
            public boolean hasNext() {
                return at < length;
            }

            @Override
            public int nextInt() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                int rows = 0;
                int shift = 0;
                do {
                    rows |= (bytes[at] & LOW_BITS) << shift;
                    shift += BITS;
                } while (bytes[at++] < 0);
                return rows;
            }
        };
    }
}
