package dev.mullion.engine.column.take;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Bitmaps;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows on which a boolean column is true, read from its bitmaps a word at a time.
 *
 * @param rows their numbers, in a block that closing this frees
 * @param batches how many each batch of the column has
 */
public record TrueRows(Block rows, Batches batches) implements AutoCloseable {
    /** The rows from {@code from} up to {@code to} of one batch, of which the first is at a multiple of 64. */
    private record Range(Chunk chunk, int batch, int from, int to) {
        long word(int row) {
            int count = Math.min(Long.SIZE, to - row);
            long valid = chunk.nulls() == 0 ? -1 : Bitmaps.word(chunk.address(0), row, count);
            return valid == 0 ? 0 : valid & Bitmaps.word(chunk.address(1), row, count);
        }
    }

    public static TrueRows of(Column condition, Context context) {
        Batches all = condition.batches();
        List<Range> ranges = new ArrayList<>();
        for (int batch = 0; batch < all.count(); batch++) {
            for (int from = 0, count; from < all.size(batch); from += count) {
                count = Math.min(Assembly.ROWS_PER_TASK, all.size(batch) - from);
                ranges.add(new Range(condition.chunks().get(batch), batch, from, from + count));
            }
        }
        int[] starts = new int[ranges.size() + 1];
        int[] sizes = new int[all.count()];
        for (int i = 0; i < ranges.size(); i++) {
            Range range = ranges.get(i);
            int count = 0;
            for (long row = range.from; row < range.to; row += Long.SIZE) {
                count += Long.bitCount(range.word((int) row));
            }
            starts[i + 1] = starts[i] + count;
            sizes[range.batch] += count;
        }
        Block rows = context.memory().longs(starts[ranges.size()]);
        context.workers().forEach(ranges.size(), (i, scratch) -> {
            Range range = ranges.get(i);
            long at = starts[i];
            for (long row = range.from, first = all.start(range.batch); row < range.to; row += Long.SIZE) {
                for (long left = range.word((int) row); left != 0; left &= left - 1) {
                    rows.setLong(at++, first + row + Long.numberOfTrailingZeros(left));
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
