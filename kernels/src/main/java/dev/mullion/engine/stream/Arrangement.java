package dev.mullion.engine.stream;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.model.tree.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * The rows that one window works on in one call: those of the partitions that it touches, stored or arriving, partition
 * after partition and each in its order. A <em>position</em> is a place in that order.
 */
final class Arrangement {
    final int partitions;

    /** The id of each partition, or {@link KeyTable#ABSENT} if it is new. */
    final int[] partitionIds;

    /** The first position of each partition, and then the number of rows. */
    final int[] starts;

    /** The first position of each partition whose row has no result yet. */
    final int[] waitingFrom;

    /** The row at each position. The stored rows come first, and then those that arrive. */
    final int[] order;

    final List<byte[]> stored = new ArrayList<>();
    final Cells cells;
    final long[] ids;
    final Lane[] sortLanes;

    /** The sort keys of each partition's last row with a result, if it {@link #hasReturned} one. */
    final Lane[] lastReturned;

    /** For each position, 1 unless its row is a peer of the one before it, which may be that last one. */
    final byte[] startsPeers;

    private final PartitionStates states;
    private final KeyOrder[] sortKeys;

    /** @param partitionOfRow for each arriving row */
    Arrangement(
            PartitionStates states,
            int[] partitionIds,
            int[] partitionOfRow,
            NumberedRows arriving,
            RowCodec codec,
            KeyOrder[] sortKeys,
            int[] sortColumns,
            Transaction transaction) {
        this.states = states;
        this.partitionIds = partitionIds;
        this.sortKeys = sortKeys;
        partitions = partitionIds.length;
        starts = new int[partitions + 1];
        waitingFrom = new int[partitions];
        for (int partition : partitionOfRow) {
            starts[partition + 1]++;
        }
        int[] next = new int[partitions];
        for (int p = 0; p < partitions; p++) {
            PartitionStates.Kept kept = states.kept(partitionIds[p]);
            Collections.addAll(stored, kept.rows());
            waitingFrom[p] = starts[p] + kept.waitingFrom();
            next[p] = starts[p] + kept.rows().length;
            starts[p + 1] = Limits.checkRows((long) starts[p + 1] + next[p]);
        }
        order = new int[starts[partitions]];
        ids = new long[order.length];
        for (int p = 0, row = 0; p < partitions; p++) {
            for (int position = starts[p]; position < next[p]; position++, row++) {
                order[position] = row;
                ids[row] = RowCodec.idOf(stored.get(row));
            }
        }
        for (int row = 0; row < arriving.count(); row++) {
            order[next[partitionOfRow[row]]++] = stored.size() + row;
        }
        System.arraycopy(arriving.ids(), 0, ids, stored.size(), arriving.count());
        cells = stored.isEmpty()
                ? arriving.cells()
                : codec.decode(stored, transaction).followedBy(arriving.cells());
        sortLanes = cells.lanes(sortColumns);
        lastReturned = states.lastReturned.lanes(partitions);
        startsPeers = new byte[order.length];
        for (int p = 0; p < partitions; p++) {
            if (hasReturned(p)) {
                states.lastReturned.get(partitionIds[p], lastReturned, p);
            }
            if (!markPeers(p)) {
                sort(waitingFrom[p], starts[p + 1]);
                markPeers(p);
            }
        }
    }

    boolean hasReturned(int partition) {
        return partitionIds[partition] != KeyTable.ABSENT && states.lastReturned.has(partitionIds[partition]);
    }

    int compare(int rowA, int rowB) {
        return KeyOrder.compare(sortKeys, sortLanes, rowA, sortLanes, rowB);
    }

    int compareWithLastReturned(int row, int partition) {
        return KeyOrder.compare(sortKeys, sortLanes, row, lastReturned, partition);
    }

    /** Returns whether the rows without a result are in order. */
    private boolean markPeers(int partition) {
        boolean isOrdered = true;
        for (int position = starts[partition]; position < starts[partition + 1]; position++) {
            int outcome = position == waitingFrom[partition] && hasReturned(partition)
                    ? compareWithLastReturned(order[position], partition)
                    : position == starts[partition] ? 1 : compare(order[position], order[position - 1]);
            startsPeers[position] = (byte) (outcome == 0 ? 0 : 1);
            if (position > waitingFrom[partition]) {
                isOrdered &= outcome > 0 || (outcome == 0 && ids[order[position]] > ids[order[position - 1]]);
            }
        }
        return isOrdered;
    }

    private void sort(int from, int to) {
        Integer[] rows = new Integer[to - from];
        Arrays.setAll(rows, i -> order[from + i]);
        Arrays.sort(rows, (a, b) -> {
            int outcome = compare(a, b);
            return outcome != 0 ? outcome : Long.compare(ids[a], ids[b]);
        });
        for (int i = 0; i < rows.length; i++) {
            order[from + i] = rows[i];
        }
    }

    /** The first sort key at a position. */
    SortValue timeAt(int position) {
        return SortValue.of(sortKeys[0].kind(), sortLanes[0], order[position]);
    }
}
