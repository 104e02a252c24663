package dev.mullion.engine.order;

import dev.mullion.engine.runtime.Scratch;

/** A key whose words are ints as they lie in memory, so that they can be copied and worked on many at a time. */
record NarrowKey(Reader ints) implements NormalizedKey {
    @FunctionalInterface
    interface Reader {
        void read(int from, int count, int[] into);
    }

    @Override
    public void read(int from, int count, long[] into, Scratch scratch) {
        int[] narrow = scratch.ints(count);
        ints.read(from, count, narrow);
        for (int i = 0; i < count; i++) {
            into[i] = narrow[i];
        }
    }
}
