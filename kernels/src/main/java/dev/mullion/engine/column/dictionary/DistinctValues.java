package dev.mullion.engine.column.dictionary;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Workers;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.util.MemoryUtil;

/** Numbers the different values of a text or binary column, in no particular order. It is valid while the column is. */
public final class DistinctValues implements AutoCloseable {
    private static final int BYTES_PER_WORD = 7;

    private final ByteTable table;
    private final Block ids;

    private DistinctValues(ByteTable table, Block ids) {
        this.table = table;
        this.ids = ids;
    }

    /** Each worker numbers a share of the rows by itself, and then all adopt the numbers of the first. */
    public static DistinctValues of(Column column, Context context) {
        int step = context.sizes().tile();
        int share = Math.max(
                step, Workers.rangeCount(column.rows(), context.workers().threads()));
        List<ByteTable> tables = Stream.generate(() -> new ByteTable(context.memory()))
                .limit(Math.max(1, Workers.rangeCount(column.rows(), share)))
                .toList();
        Block ids = context.memory().ints(column.rows());
        context.workers().forRanges(column.rows(), share, (from, to, scratch) -> {
            Lane lane = Lane.borrow(scratch, step);
            int[] numbers = scratch.ints(step);
            for (int at = from, count; at < to; at += count) {
                Workers.checkInterrupt();
                count = Math.min(step, to - at);
                column.locate(at, count, lane, 0);
                tables.get(from / share).number(lane, count, numbers);
                ids.write(at, numbers, 0, count);
            }
        });
        ByteTable merged = tables.get(0);
        for (int part = 1; part < tables.size(); part++) {
            try (ByteTable own = tables.get(part)) {
                int[] adopted = merged.adopt(own);
                long first = (long) part * share;
                context.workers()
                        .forRanges(
                                (int) Math.min(share, column.rows() - first),
                                context.sizes().morsel(),
                                (from, to, scratch) -> {
                                    for (int i = from; i < to; i++) {
                                        int id = ids.getInt(first + i);
                                        ids.setInt(first + i, id < 0 ? id : adopted[id]);
                                    }
                                });
            }
        }
        return new DistinctValues(merged, ids);
    }

    public int count() {
        return table.count();
    }

    /** An int for each row: the number of its value, or -1 for a null. */
    public Block ids() {
        return ids;
    }

    /** Seven bytes of a value and then how many are left, up to 8. Values compare as these words do, unsigned. */
    public long sortWord(int id, int depth) {
        long skipped = (long) BYTES_PER_WORD * depth;
        long left = table.length(id) - skipped;
        long address = table.address(id) + skipped;
        long word = Math.min(left, BYTES_PER_WORD + 1);
        for (int b = 0; b < Math.min(left, BYTES_PER_WORD); b++) {
            word |= (MemoryUtil.getByte(address + b) & 0xFFL) << (Byte.SIZE * (BYTES_PER_WORD - b));
        }
        return word;
    }

    @Override
    public void close() {
        table.close();
        ids.close();
    }
}
