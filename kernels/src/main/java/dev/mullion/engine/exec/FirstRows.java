package dev.mullion.engine.exec;

import dev.mullion.engine.order.Grouping;
import dev.mullion.engine.runtime.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Notes the first row of each partition while workers number the rows for another purpose. */
final class FirstRows {
    private final Grouping grouping;
    private final List<Noting> workers = new ArrayList<>();

    FirstRows(Grouping grouping) {
        this.grouping = grouping;
    }

    synchronized ArrivalOrder.Numbering newNumbering() {
        Noting worker = new Noting();
        workers.add(worker);
        return worker;
    }

    /** For each partition its first row, or {@link Groups#ABSENT}, once the workers are done. */
    synchronized int[] ofPartitions() {
        int[] first = new int[grouping.groups()];
        Arrays.fill(first, Groups.ABSENT);
        for (Noting worker : workers) {
            for (int i = 0; i < worker.found; i++) {
                first[worker.partitions[i]] = Math.min(first[worker.partitions[i]], worker.rows[i]);
            }
        }
        return first;
    }

    /** A bit for each partition stays in the cache, where a row number for each would not. */
    private final class Noting implements ArrivalOrder.Numbering {
        private final long[] seen = new long[grouping.groups() / Long.SIZE + 1];
        private int[] partitions = {};
        private int[] rows = {};
        private int found;

        @Override
        public void read(int from, int count, int[] into, Scratch scratch) {
            grouping.read(from, count, into, scratch);
            if (found == grouping.groups()) {
                return;
            }
            if (rows.length < found + count) {
                int room = (int) Math.min(2L * found, grouping.groups()) + count;
                partitions = Arrays.copyOf(partitions, room);
                rows = Arrays.copyOf(rows, room);
            }
            int next = found;
            for (int i = 0; i < count; i++) {
                int partition = into[i];
                if ((seen[partition >>> 6] & (1L << partition)) == 0) {
                    seen[partition >>> 6] |= 1L << partition;
                    partitions[next] = partition;
                    rows[next++] = from + i;
                }
            }
            found = next;
        }
    }
}
