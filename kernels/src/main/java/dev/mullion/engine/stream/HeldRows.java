package dev.mullion.engine.stream;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Rows that cannot go on yet, as bytes: by their numbers and, where that is asked for, in the order of their times. */
final class HeldRows {
    /** The objects around a row's bytes. */
    private static final int OVERHEAD = 160;

    private final Map<Long, Row> byId = new HashMap<>();
    private final @Nullable NavigableSet<Row> byTime;

    /**
     * @param time present if the rows are kept in its order
     * @param results for each window of a step, the results that it has given for the row, or no bytes
     */
    record Row(byte[] values, @Nullable SortValue time, byte[][] results) {
        long id() {
            return RowCodec.idOf(values);
        }

        long bytes() {
            long bytes = (long) OVERHEAD + values.length + (time == null ? 0 : time.bytes().length);
            for (byte[] result : results) {
                bytes += result.length == 0 ? 0 : Entries.ARRAY_BYTES + result.length;
            }
            return bytes;
        }
    }

    HeldRows(@Nullable KeyOrder order) {
        byTime = order == null
                ? null
                : new TreeSet<>(Comparator.comparing((Row row) -> Objects.requireNonNull(row.time), order)
                        .thenComparingLong(Row::id));
    }

    int count() {
        return byId.size();
    }

    void clear() {
        byId.clear();
        if (byTime != null) {
            byTime.clear();
        }
    }

    Row get(long id) {
        return Objects.requireNonNull(byId.get(id));
    }

    Collection<Row> inOrderOfTime() {
        return Objects.requireNonNull(byTime);
    }

    void change(List<Row> removed, List<Row> added, Transaction transaction) {
        long bytes = 0;
        for (Row row : removed) {
            bytes -= row.bytes();
        }
        for (Row row : added) {
            bytes += row.bytes();
        }
        transaction.onCommit(bytes, () -> {
            for (Row row : removed) {
                byId.remove(row.id());
                if (byTime != null) {
                    byTime.remove(row);
                }
            }
            added.forEach(this::add);
        });
    }

    private void add(Row row) {
        byId.put(row.id(), row);
        if (byTime != null) {
            byTime.add(row);
        }
    }

    Entries entries() {
        return new Entries() {
            @Override
            public void write(Sink sink) throws IOException {
                for (Row row : new TreeMap<>(byId).values()) {
                    DataOutput out = sink.next();
                    Entries.writeBytes(row.values, out);
                    SortValue.write(row.time, out);
                    Entries.writeRows(row.results, out);
                }
            }

            @Override
            public long read(DataInput in) throws IOException {
                Row row = new Row(Entries.readBytes(in), SortValue.read(in), Entries.readRows(in));
                add(row);
                return row.bytes();
            }
        };
    }
}
