package dev.mullion.engine.column.take;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.lane.LaneReader;
import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.model.tree.Limits;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.types.pojo.Field;

/** Makes columns out of others, sharing their memory wherever the layout allows. */
public final class Reshape {
    private Reshape() {}

    /** A struct without nulls whose fields are these columns. */
    public static Column struct(Field field, List<Column> members, Batches batches, Context context) {
        return byBatch(
                field,
                batches,
                context,
                (assembly, batch) -> withoutNulls(batches.size(batch), List.of(), chunksOf(members, batch), assembly));
    }

    /** One field of a struct, null where the struct is. */
    public static Column member(Column struct, int index, Context context) {
        List<Chunk> chunks = struct.chunks().stream()
                .map(chunk -> chunk.children().get(index))
                .toList();
        try (Column member = new Column(struct.field().getChildren().get(index), chunks, struct.batches(), null)) {
            return struct.mayHaveNulls()
                    ? take(member, struct::readRowNumbers, struct.batches(), context)
                    : member.retain();
        }
    }

    /** For each row, a list of that row of every column. All have the type of the field's elements. */
    public static Column list(Field field, List<Column> elements, Batches batches, Context context) {
        int size = elements.size();
        return byBatch(field, batches, context, (assembly, batch) -> {
            int rows = batches.size(batch);
            int total = Limits.checkRows((long) rows * size);
            Block offsets = assembly.bytes(Integer.BYTES * (rows + 1L));
            Block picks = assembly.longs(total);
            for (int row = 0; row <= rows; row++) {
                offsets.setInt(row, row * size);
            }
            for (int at = 0; at < total; at++) {
                picks.setLong(at, Take.pick(at % size, at / size));
            }
            Chunk child = new Take(assembly).chunk(field.getChildren().get(0), chunksOf(elements, batch), picks, total);
            return withoutNulls(rows, List.of(offsets.whole()), List.of(child), assembly);
        });
    }

    /** Each row from the choice that the index numbers from 1; null if there is no such choice. */
    public static Column choose(Column index, List<Column> choices, Context context) {
        Field field = choices.get(0).field();
        Batches batches = index.batches();
        return byBatch(field, batches, context, (assembly, batch) -> {
            int rows = batches.size(batch);
            Block picks = assembly.longs(rows);
            AtomicBoolean isMixed = new AtomicBoolean();
            assembly.forRanges(rows, (from, to, scratch) -> {
                Lane lane = Lane.borrow(scratch, to - from);
                index.read(batches.start(batch) + from, to - from, lane, 0);
                boolean allFirst = true;
                for (int row = from; row < to; row++) {
                    long choice = lane.valid()[row - from] == 0 ? -1 : lane.values()[row - from] - 1;
                    picks.setLong(
                            row, choice < 0 || choice >= choices.size() ? Take.NULL : Take.pick((int) choice, row));
                    allFirst &= choice == 0;
                }
                isMixed.compareAndSet(false, !allFirst);
            });
            List<Chunk> sources = chunksOf(choices, batch);
            return isMixed.get() ? new Take(assembly).chunk(field, sources, picks, rows) : sources.get(0);
        });
    }

    /** A column of text with null in place of one value. If it does not have the value, nothing is copied. */
    public static Column without(Column text, byte[] value, Context context) {
        Column searched = text.hasFewerRowsThanEntries() ? text : Objects.requireNonNullElse(text.dictionary(), text);
        if (!contains(searched, value, context)) {
            return text.retain();
        }
        LaneReader others = (from, count, into, at) -> {
            text.read(from, count, into, at);
            for (int i = 0; i < count; i++) {
                into.valid()[at + i] &= (byte) (holds(into, at + i, value) ? 0 : 1);
                into.values()[at + i] = (long) from + i;
            }
        };
        return take(text, others, text.batches(), context);
    }

    private static boolean contains(Column text, byte[] value, Context context) {
        AtomicBoolean found = new AtomicBoolean();
        context.workers().forRanges(text.rows(), context.sizes().tile(), (from, to, scratch) -> {
            Lane located = Lane.borrow(scratch, to - from);
            Lane candidate = Lane.withRoomFor(1);
            text.locate(from, to - from, located, 0);
            long[] lengths = located.high();
            for (int i = 0; i < to - from; i++) {
                if (lengths[i] == value.length) {
                    text.read(from + i, 1, candidate.reset(1), 0);
                    if (holds(candidate, 0, value)) {
                        found.set(true);
                    }
                }
            }
        });
        return found.get();
    }

    private static boolean holds(Lane text, int row, byte[] value) {
        int start = Lane.spanStart(text.values()[row]);
        return text.valid()[row] != 0
                && Arrays.equals(
                        text.bytes(), start, start + Lane.spanLength(text.values()[row]), value, 0, value.length);
    }

    /** The source's values on the rows whose numbers a reader gives. */
    static Column take(Column source, LaneReader rowNumbers, Batches batches, Context context) {
        try (Block rows = context.memory().longs(batches.rows())) {
            context.workers().forRanges(batches.rows(), context.sizes().tile(), (from, to, scratch) -> {
                Lane lane = Lane.borrow(scratch, to - from);
                rowNumbers.read(from, to - from, lane, 0);
                for (int i = 0; i < to - from; i++) {
                    rows.setLong((long) from + i, lane.valid()[i] == 0 ? Take.NULL : lane.values()[i]);
                }
            });
            return Take.of(source, rows, batches, context);
        }
    }

    private static Column byBatch(
            Field field, Batches batches, Context context, BiFunction<Assembly, Integer, Chunk> build) {
        try (Assembly assembly = new Assembly(context)) {
            List<Chunk> chunks = IntStream.range(0, batches.count())
                    .mapToObj(batch -> build.apply(assembly, batch))
                    .toList();
            return new Column(field, chunks, batches, null);
        }
    }

    private static List<Chunk> chunksOf(List<Column> columns, int batch) {
        return columns.stream().map(column -> column.chunks().get(batch)).toList();
    }

    private static Chunk withoutNulls(int rows, List<ArrowBuf> buffers, List<Chunk> children, Assembly assembly) {
        Block validity = assembly.bitmap(rows);
        for (long done = 0; done < rows; done += Long.SIZE) {
            validity.setLong(done / Long.SIZE, -1L >>> Math.max(0, done + Long.SIZE - rows));
        }
        return Assembly.chunk(rows, validity, buffers, children);
    }
}
