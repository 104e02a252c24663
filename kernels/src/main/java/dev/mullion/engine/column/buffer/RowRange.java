package dev.mullion.engine.column.buffer;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.layout.Bitmaps;
import dev.mullion.engine.column.layout.Chunk;
import java.util.ArrayList;
import java.util.List;

/** Consecutive rows of one batch, from a multiple of 64 on. Arrays of words hold a bit for each. */
public record RowRange(int batch, int from, int count) {
    /** The float64 values of this many rows stay in the first-level cache from one operation to the next. */
    static final int MOST_ROWS = 1024;

    /** All rows, in ranges of at most so many. */
    public static List<RowRange> of(Batches batches, int step) {
        List<RowRange> ranges = new ArrayList<>();
        for (int batch = 0; batch < batches.count(); batch++) {
            for (int from = 0, count; from < batches.size(batch); from += count) {
                count = Math.min(step, batches.size(batch) - from);
                ranges.add(new RowRange(batch, from, count));
            }
        }
        return ranges;
    }

    public int words() {
        return (count + Long.SIZE - 1) / Long.SIZE;
    }

    int rowsIn(int word) {
        return Math.min(Long.SIZE, count - word * Long.SIZE);
    }

    /** The bits of a word that stand for rows. */
    long mask(int word) {
        return -1L >>> (Long.SIZE - rowsIn(word));
    }

    /** Sets the bit of each row. */
    void setAll(long[] bits) {
        for (int word = 0; word < words(); word++) {
            bits[word] = mask(word);
        }
    }

    Chunk chunkOf(Column column) {
        return column.chunks().get(batch);
    }

    /** A word of the validity of a column that has a bitmap for its nulls. */
    public long validity(Column column, int word) {
        Chunk chunk = chunkOf(column);
        return chunk.nulls() == 0 ? mask(word) : chunk.nulls() == chunk.rows() ? 0 : bits(chunk.address(0), word);
    }

    /** A word of the rows on which a boolean column is true. */
    public long trueRows(Column column, int word) {
        long valid = validity(column, word);
        return valid == 0 ? 0 : valid & bits(chunkOf(column).address(1), word);
    }

    private long bits(long bitmap, int word) {
        return Bitmaps.word(bitmap, from + word * Long.SIZE, rowsIn(word));
    }
}
