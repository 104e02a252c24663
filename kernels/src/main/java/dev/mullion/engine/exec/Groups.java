package dev.mullion.engine.exec;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.take.Take;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import java.util.stream.IntStream;

/** The groups of a table in the order of their first rows, with a slot table that has a row for each. */
final class Groups implements AutoCloseable {
    /** The first row of a partition that has none. */
    static final int ABSENT = Integer.MAX_VALUE;

    private final int[] partitions;
    private final int[] firstRows;
    private final SlotTable table;
    private final Context context;

    private Groups(int[] partitions, int[] firstRows, SlotTable table, Context context) {
        this.partitions = partitions;
        this.firstRows = firstRows;
        this.table = table;
        this.context = context;
    }

    /** The one group of a table without rows. Its first row is null. */
    static Groups ofNoRows(SlotTable rows, Context context) {
        return new Groups(new int[] {0}, new int[] {-1}, rows.sibling(Batches.of(1)), context);
    }

    /** Takes no sort: a group's place is the number of bits before that of its first row, in a bitmap of all of them. */
    static Groups of(int[] firstRowOfPartition, SlotTable rows, Context context) {
        int end = IntStream.of(firstRowOfPartition)
                .filter(row -> row != ABSENT)
                .max()
                .orElse(0);
        long[] isFirst = new long[end / Long.SIZE + 1];
        for (int row : firstRowOfPartition) {
            if (row != ABSENT) {
                isFirst[row / Long.SIZE] |= 1L << row;
            }
        }
        int[] before = new int[isFirst.length + 1];
        for (int word = 0; word < isFirst.length; word++) {
            before[word + 1] = before[word] + Long.bitCount(isFirst[word]);
        }
        int[] partitions = new int[before[isFirst.length]];
        context.workers().forRanges(firstRowOfPartition.length, context.sizes().morsel(), (from, to, scratch) -> {
            for (int partition = from; partition < to; partition++) {
                int row = firstRowOfPartition[partition];
                if (row != ABSENT) {
                    int word = row / Long.SIZE;
                    partitions[before[word] + Long.bitCount(isFirst[word] & ((1L << row) - 1))] = partition;
                }
            }
        });
        int[] firstRows = new int[partitions.length];
        for (int word = 0, group = 0; word < isFirst.length; word++) {
            for (long left = isFirst[word]; left != 0; left &= left - 1) {
                firstRows[group++] = word * Long.SIZE + Long.numberOfTrailingZeros(left);
            }
        }
        return new Groups(partitions, firstRows, rows.sibling(batchesOf(firstRows, rows.batches())), context);
    }

    /** Groups whose first rows share a batch do so too, which keeps the text of keys within the size of one. */
    private static Batches batchesOf(int[] firstRows, Batches rows) {
        IntStream.Builder sizes = IntStream.builder();
        for (int from = 0, to = 0; from < firstRows.length; from = to) {
            int end = rows.start(rows.indexOf(firstRows[from]) + 1);
            while (to < firstRows.length && firstRows[to] < end) {
                to++;
            }
            sizes.add(to - from);
        }
        return firstRows.length == 0 ? Batches.of(0) : Batches.of(sizes.build().toArray());
    }

    /** The number that each group has among the partitions. */
    int[] partitions() {
        return partitions;
    }

    int firstRow(int group) {
        return firstRows[group];
    }

    SlotTable table() {
        return table;
    }

    /** A column of the caller's, from one that has a value for each row. */
    Column ofFirstRows(Column column) {
        return take(column, firstRows);
    }

    /** A column of the caller's, from one that has a value for each partition. */
    Column ofPartitions(Column column) {
        return take(column, partitions);
    }

    private Column take(Column column, int[] rows) {
        try (Block picks = context.memory().longs(rows.length)) {
            for (int i = 0; i < rows.length; i++) {
                picks.setLong(i, rows[i]);
            }
            return Take.of(column, picks, table.batches(), context);
        }
    }

    @Override
    public void close() {
        table.close();
    }
}
