package dev.mullion.engine.column.buffer;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.layout.FixedValues;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;

/** Runs {@link BufferKernel}s into the buffers of a new column, which is the caller's. Null rows hold zeros. */
public final class BufferColumns {
    private static final int WORDS = RowRange.MOST_ROWS / Long.SIZE;

    private BufferColumns() {}

    /** A way to fill a range of rows. It finds a bit set in {@code valid} for each, and clears the nulls'. */
    private interface Filler {
        void fill(RowRange rows, long values, long[] valid, long spare, Scratch scratch);
    }

    public static Column booleans(Condition condition, Batches batches, Context context) {
        try (Assembly assembly = new Assembly(context)) {
            Filler filler = (rows, values, valid, spare, scratch) -> {
                long[] isTrue = scratch.longs(WORDS);
                long[] isFalse = scratch.longs(WORDS);
                condition.test(rows, valid, isTrue, isFalse, spare, scratch);
                for (int word = 0; word < rows.words(); word++) {
                    valid[word] &= isTrue[word] | isFalse[word];
                    MemoryUtil.putLong(values + rows.from() / Byte.SIZE + 8L * word, isTrue[word] & valid[word]);
                }
            };
            IntFunction<ArrowBuf> values =
                    batch -> assembly.bitmap(batches.size(batch)).whole();
            return fill(ValueType.BOOLEAN, batches, values, filler, condition.spareRanges(), assembly, context);
        }
    }

    /** For a type whose layout the kernel {@linkplain ValueKernel#holds holds}. */
    public static Column values(ValueKernel kernel, ValueType type, Batches batches, Context context) {
        Layout layout = Layout.of(type.arrow());
        try (Assembly assembly = new Assembly(context)) {
            Filler filler = (rows, values, valid, spare, scratch) -> {
                long target = values + (long) layout.width * rows.from();
                long room = layout == Layout.LONG ? target : spare;
                long results = kernel.compute(rows, valid, room, spare + ValueKernel.RANGE_BYTES, scratch);
                if (results != target) {
                    FixedValues.narrow(layout, results, target, rows.count());
                }
                clearNulls(rows, valid, target, layout.width);
            };
            // Each batch starts at a multiple of eight bytes, as Arrow's buffers do.
            long gap = 8L - layout.width;
            Block all = assembly.bytes((long) layout.width * batches.rows() + gap * batches.count());
            IntFunction<ArrowBuf> values = batch -> all.part(
                    ((long) layout.width * batches.start(batch) + gap * batch) & -Long.BYTES,
                    (long) layout.width * batches.size(batch));
            return fill(type, batches, values, filler, 1 + kernel.spareRanges(), assembly, context);
        }
    }

    private static void clearNulls(RowRange rows, long[] valid, long values, int width) {
        for (int word = 0; word < rows.words(); word++) {
            for (long nulls = rows.mask(word) & ~valid[word]; nulls != 0; nulls &= nulls - 1) {
                long value = values + (long) width * (word * Long.SIZE + Long.numberOfTrailingZeros(nulls));
                MemoryUtil.putInt(value, 0);
                MemoryUtil.putInt(value + width - Integer.BYTES, 0);
            }
        }
    }

    private static Column fill(
            ValueType type,
            Batches batches,
            IntFunction<ArrowBuf> valuesOfBatch,
            Filler filler,
            int spareRanges,
            Assembly assembly,
            Context context) {
        List<ArrowBuf> values = new ArrayList<>();
        List<Block> bitmaps = new ArrayList<>();
        for (int batch = 0; batch < batches.count(); batch++) {
            values.add(valuesOfBatch.apply(batch));
            bitmaps.add(assembly.bitmap(batches.size(batch)));
        }
        List<RowRange> tasks = RowRange.of(batches, 4 * Assembly.ROWS_PER_TASK);
        context.workers().forEach(tasks.size(), () -> {
            long spare =
                    assembly.bytes((long) spareRanges * ValueKernel.RANGE_BYTES).address();
            long[] valid = new long[WORDS];
            return (index, scratch) -> {
                RowRange task = tasks.get(index);
                Scratch.Mark mark = scratch.mark();
                for (int done = 0; done < task.count(); done += RowRange.MOST_ROWS) {
                    int count = Math.min(RowRange.MOST_ROWS, task.count() - done);
                    RowRange rows = new RowRange(task.batch(), task.from() + done, count);
                    rows.setAll(valid);
                    filler.fill(rows, values.get(task.batch()).memoryAddress(), valid, spare, scratch);
                    bitmaps.get(task.batch()).write(rows.from() / Long.SIZE, valid, 0, rows.words());
                    scratch.release(mark);
                }
            };
        });
        List<Chunk> chunks = new ArrayList<>();
        for (int batch = 0; batch < batches.count(); batch++) {
            chunks.add(Assembly.chunk(batches.size(batch), bitmaps.get(batch), List.of(values.get(batch)), List.of()));
        }
        return new Column(type.toField(""), chunks, batches, null);
    }
}
