package dev.mullion.engine.function;

import dev.mullion.engine.runtime.Scratch;

/**
 * The rows that an {@link Increment} is given: first those to be computed, partition after partition and each in its
 * order, and then in the same way the rows that follow them and have to wait.
 *
 * @param starts each partition's first row to be computed, and then the number of such rows
 * @param waitingStarts each partition's first waiting row, and then the number of all rows
 * @param partitionOfRow for the rows to be computed
 * @param startsPeers for those rows, 1 unless the row is a peer of the partition's one before, here or earlier
 */
public record PartitionRuns(
        int partitions, int[] starts, int[] waitingStarts, int[] partitionOfRow, byte[] startsPeers) {
    /** The number of rows to be computed. */
    public int rows() {
        return starts[partitions];
    }

    /** The row that comes so many after one to be computed, or -1 if its partition has none here. */
    public int rowAfter(int row, int distance) {
        int partition = partitionOfRow[row];
        long beyond = (long) row + distance - starts[partition + 1];
        long found = beyond < 0 ? row + distance : waitingStarts[partition] + beyond;
        return found < waitingStarts[partition + 1] ? (int) found : -1;
    }

    /** Gives each row to be computed the row after its last peer. */
    public int[] peerEnds(Scratch scratch) {
        int[] ends = scratch.ints(rows());
        for (int p = 0; p < partitions; p++) {
            for (int end = starts[p + 1], row = end - 1; row >= starts[p]; row--) {
                ends[row] = end;
                end = startsPeers[row] != 0 ? row : end;
            }
        }
        return ends;
    }
}
