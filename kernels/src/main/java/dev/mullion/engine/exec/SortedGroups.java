package dev.mullion.engine.exec;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.order.SortIndex;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Workers;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;

/** Runs {@link SortedTiles} for one result of each partition, which is all that leaves a tile. */
final class SortedGroups implements OrderedRows.Saver {
    /** The first position of each partition, and then the number of rows. */
    private final int[] starts;

    private final Results results;

    private SortedGroups(int[] starts, Results results) {
        this.starts = starts;
        this.results = results;
    }

    static Groups run(Stage.Windowed stage, SortIndex sortIndex, SlotTable slotTable, Context context) {
        int[] starts = sortIndex.partitionStarts(context);
        int count = starts.length - 1;
        Groups groups = Groups.of(sortIndex.firstRows(starts, context), slotTable, context);
        // Text that fitted its batches might not fit one.
        int step = slotTable.batches().count() > 1 ? context.sizes().morsel() : Math.max(1, count);
        Batches batches = Batches.of(IntStream.range(0, Math.max(1, Workers.rangeCount(count, step)))
                .map(batch -> Math.min(step, count - batch * step))
                .toArray());
        try (SlotTable partitions = slotTable.sibling(batches);
                Feeds feeds = new Feeds(slotTable, context);
                Results results = new Results(stage.assignments(), partitions, false, context)) {
            if (!stage.assignments().isEmpty()) {
                new SortedTiles(sortIndex, slotTable, feeds, new SortedGroups(starts, results), context)
                        .compute(stage, List.of());
            }
            results.finish(call -> slotTable);
            stage.writes().forEach(slot -> groups.table().put(slot, groups.ofPartitions(partitions.get(slot))));
            return groups;
        } catch (RuntimeException | Error failure) {
            groups.close();
            throw failure;
        }
    }

    @Override
    public void save(int output, int from, int to, Lane result, int at, Scratch scratch) {
        int first = partitionsBefore(from);
        int count = partitionsBefore(to) - first;
        Scratch.Mark mark = scratch.mark();
        int[] rows = scratch.ints(count);
        for (int i = 0; i < count; i++) {
            rows[i] = at + starts[first + i] - from;
        }
        Lane chosen = Lane.borrow(scratch, count).withBytesOf(result);
        chosen.gather(result, rows, count, results.isWide(output));
        results.writers().get(output).write(first, count, chosen, 0);
        scratch.release(mark);
    }

    /** The results of all rows but one of each partition take no room. */
    @Override
    public long headroom(BufferAllocator allocator) {
        return Long.MAX_VALUE;
    }

    private int partitionsBefore(int position) {
        int found = Arrays.binarySearch(starts, position);
        return found < 0 ? -found - 1 : found;
    }
}
