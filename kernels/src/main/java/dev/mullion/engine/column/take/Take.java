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
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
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

    /** What was found out about each list of sources, so that taking many batches from many is not quadratic. */
    private final IdentityHashMap<List<Chunk>, Directory> directories = new IdentityHashMap<>();

    /**
     * Of each source, the address of its validity bitmap (0 if it has no nulls), those of its next two buffers, and its
     * children.
     */
    private record Directory(
            boolean hasNulls, long[] validity, long[] values, long[] bytes, List<List<Chunk>> children) {
        static Directory of(List<Chunk> sources) {
            long[] validity = new long[sources.size()];
            long[] values = new long[sources.size()];
            long[] bytes = new long[sources.size()];
            for (int i = 0; i < values.length; i++) {
                Chunk chunk = sources.get(i);
                validity[i] = chunk.nulls() == 0 || chunk.buffers().isEmpty() ? 0 : chunk.address(0);
                values[i] = chunk.buffers().size() < 2 ? 0 : chunk.address(1);
                bytes[i] = chunk.buffers().size() < 3 ? 0 : chunk.address(2);
            }
            List<List<Chunk>> children = IntStream.range(
                            0, sources.isEmpty() ? 0 : sources.get(0).children().size())
                    .mapToObj(child -> sources.stream()
                            .map(chunk -> chunk.children().get(child))
                            .toList())
                    .toList();
            return new Directory(
                    LongStream.of(validity).anyMatch(bitmap -> bitmap != 0), validity, values, bytes, children);
        }
    }

    public Take(Assembly assembly) {
        this.assembly = assembly;
    }

    /** The source's values on the listed rows, cut into these batches. A negative row number gives a null. */
    public static Column of(Column source, Block rows, Batches batches, Context context) {
        try (Assembly assembly = new Assembly(context)) {
            if (source.batches().count() == 1 && batches.count() == 1) { // Row numbers are picks as they are.
                Chunk taken = new Take(assembly).chunk(source.field(), source.chunks(), rows, batches.rows());
                return Column.of(source.field(), taken, source.dictionary());
            }
            Block picks = assembly.longs(
                    IntStream.range(0, batches.count()).map(batches::size).max().orElse(0));
            Take take = new Take(assembly);
            List<Chunk> chunks = new ArrayList<>();
            for (int batch = 0; batch < batches.count(); batch++) {
                long first = batches.start(batch);
                assembly.forRanges(batches.size(batch), (from, to, scratch) -> {
                    for (int i = from; i < to; i++) {
                        long row = rows.getLong(first + i);
                        picks.setLong(i, row < 0 ? NULL : pick(source.batches(), (int) row));
                    }
                });
                chunks.add(take.chunk(source.field(), source.chunks(), picks, batches.size(batch)));
            }
            return new Column(source.field(), chunks, batches, source.dictionary());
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
                                ? bits(directory(sources).values(), picks, rows)
                                : fixed(Layout.widthOf(type), sources, picks, rows))
                        .whole());
        return Assembly.chunk(rows, validity, data, List.of());
    }

    Block validity(List<Chunk> sources, Block picks, int rows) {
        Directory directory = directory(sources);
        return directory.hasNulls() ? bits(directory.validity(), picks, rows) : present(picks, rows);
    }

    /** A bit for each pick that names a row. */
    private Block present(Block picks, int rows) {
        Block taken = assembly.bitmap(rows);
        assembly.forRanges(rows, (from, to, scratch) -> {
            for (int first = from, count; first < to; first += count) {
                count = Math.min(Long.SIZE, to - first);
                long word = 0;
                for (int i = 0; i < count; i++) {
                    word = word >>> 1 | (~picks.getLong((long) first + i) & Long.MIN_VALUE);
                }
                taken.setLong(first / Long.SIZE, word >>> (Long.SIZE - count));
            }
        });
        return taken;
    }

    /** One child of each source. */
    List<Chunk> children(List<Chunk> sources, int index) {
        return sources.isEmpty() ? sources : directory(sources).children().get(index);
    }

    /** @param bitmaps the address of each chunk's bitmap, or 0 if all its bits are set */
    private Block bits(long[] bitmaps, Block picks, int rows) {
        Block taken = assembly.bitmap(rows);
        assembly.forRanges(rows, (from, to, scratch) -> {
            for (int first = from, count; first < to; first += count) {
                count = Math.min(Long.SIZE, to - first);
                long word = 0;
                for (int i = first + count - 1; i >= first; i--) {
                    long pick = picks.getLong(i);
                    long bitmap = pick < 0 ? 0 : bitmaps[chunkOf(pick)];
                    word = word << 1 | (bitmap == 0 ? ~pick >>> 63 : Bitmaps.get(bitmap, rowOf(pick)));
                }
                taken.setLong(first / Long.SIZE, word);
            }
        });
        return taken;
    }

    private Block fixed(int width, List<Chunk> sources, Block picks, int rows) {
        long[] buffers = directory(sources).values();
        Block taken = assembly.bytes((long) width * rows);
        assembly.forRanges(rows, (from, to, scratch) -> {
            // A method each for the common widths, in which the copy is then one instruction.
            if (width == Long.BYTES) {
                longs(buffers, picks, from, to, taken);
            } else if (width == Integer.BYTES) {
                ints(buffers, picks, from, to, taken);
            } else {
                for (int i = from; i < to; i++) {
                    copy(address(buffers, picks.getLong(i), width), taken.address() + (long) width * i, width);
                }
            }
        });
        return taken;
    }

    private static void longs(long[] buffers, Block picks, int from, int to, Block taken) {
        for (int i = from; i < to; i++) {
            long source = address(buffers, picks.getLong(i), Long.BYTES);
            taken.setLong(i, source == 0 ? 0 : MemoryUtil.getLong(source));
        }
    }

    private static void ints(long[] buffers, Block picks, int from, int to, Block taken) {
        for (int i = from; i < to; i++) {
            long source = address(buffers, picks.getLong(i), Integer.BYTES);
            taken.setInt(i, source == 0 ? 0 : MemoryUtil.getInt(source));
        }
    }

    private static long address(long[] buffers, long pick, long width) {
        return pick < 0 ? 0 : buffers[chunkOf(pick)] + width * rowOf(pick);
    }

    /** Copies one value, or writes zeros if the source is 0. */
    private static void copy(long source, long target, int width) {
        switch (width) {
            case 1 -> MemoryUtil.putByte(target, source == 0 ? 0 : MemoryUtil.getByte(source));
            case 2 -> MemoryUtil.putShort(target, source == 0 ? 0 : MemoryUtil.getShort(source));

            default -> {
                for (int at = 0; at < width; at += Long.BYTES) {
                    MemoryUtil.putLong(target + at, source == 0 ? 0 : MemoryUtil.getLong(source + at));
                }
            }
        }
    }

    private List<ArrowBuf> bytes(ArrowType type, List<Chunk> sources, Block picks, int rows, Block validity) {
        if (Layout.of(type) == Layout.OFFSETS32 || Layout.of(type) == Layout.OFFSETS64) {
            Directory directory = directory(sources);
            return new OffsetsTake(assembly, type, directory.values(), directory.bytes())
                    .buffers(picks, rows, validity);
        }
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

    private Directory directory(List<Chunk> sources) {
        return directories.computeIfAbsent(sources, Directory::of);
    }
}
