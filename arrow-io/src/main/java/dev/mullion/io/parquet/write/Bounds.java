package dev.mullion.io.parquet.write;

import org.apache.parquet.format.Statistics;

/** The least and the greatest value of a column chunk, in the order that its type defines. */
sealed interface Bounds permits NumberBounds, ByteArrayBounds {
    static Bounds of(LeafType type) {
        return type.isNumber() ? new NumberBounds(type) : new ByteArrayBounds(type);
    }

    /** Takes in the values from {@code from} up to, but not including, {@code to}: at least one. */
    void add(Values values, int from, int to);

    /** States both bounds, or neither if there are no safe ones. */
    void describeIn(Statistics statistics);
}
