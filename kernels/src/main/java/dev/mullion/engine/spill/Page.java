package dev.mullion.engine.spill;

import dev.mullion.engine.column.Batches;

/** Consecutive whole batches of a {@link DiskTable}, few enough to be worked on in memory. */
record Page(int index, long firstRow, Batches batches) {
    int rows() {
        return batches.rows();
    }

    long endRow() {
        return firstRow + rows();
    }
}
