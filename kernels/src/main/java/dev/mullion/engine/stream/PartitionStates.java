package dev.mullion.engine.stream;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.frame.Summary;
import dev.mullion.engine.function.FrameQueue;
import dev.mullion.engine.function.Increment;
import dev.mullion.engine.window.WindowState;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one window of a stream remembers, by partition: its keys, the sort keys of its last row with a result, the
 * summaries and queues of the calls that have an {@link Increment}, and its {@link Kept} rows.
 */
final class PartitionStates implements Entries {
    final KeyTable keys;
    final KeyValues lastReturned;

    private final List<Increment> increments;

    /** The longs of each summary: for a call its own, and then that of its queue. */
    private final int[] widths;

    private final LongPages words;
    private final List<ObjectPages<Object>> objects = new ArrayList<>();
    private final ObjectPages<Kept> kept = new ObjectPages<>();
    private final NavigableSet<Timer> timers;

    /**
     * The rows that a partition keeps: first those that the operator will look back to, then those that wait.
     *
     * @param state that of the calls without an increment, if there are any
     * @param due the time that a watermark must pass before it can make a waiting row final, if one can
     */
    record Kept(
            byte[][] rows,
            @Nullable WindowState state,
            @Nullable SortValue due) {
        static final Kept NOTHING = new Kept(new byte[0][], null, null);

        int waitingFrom() {
            return state == null ? 0 : state.waitingFrom();
        }

        boolean hasWaitingRows() {
            return rows.length > waitingFrom();
        }

        boolean isNothing() {
            return rows.length == 0 && state == null;
        }

        long bytes() {
            long bytes = isNothing() ? 0 : 2L * ARRAY_BYTES + (due == null ? 0 : 5L * ARRAY_BYTES);
            for (byte[] row : rows) {
                bytes += ARRAY_BYTES + row.length;
            }
            for (Summary summary : state == null ? List.<@Nullable Summary>of() : state.summaries()) {
                bytes += summary == null
                        ? 0
                        : 3L * ARRAY_BYTES + 8L * summary.words().length + bytesOf(summary.object(0));
            }
            return bytes + (state == null ? 0 : 4L * ARRAY_BYTES);
        }
    }

    private record Timer(SortValue due, int id) {}

    PartitionStates(KeyOrder[] partitionKeys, KeyOrder[] sortKeys, List<Increment> increments) {
        keys = new KeyTable(partitionKeys);
        lastReturned = new KeyValues(sortKeys);
        this.increments = increments;
        widths = increments.stream()
                .flatMapToInt(each -> IntStream.of(each.width(), each.queue() == null ? 0 : FrameQueue.WIDTH))
                .toArray();
        words = new LongPages(IntStream.of(widths).sum());
        IntStream.of(widths).forEach(width -> objects.add(new ObjectPages<>()));
        timers = new TreeSet<>(Comparator.comparing(Timer::due, (a, b) -> sortKeys[0].compare(a, b))
                .thenComparingInt(Timer::id));
    }

    Kept kept(int id) {
        Kept found = id == KeyTable.ABSENT ? null : kept.get(id);
        return found == null ? Kept.NOTHING : found;
    }

    void setKept(int id, Kept next) {
        SortValue before = kept(id).due;
        if (before != null) {
            timers.remove(new Timer(before, id));
        }
        if (next.due != null) {
            timers.add(new Timer(next.due, id));
        }
        kept.set(id, next.isNothing() ? null : next);
    }

    /** The partitions whose {@link Kept#due} time a watermark covers. */
    IntStream due(Watermark watermark) {
        return timers
                .headSet(new Timer(watermark.time(), watermark.isInclusive() ? Integer.MAX_VALUE : -1), false)
                .stream()
                .mapToInt(Timer::id);
    }

    /** A copy of some partitions' summaries, which work on it leaves as they are. An absent one has had no row. */
    Summary[] summariesOf(int[] ids, int count) {
        Summary[] summaries = new Summary[widths.length];
        Arrays.setAll(summaries, each -> new Summary(widths[each] == 0 ? 0 : count, widths[each]));
        for (int p = 0; p < count; p++) {
            if (ids[p] != KeyTable.ABSENT) {
                long[] page = words.page(ids[p]);
                for (int each = 0, at = words.at(ids[p]); each < widths.length; at += widths[each++]) {
                    if (widths[each] > 0) {
                        System.arraycopy(page, at, summaries[each].words(), p * widths[each], widths[each]);
                        Object object = objects.get(each).get(ids[p]);
                        boolean isQueue = each % 2 == 1;
                        summaries[each].setObject(
                                p, !isQueue && object instanceof long[] longs ? longs.clone() : object);
                    }
                }
            }
        }
        return summaries;
    }

    void setSummaries(int id, Summary[] summaries, int partition) {
        long[] page = words.page(id);
        for (int each = 0, at = words.at(id); each < widths.length; at += widths[each++]) {
            if (widths[each] > 0) {
                System.arraycopy(summaries[each].words(), partition * widths[each], page, at, widths[each]);
                objects.get(each).set(id, summaries[each].object(partition));
            }
        }
    }

    /** The heap that the objects of some summaries take. */
    static long objectBytes(Summary[] summaries) {
        long bytes = 0;
        for (Summary summary : summaries) {
            for (int p = 0; p < summary.partitions(); p++) {
                bytes += bytesOf(summary.object(p));
            }
        }
        return bytes;
    }

    private static long bytesOf(@Nullable Object object) {
        return object == null ? 0 : ARRAY_BYTES + (object instanceof long[] longs ? 8L * longs.length : ARRAY_BYTES);
    }

    /** The heap that a new partition takes before it has a row. */
    long bytesOfNew(Lane[] partitionKeys, int row) {
        return keys.bytesOf(partitionKeys, row) + words.bytesPerId() + lastReturned.leastBytes();
    }

    private long bytesOf(int id) {
        long bytes = keys.bytesOf(id) + words.bytesPerId() + lastReturned.bytesOf(id) + kept(id).bytes();
        for (ObjectPages<Object> each : objects) {
            bytes += bytesOf(each.get(id));
        }
        return bytes;
    }

    /** Forgets the partitions that have no waiting row, and no row after a watermark. Returns the heap that this frees. */
    long dropIdle(Watermark reach, KeyOrder order) {
        Lane[] last = lastReturned.lanes(1);
        long freed = 0;
        for (PrimitiveIterator.OfInt ids = keys.ids().iterator(); ids.hasNext(); ) {
            int id = ids.nextInt();
            if (!kept(id).hasWaitingRows()) {
                Stream.of(last).forEach(lane -> lane.truncateBytes(0));
                lastReturned.get(id, last, 0);
                if (reach.covers(SortValue.of(order.kind(), last[0], 0), order)) {
                    freed += bytesOf(id);
                    drop(id);
                }
            }
        }
        return freed;
    }

    Optional<SortValue> firstDue() {
        return timers.stream().findFirst().map(Timer::due);
    }

    /** The time of the last row of each partition that has no waiting row. */
    Stream<SortValue> idleSince(KeyOrder order) {
        return keys.ids().filter(id -> !kept(id).hasWaitingRows()).mapToObj(id -> {
            Lane[] last = lastReturned.lanes(1);
            lastReturned.get(id, last, 0);
            return SortValue.of(order.kind(), last[0], 0);
        });
    }

    void clear() {
        IntStream.of(keys.ids().toArray()).forEach(this::drop);
    }

    private void drop(int id) {
        setKept(id, Kept.NOTHING);
        lastReturned.clear(id);
        words.clear(id);
        objects.forEach(each -> each.set(id, null));
        keys.remove(id);
    }

    @Override
    public void write(Sink sink) throws IOException {
        for (PrimitiveIterator.OfInt ids = keys.ids().iterator(); ids.hasNext(); ) {
            int id = ids.nextInt();
            DataOutput out = sink.next();
            keys.values().write(id, out);
            lastReturned.write(id, out);
            Summary[] summaries = summariesOf(new int[] {id}, 1);
            for (int each = 0; each < widths.length; each++) {
                FrameQueue queue = increments.get(each / 2).queue();
                if (each % 2 == 1 && queue != null) {
                    queue.toStored(summaries[each], 0).write(out);
                } else if (widths[each] > 0) {
                    summaries[each].only(0, widths[each]).write(out);
                }
            }
            Kept rows = kept(id);
            Entries.writeRows(rows.rows, out);
            SortValue.write(rows.due, out);
            out.writeBoolean(rows.state != null);
            if (rows.state != null) {
                rows.state.write(out);
            }
        }
    }

    @Override
    public long read(DataInput in) throws IOException {
        int id = keys.add(Objects.requireNonNull(keys.values().read(in)), 0);
        Lane[] last = lastReturned.read(in);
        if (last != null) {
            lastReturned.set(id, last, 0);
        }
        Summary[] summaries = new Summary[widths.length];
        for (int each = 0; each < widths.length; each++) {
            summaries[each] = widths[each] > 0 ? Summary.read(in) : Summary.of();
            FrameQueue queue = increments.get(each / 2).queue();
            if (each % 2 == 1 && queue != null) {
                summaries[each] = queue.fromStored(summaries[each]);
            }
        }
        setSummaries(id, summaries, 0);
        byte[][] rows = Entries.readRows(in);
        SortValue due = SortValue.read(in);
        setKept(id, new Kept(rows, in.readBoolean() ? WindowState.read(in) : null, due));
        return bytesOf(id);
    }
}
