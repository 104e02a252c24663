package dev.mullion.engine.exec;

import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.order.SortIndex;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.window.Rows;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/** One worker's view of a slot table's rows in the order of a window, and of the columns that take their results. */
final class OrderedRows implements Rows.Sorted {
    private final SortIndex sortIndex;
    private final List<Feed> inputs;
    private final SlotTable slotTable;
    private final Saver saver;
    private final Scratch scratch = new Scratch();

    /** Takes the results of some positions, which a lane holds from {@code at} on. Workers share it. */
    @FunctionalInterface
    interface Saver {
        void save(int output, int from, int to, Lane result, int at, Scratch scratch);

        /** The bytes that a kernel may assume for the results of all its rows. */
        default long headroom(BufferAllocator allocator) {
            return allocator.getHeadroom();
        }

        static Saver ofEveryRow(SortIndex sortIndex, Results results) {
            return (output, from, to, result, at, scratch) -> {
                ColumnWriter writer = results.writers().get(output);
                SortIndex.Sink sink = sortIndex.isDistributed() ? writer::stage : writer::write;
                sortIndex.save(result, results.isWide(output), at, from, to, sink, scratch);
            };
        }
    }

    /** @param inputs distributed, if the sort index is */
    OrderedRows(SortIndex sortIndex, List<Feed> inputs, SlotTable slotTable, Saver saver) {
        this.sortIndex = sortIndex;
        this.inputs = inputs;
        this.slotTable = slotTable;
        this.saver = saver;
    }

    @Override
    public void load(int input, int from, int to, Lane into, int at) {
        Feed feed = inputs.get(input);
        if (feed.sorted()) {
            feed.reader().read(from, to - from, into, at);
        } else {
            sortIndex.load(feed.reader(), feed.wide(), from, to, into, at, scratch);
        }
    }

    @Override
    public void save(int output, int from, int to, Lane result, int at) {
        saver.save(output, from, to, result, at, scratch);
    }

    @Override
    public RowFailure failure(int slot, int position, Lane.Fault fault) {
        return slotTable.failure(slot, sortIndex.inputRow(position), fault);
    }

    @Override
    public int nextPartition(int from, int to) {
        return sortIndex.nextPartition(from, to);
    }

    @Override
    public void readMarks(int from, int to, byte[] into, int at) {
        sortIndex.readMarks(from, to - from, into, at);
    }

    @Override
    public int savable(int position) {
        return sortIndex.savable(position);
    }
}
