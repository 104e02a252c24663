package dev.mullion.engine.column.lane;

import dev.mullion.engine.runtime.Scratch;

/** Fills the start of a lane with {@code count} rows from {@code from} on, and may borrow arrays to do it. */
@FunctionalInterface
public interface LaneSource {
    void read(int from, int count, Lane into, Scratch scratch);

    static LaneSource of(LaneReader reader) {
        return (from, count, into, scratch) -> reader.read(from, count, into, 0);
    }
}
