package dev.mullion.engine.column.buffer;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.layout.Bitmaps;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.layout.FixedValues;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.runtime.Scratch;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/** An expression of floats, integers or ticks, whose values take eight bytes as in a lane. */
public non-sealed interface ValueKernel extends BufferKernel {
    /** The room for the values of one {@link RowRange}. */
    int RANGE_BYTES = RowRange.MOST_ROWS * Double.BYTES;

    /**
     * Returns the address of the rows' values, and clears the bits of those that are null.
     *
     * @param room where to put them, unless they lie somewhere already
     * @param spare room for {@link #spareRanges} more
     */
    long compute(RowRange rows, long[] valid, long room, long spare, Scratch scratch);

    /** The kernel as one of values, if it is that or a column of a layout that it {@linkplain #holds holds}. */
    static @Nullable ValueKernel of(BufferKernel kernel) {
        if (kernel instanceof Stored stored) {
            Column column = stored.column();
            return column.isPlain() && holds(column.layout()) ? new Shifted(column, stored.offset()) : null;
        }
        return kernel instanceof ValueKernel values ? values : null;
    }

    /** Whether values of a layout are read and written. Those of four bytes are widened as in a lane. */
    static boolean holds(Layout layout) {
        return layout == Layout.LONG || layout == Layout.INT32 || layout == Layout.FLOAT32;
    }

    static ValueKernel repeating(long value) {
        return (rows, valid, room, spare, scratch) -> {
            for (int i = 0, count = rows.count(); i < count; i++) {
                MemoryUtil.putLong(room + 8L * i, value);
            }
            return room;
        };
    }

    /** A column's values so many rows on. They are copied only where they span batches, pass an end or are narrow. */
    record Shifted(Column column, int offset) implements ValueKernel {
        @Override
        public long compute(RowRange rows, long[] valid, long room, long spare, Scratch scratch) {
            Batches batches = column.batches();
            long first = (long) batches.start(rows.batch()) + rows.from() + offset;
            for (int done = 0, count; done < rows.count(); done += count) {
                long row = first + done;
                count = rows.count() - done;
                if (row < 0 || row >= batches.rows()) {
                    count = row < 0 ? (int) Math.min(count, -row) : count;
                    keepValid(null, 0, count, valid, done);
                    MemoryUtil.setMemory(room + 8L * done, 8L * count, (byte) 0);
                    continue;
                }
                int batch = batches.indexOf((int) row);
                Chunk chunk = column.chunks().get(batch);
                int from = (int) row - batches.start(batch);
                count = Math.min(count, chunk.rows() - from);
                if (chunk.nulls() != 0) {
                    keepValid(chunk.nulls() == chunk.rows() ? null : chunk, from, count, valid, done);
                }
                long values = chunk.address(1) + (long) column.layout().width * from;
                if (count == rows.count() && column.layout() == Layout.LONG) {
                    return values;
                }
                FixedValues.widen(column.layout(), values, room + 8L * done, count);
            }
            return room;
        }

        /** Clears bits from {@code at} on where a chunk's rows are null, or all of them if there is no chunk. */
        private static void keepValid(@Nullable Chunk chunk, int from, int count, long[] valid, int at) {
            for (int done = 0, size; done < count; done += size) {
                size = Math.min(count - done, Long.SIZE - (at + done) % Long.SIZE);
                long present = chunk == null ? 0 : Bitmaps.word(chunk.address(0), from + done, size);
                valid[(at + done) / Long.SIZE] &= ~((~present & (-1L >>> (Long.SIZE - size))) << (at + done));
            }
        }
    }
}
