package dev.mullion.engine.column.buffer;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;

/** Runs {@link BufferKernel}s into the buffers of a new column, which is the caller's. Null rows hold zeros. */
public final class BufferColumns {
    private static final int WORDS = RowRange.MOST_ROWS / Long.SIZE;

    private BufferColumns() {}

    /** One worker's way to fill a range of rows. It finds a bit set in {@code valid} for each, and clears the nulls'. */
    private interface Filler {
        void fill(RowRange rows, long values, long[] valid, Scratch scratch);
    }

    public static Column booleans(Condition condition, Batches batches, Context context) {
        try (Assembly assembly = new Assembly(context)) {
            Filler filler = (rows, values, valid, scratch) -> {
                long[] isTrue = scratch.longs(WORDS);
                long[] isFalse = scratch.longs(WORDS);
                condition.test(rows, valid, isTrue, isFalse, scratch);
                for (int word = 0; word < rows.words(); word++) {
                    valid[word] &= isTrue[word] | isFalse[word];
                    MemoryUtil.putLong(values + rows.from() / Byte.SIZE + 8L * word, isTrue[word] & valid[word]);
                }
            };
            IntFunction<ArrowBuf> values =
                    batch -> assembly.bitmap(batches.size(batch)).whole();
            return fill(ValueType.BOOLEAN, batches, values, () -> filler, assembly, context);
        }
    }

    public static Column values(ValueKernel kernel, ValueType type, Batches batches, Context context) {
        try (Assembly assembly = new Assembly(context)) {
            Block all = assembly.longs(batches.rows());
            Supplier<Filler> fillers = () -> {
                long spare = assembly.bytes((long) kernel.spareRanges() * ValueKernel.RANGE_BYTES)
                        .address();
                return (rows, values, valid, scratch) -> {
                    long room = values + 8L * rows.from();
                    long results = kernel.compute(rows, valid, room, spare, scratch);
                    if (results != room) {
                        MemoryUtil.copyMemory(results, room, 8L * rows.count());
                    }
                    clearNulls(rows, valid, room);
                };
            };
            IntFunction<ArrowBuf> values = batch -> all.part(8L * batches.start(batch), 8L * batches.size(batch));
            return fill(type, batches, values, fillers, assembly, context);
        }
    }

    private static void clearNulls(RowRange rows, long[] valid, long values) {
        for (int word = 0; word < rows.words(); word++) {
            for (long nulls = rows.mask(word) & ~valid[word]; nulls != 0; nulls &= nulls - 1) {
                MemoryUtil.putLong(values + 8L * (word * Long.SIZE + Long.numberOfTrailingZeros(nulls)), 0);
            }
        }
    }

    private static Column fill(
            ValueType type,
            Batches batches,
            IntFunction<ArrowBuf> valuesOfBatch,
            Supplier<Filler> fillers,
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
            Filler filler = fillers.get();
            long[] valid = new long[WORDS];
            return (index, scratch) -> {
                RowRange task = tasks.get(index);
                Scratch.Mark mark = scratch.mark();
                for (int done = 0; done < task.count(); done += RowRange.MOST_ROWS) {
                    int count = Math.min(RowRange.MOST_ROWS, task.count() - done);
                    RowRange rows = new RowRange(task.batch(), task.from() + done, count);
                    for (int word = 0; word < rows.words(); word++) {
                        valid[word] = rows.mask(word);
                    }
                    filler.fill(rows, values.get(task.batch()).memoryAddress(), valid, scratch);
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
