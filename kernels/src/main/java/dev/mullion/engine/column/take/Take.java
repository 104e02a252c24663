package dev.mullion.engine.column.take;

import dev.mullion.engine.column.Batches;
import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.lane.LaneStore;
import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Bitmaps;
import dev.mullion.engine.column.layout.ByteValues;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Copies chosen rows of a column of any Arrow type. A <em>pick</em> names a row by its chunk, in the upper half of a
 * long, and its place there; a negative one makes a null.
 */
public final class Take {
    static final long NULL = -1;

    private final Assembly assembly;

    public Take(Assembly assembly) {
        this.assembly = assembly;
    }

    /** The source's values on the listed rows, cut into these batches. A negative row number gives a null. */
    public static Column of(Column source, Block rows, Batches batches, Context context) {
        try (Assembly assembly = new Assembly(context)) {
            Block picks = assembly.longs(
                    IntStream.range(0, batches.count()).map(batches::size).max().orElse(0));
            List<Chunk> chunks = new ArrayList<>();
            for (int batch = 0; batch < batches.count(); batch++) {
                long first = batches.start(batch);
                assembly.forRanges(batches.size(batch), (from, to, scratch) -> {
                    for (int i = from; i < to; i++) {
                        long row = rows.getLong(first + i);
                        picks.setLong(i, row < 0 ? NULL : pick(source.batches(), (int) row));
                    }
                });
                chunks.add(new Take(assembly).chunk(source.field(), source.chunks(), picks, batches.size(batch)));
            }
            return new Column(source.field(), chunks, batches, source.dictionary());
        }
    }

    /** All rows of the source, cut into other batches. */
    public static Column whole(Column source, Batches batches, Context context) {
        try (Block rows = context.memory().longs(source.rows())) {
            for (int row = 0; row < source.rows(); row++) {
                rows.setLong(row, row);
            }
            return of(source, rows, batches, context);
        }
    }

    public static long pick(Batches batches, int row) {
        int batch = batches.indexOf(row);
        return pick(batch, row - batches.start(batch));
    }

    public static long pick(int chunk, long row) {
        return (long) chunk << 32 | row;
    }

    static int rowOf(long pick) {
        return (int) pick;
    }

    static int chunkOf(long pick) {
        return (int) (pick >>> 32);
    }

    public Chunk chunk(Field field, List<Chunk> sources, Block picks, int rows) {
        ArrowType type = Layout.storage(field);
        Layout layout = Layout.of(type);
        if (layout == Layout.NULL) {
            return new Chunk(rows, rows, List.of(), List.of());
        }
        if (layout == Layout.NESTED) {
            return new NestedTake(this, assembly, field, sources, picks, rows).chunk();
        }
        Block validity = validity(sources, picks, rows);
        List<ArrowBuf> data = layout.isBytes()
                ? bytes(type, sources, picks, rows, validity)
                : List.of((layout == Layout.BIT
                                ? bits(addresses(sources, 1), picks, rows)
                                : fixed(Layout.widthOf(type), sources, picks, rows))
                        .whole());
        return Assembly.chunk(rows, validity, data, List.of());
    }

    Block validity(List<Chunk> sources, Block picks, int rows) {
        return bits(
                sources.stream()
                        .mapToLong(chunk -> chunk.nulls() == 0 ? 0 : chunk.address(0))
                        .toArray(),
                picks,
                rows);
    }

    /** @param bitmaps the address of each chunk's bitmap, or 0 if all its bits are set */
    private Block bits(long[] bitmaps, Block picks, int rows) {
        Block taken = assembly.bitmap(rows);
        assembly.forRanges(rows, (from, to, scratch) -> {
            byte[] flags = scratch.bytes(to - from);
            for (int i = from; i < to; i++) {
                long pick = picks.getLong(i);
                flags[i - from] = (byte)
                        (pick < 0
                                ? 0
                                : bitmaps[chunkOf(pick)] == 0 ? 1 : Bitmaps.get(bitmaps[chunkOf(pick)], rowOf(pick)));
            }
            Bitmaps.pack(flags, to - from, taken, from);
        });
        return taken;
    }

    private Block fixed(int width, List<Chunk> sources, Block picks, int rows) {
        long[] buffers = addresses(sources, 1);
        Block taken = assembly.bytes((long) width * rows);
        assembly.forRanges(rows, (from, to, scratch) -> {
            for (int i = from; i < to; i++) {
                long pick = picks.getLong(i);
                long source = pick < 0 ? 0 : buffers[chunkOf(pick)] + (long) width * rowOf(pick);
                copy(source, taken.address() + (long) width * i, width);
            }
        });
        return taken;
    }

    /** Copies one value, or writes zeros if the source is 0. */
    private static void copy(long source, long target, int width) {
        switch (width) {
            case 1 -> MemoryUtil.putByte(target, source == 0 ? 0 : MemoryUtil.getByte(source));
            case 2 -> MemoryUtil.putShort(target, source == 0 ? 0 : MemoryUtil.getShort(source));
            case 4 -> MemoryUtil.putInt(target, source == 0 ? 0 : MemoryUtil.getInt(source));
            case 8 -> MemoryUtil.putLong(target, source == 0 ? 0 : MemoryUtil.getLong(source));
            default -> {
                for (int at = 0; at < width; at += Long.BYTES) {
                    MemoryUtil.putLong(target + at, source == 0 ? 0 : MemoryUtil.getLong(source + at));
                }
            }
        }
    }

    private List<ArrowBuf> bytes(ArrowType type, List<Chunk> sources, Block picks, int rows, Block validity) {
        ByteValues values = new ByteValues(type);
        try (LaneStore located = new LaneStore(assembly.longs(rows), assembly.longs(rows), null)) {
            assembly.forRanges(rows, (from, to, scratch) -> {
                Lane lane = Lane.borrow(scratch, to - from);
                Bitmaps.spread(validity.address(), from, to - from, lane.valid(), 0);
                for (int i = from; i < to; i++) {
                    long pick = picks.getLong(i);
                    if (pick < 0) {
                        lane.high()[i - from] = 0;
                    } else {
                        values.locate(sources.get(chunkOf(pick)), rowOf(pick), 1, lane, i - from);
                    }
                }
                located.write(from, to - from, lane, 0);
            });
            return values.build(located, 0, rows, assembly);
        }
    }

    private static long[] addresses(List<Chunk> sources, int buffer) {
        return sources.stream().mapToLong(chunk -> chunk.address(buffer)).toArray();
    }
}
