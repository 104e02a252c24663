package dev.mullion.engine.column.take;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.buffer.RowRange;
import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import java.util.List;

/**
 * The rows on which a boolean column is true, read from its bitmaps a word at a time.
 *
 * @param rows their numbers, in a block that closing this frees
 * @param batches how many each batch of the column has
 */
public record TrueRows(Block rows, Batches batches) implements AutoCloseable {
    public static TrueRows of(Column condition, Context context) {
        Batches all = condition.batches();
        List<RowRange> ranges = RowRange.of(all, Assembly.ROWS_PER_TASK);
        int[] starts = new int[ranges.size() + 1];
        int[] sizes = new int[all.count()];
        for (int i = 0; i < ranges.size(); i++) {
            RowRange range = ranges.get(i);
            int count = 0;
            for (int word = 0; word < range.words(); word++) {
                count += Long.bitCount(range.trueRows(condition, word));
            }
            starts[i + 1] = starts[i] + count;
            sizes[range.batch()] += count;
        }
        Block rows = context.memory().longs(starts[ranges.size()]);
        context.workers().forEach(ranges.size(), (i, scratch) -> {
            RowRange range = ranges.get(i);
            long at = starts[i];
            long first = (long) all.start(range.batch()) + range.from();
            for (int word = 0; word < range.words(); word++, first += Long.SIZE) {
                for (long left = range.trueRows(condition, word); left != 0; left &= left - 1) {
                    rows.setLong(at++, first + Long.numberOfTrailingZeros(left));
                }
            }
        });
        return new TrueRows(rows, Batches.of(sizes));
    }

    @Override
    public void close() {
        rows.close();
    }
}
