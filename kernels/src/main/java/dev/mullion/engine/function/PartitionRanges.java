package dev.mullion.engine.function;

import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Rows in runs of one partition each, long enough that work done once for a run beats work for each row.
 *
 * @param starts each run's first row, and then the number of rows
 * @param partitions each run's partition
 */
public record PartitionRanges(int count, int[] starts, int[] partitions) {
    private static final int LEAST_MEAN_LENGTH = 64;

    public static PartitionRanges one(int rows) {
        return new PartitionRanges(1, new int[] {0, rows}, new int[] {0});
    }

    /** The partitions of a tile, if they are long. */
    public static Optional<PartitionRanges> of(Tile tile) {
        int count = tile.partitions();
        return count > mostFor(tile.rows())
                ? Optional.empty()
                : Optional.of(new PartitionRanges(
                        count, tile.partitionStarts(), IntStream.range(0, count).toArray()));
    }

    /** The runs of equal numbers, if they are long. It soon gives up on others. */
    public static Optional<PartitionRanges> of(int[] partitionOfRow, int rows, Scratch scratch) {
        int[] starts = scratch.ints(mostFor(rows) + 1L);
        int[] partitions = scratch.ints(mostFor(rows));
        int count = 0;
        for (int row = 0; row < rows; count++) {
            if (count == mostFor(rows) || count > 1 + mostFor(row)) {
                return Optional.empty();
            }
            starts[count] = row;
            partitions[count] = partitionOfRow[row];
            int last = Arrays.mismatch(partitionOfRow, row, rows - 1, partitionOfRow, row + 1, rows);
            row = last < 0 ? rows : row + last + 1;
        }
        starts[count] = rows;
        return Optional.of(new PartitionRanges(count, starts, partitions));
    }

    private static int mostFor(int rows) {
        return 1 + rows / LEAST_MEAN_LENGTH;
    }

    public int rows() {
        return starts[count];
    }
}
