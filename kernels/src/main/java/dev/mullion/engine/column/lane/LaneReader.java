package dev.mullion.engine.column.lane;

/** Copies {@code count} rows of a column, starting at {@code from}, to position {@code at} of a lane. */
@FunctionalInterface
public interface LaneReader {
    void read(int from, int count, Lane into, int at);
}
