package dev.mullion.engine.column.layout;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.lane.LaneStore;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Workers;
import dev.mullion.model.DataException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Text and binary in every layout, seen as an address and a length for each value. */
public final class ByteValues {
    private static final int LONGEST_INLINE = 12;

    private final ArrowType type;
    private final Layout layout;
    private final int fixedWidth;

    public ByteValues(ArrowType type) {
        this.type = type;
        layout = Layout.of(type);
        fixedWidth = type instanceof ArrowType.FixedSizeBinary fixed ? fixed.getByteWidth() : 0;
    }

    /** Given the lane's validity, puts addresses in its values and lengths in its high halves. A null has length 0. */
    public void locate(Chunk chunk, int from, int count, Lane lane, int at) {
        long[] addresses = lane.values();
        long[] lengths = lane.high();
        byte[] valid = lane.valid();
        long entries = chunk.address(1);
        switch (layout) {
            case OFFSETS32 -> {
                long data = chunk.address(2);
                for (int i = 0; i < count; i++) {
                    int start = MemoryUtil.getInt(entries + 4L * (from + i));
                    addresses[at + i] = data + start;
                    lengths[at + i] =
                            (MemoryUtil.getInt(entries + 4L * (from + i) + 4) - (long) start) & -valid[at + i];
                }
            }
            case OFFSETS64 -> {
                long data = chunk.address(2);
                for (int i = 0; i < count; i++) {
                    long start = MemoryUtil.getLong(entries + 8L * (from + i));
                    addresses[at + i] = data + start;
                    lengths[at + i] = (MemoryUtil.getLong(entries + 8L * (from + i) + 8) - start) & -valid[at + i];
                }
            }
            case VIEWS -> {
                for (int i = 0; i < count; i++) {
                    long view = entries + 16L * (from + i);
                    int length = MemoryUtil.getInt(view) & -valid[at + i];
                    lengths[at + i] = length;
                    addresses[at + i] = length <= LONGEST_INLINE
                            ? view + 4
                            : chunk.address(2 + MemoryUtil.getInt(view + 8)) + MemoryUtil.getInt(view + 12);
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    addresses[at + i] = entries + (long) fixedWidth * (from + i);
                    lengths[at + i] = fixedWidth & -valid[at + i];
                }
            }
        }
    }

    /** Turns rows that were located into spans of the lane's own bytes. */
    public static void fetch(Lane lane, int at, int count) {
        long[] values = lane.values();
        long[] lengths = lane.high();
        for (int i = at; i < at + count; i++) {
            long span = lane.reserve(Scratch.checkLength(lengths[i]));
            MemoryUtil.copyFromMemory(values[i], lane.bytes(), Lane.spanStart(span), lengths[i]);
            values[i] = span;
        }
    }

    /** The buffers after the validity bitmap, for the located values that a store holds from {@code first} on. */
    public List<ArrowBuf> build(LaneStore located, int first, int rows, Assembly assembly) {
        Block addresses = located.values();
        Block lengths = Objects.requireNonNull(located.high());
        long[] starts = new long[Workers.rangeCount(rows, Assembly.ROWS_PER_TASK) + 1];
        for (int row = 0; row < rows; row++) {
            starts[row / Assembly.ROWS_PER_TASK + 1] += stored(lengths.getLong((long) first + row));
        }
        Arrays.parallelPrefix(starts, Long::sum);
        long total = starts[starts.length - 1];
        if (total > Integer.MAX_VALUE && (layout == Layout.OFFSETS32 || layout == Layout.VIEWS)) {
            throw new DataException("one batch of a " + ValueType.of(type)
                    + " result would pass the type's limit of 2 GB; use smaller batches");
        }
        Block data = assembly.bytes(total);
        Block entries = assembly.bytes((layout == Layout.VIEWS ? rows : rows + 1L) * layout.width);
        assembly.forRanges(rows, (from, to, scratch) -> {
            long offset = starts[from / Assembly.ROWS_PER_TASK];
            for (int row = from; row < to; row++) {
                long length = lengths.getLong((long) first + row);
                place(entries, row, addresses.getLong((long) first + row), length, data.address(), offset);
                offset += stored(length);
            }
        });
        if (layout == Layout.OFFSETS32 || layout == Layout.OFFSETS64) {
            place(entries, rows, 0, 0, data.address(), total);
        }
        return layout == Layout.FIXED_BYTES
                ? List.of(data.whole())
                : layout == Layout.VIEWS && total == 0
                        ? List.of(entries.whole())
                        : List.of(entries.whole(), data.whole());
    }

    /** The room that a value takes in the data buffer. */
    private long stored(long length) {
        return layout == Layout.FIXED_BYTES
                ? fixedWidth
                : layout == Layout.VIEWS && length <= LONGEST_INLINE ? 0 : length;
    }

    private void place(Block entries, long row, long address, long length, long data, long offset) {
        long target = data + offset;
        switch (layout) {
            case OFFSETS32 -> entries.setInt(row, (int) offset);
            case OFFSETS64 -> entries.setLong(row, offset);
            case VIEWS -> {
                boolean inline = length <= LONGEST_INLINE;
                entries.setLong(2 * row, inline ? length : (long) MemoryUtil.getInt(address) << 32 | length);
                entries.setLong(2 * row + 1, inline ? 0 : offset << 32);
                target = inline ? entries.address() + 16 * row + 4 : target;
            }
            default -> MemoryUtil.setMemory(target, fixedWidth - length, (byte) 0);
        }
        MemoryUtil.copyMemory(address, target, length);
    }

    static boolean areEqual(long a, long b, long length) {
        long at = 0;
        while (at + Long.BYTES <= length && MemoryUtil.getLong(a + at) == MemoryUtil.getLong(b + at)) {
            at += Long.BYTES;
        }
        while (at < length && MemoryUtil.getByte(a + at) == MemoryUtil.getByte(b + at)) {
            at++;
        }
        return at == length;
    }
}
