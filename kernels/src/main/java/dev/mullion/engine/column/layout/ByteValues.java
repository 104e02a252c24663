package dev.mullion.engine.column.layout;

import dev.mullion.engine.column.lane.Bytes;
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

    /** Up to this length, two words that may overlap are moved sooner than a bulk copy starts. */
    private static final int SHORT = 2 * Long.BYTES;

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
        if (count > 0 && lieEndToEnd(values, lengths, at, at + count - 1)) {
            long source = values[at];
            int total = Scratch.checkLength(values[at + count - 1] + lengths[at + count - 1] - source);
            int start = Lane.spanStart(lane.reserve(total));
            MemoryUtil.copyFromMemory(source, lane.bytes(), start, total);
            long shift = start - source;
            for (int i = at; i < at + count; i++) {
                values[i] = ((values[i] + shift) << Integer.SIZE) | lengths[i];
            }
            return;
        }
        for (int i = at; i < at + count; i++) {
            long span = lane.reserve(Scratch.checkLength(lengths[i]));
            copyIn(values[i], Lane.spanLength(span), lane.bytes(), Lane.spanStart(span));
            values[i] = span;
        }
    }

    private static boolean lieEndToEnd(long[] addresses, long[] lengths, int first, int last) {
        long gaps = 0;
        for (int i = first; i < last; i++) {
            gaps |= (addresses[i] + lengths[i]) ^ addresses[i + 1];
        }
        return gaps == 0;
    }

    /** Copies a lane's values end to end to raw memory, and stores their addresses and lengths from row {@code to} on. */
    public static void store(Lane lane, int at, int count, LaneStore located, int to, Assembly assembly) {
        long[] spans = lane.values();
        byte[] valid = lane.valid();
        Extent extent = Extent.of(lane, at, count);
        long address = assembly.bytes(extent.size).address();
        extent.copyTo(address);
        Block addresses = located.values();
        Block lengths = Objects.requireNonNull(located.high());
        for (int i = 0; i < count; i++) {
            int length = Lane.spanLength(spans[at + i]) & -valid[at + i];
            addresses.setLong((long) to + i, address);
            lengths.setLong((long) to + i, length);
            address += length;
        }
    }

    /**
     * The bytes of some rows of a lane.
     *
     * @param start where they lie end to end, or -1 if they do not
     */
    record Extent(Lane lane, int from, int to, int start, long size) {
        static Extent of(Lane lane, int at, int count) {
            long[] spans = lane.values();
            byte[] valid = lane.valid();
            int first = Bytes.indexOf(valid, at, at + count, (byte) 1);
            int start = first < at + count ? Lane.spanStart(spans[first]) : 0;
            long end = start;
            long gaps = 0;
            for (int i = first; i < at + count; i++) {
                long mask = -valid[i];
                gaps |= ((spans[i] >>> Integer.SIZE) ^ end) & mask;
                end += Lane.spanLength(spans[i] & mask);
            }
            return new Extent(lane, first, at + count, gaps == 0 ? start : -1, end - start);
        }

        /** Copies the values end to end, and writes nothing past them. */
        void copyTo(long address) {
            byte[] bytes = lane.bytes();
            if (start >= 0) {
                MemoryUtil.copyToMemory(bytes, start, address, size);
                return;
            }
            long[] spans = lane.values();
            byte[] valid = lane.valid();
            long target = address;
            long lastRoomy = address + size - 2 * SHORT;
            for (int i = from; i < to; i++) {
                long span = spans[i] & -valid[i];
                int source = Lane.spanStart(span);
                int length = Lane.spanLength(span);
                if (length > 2 * SHORT || target > lastRoomy) {
                    MemoryUtil.copyToMemory(bytes, source, target, length);
                } else {
                    copyTwoWords(bytes, source, target);
                    if (length > SHORT) {
                        copyTwoWords(bytes, source + SHORT, target + SHORT);
                    }
                }
                target += length;
            }
        }
    }

    private static void copyTwoWords(byte[] source, int from, long target) {
        MemoryUtil.putLong(target, Bytes.word(source, from));
        MemoryUtil.putLong(target + Long.BYTES, Bytes.word(source, from + Long.BYTES));
    }

    private static void copyIn(long source, int length, byte[] target, int at) {
        if (length >= Long.BYTES && length <= SHORT) {
            Bytes.setWord(target, at, MemoryUtil.getLong(source));
            Bytes.setWord(target, at + length - Long.BYTES, MemoryUtil.getLong(source + length - Long.BYTES));
        } else {
            MemoryUtil.copyFromMemory(source, target, at, length);
        }
    }

    private static void copy(long source, long length, long target) {
        if (length >= Long.BYTES && length <= SHORT) {
            MemoryUtil.putLong(target, MemoryUtil.getLong(source));
            MemoryUtil.putLong(target + length - Long.BYTES, MemoryUtil.getLong(source + length - Long.BYTES));
        } else {
            MemoryUtil.copyMemory(source, target, length);
        }
    }

    /** The buffers after the validity bitmap, for the located values that a store holds from {@code first} on. */
    public List<ArrowBuf> build(LaneStore located, int first, int rows, Assembly assembly) {
        Block addresses = located.values();
        Block lengths = Objects.requireNonNull(located.high());
        long[] starts = new long[Workers.rangeCount(rows, Assembly.ROWS_PER_TASK) + 1];
        assembly.forRanges(rows, (from, to, scratch) -> {
            long size = 0;
            for (int row = from; row < to; row++) {
                size += stored(lengths.getLong((long) first + row));
            }
            starts[from / Assembly.ROWS_PER_TASK + 1] = size;
        });
        Arrays.parallelPrefix(starts, Long::sum);
        long total = starts[starts.length - 1];
        if (total > Integer.MAX_VALUE && (layout == Layout.OFFSETS32 || layout == Layout.VIEWS)) {
            throw tooLong(type);
        }
        boolean hasOffsets = layout == Layout.OFFSETS32 || layout == Layout.OFFSETS64;
        Block data = assembly.bytes(total);
        Block entries = assembly.bytes((layout == Layout.VIEWS ? rows : rows + 1L) * layout.width);
        assembly.forRanges(rows, (from, to, scratch) -> {
            long offset = starts[from / Assembly.ROWS_PER_TASK];
            if (hasOffsets) {
                placeRuns(located, first, from, to, entries, data.address(), offset);
                return;
            }
            for (int row = from; row < to; row++) {
                long length = lengths.getLong((long) first + row);
                place(entries, row, addresses.getLong((long) first + row), length, data.address(), offset);
                offset += stored(length);
            }
        });
        if (hasOffsets) {
            setOffset(entries, rows, total);
        }
        return layout == Layout.FIXED_BYTES
                ? List.of(data.whole())
                : layout == Layout.VIEWS && total == 0
                        ? List.of(entries.whole())
                        : List.of(entries.whole(), data.whole());
    }

    /** The error for values that 32-bit offsets cannot reach. */
    public static DataException tooLong(ArrowType type) {
        return new DataException("one batch of a " + ValueType.of(type)
                + " result would pass the type's limit of 2 GB; use smaller batches");
    }

    /** The room that a value takes in the data buffer. */
    private long stored(long length) {
        return layout == Layout.FIXED_BYTES
                ? fixedWidth
                : layout == Layout.VIEWS && length <= LONGEST_INLINE ? 0 : length;
    }

    /** Writes the offsets of some rows, and copies the values that lie end to end as one run. */
    private void placeRuns(LaneStore located, long first, int from, int to, Block offsets, long data, long offset) {
        Block addresses = located.values();
        Block lengths = Objects.requireNonNull(located.high());
        long source = 0;
        long start = offset;
        long end = offset;
        for (int row = from; row < to; row++) {
            long address = addresses.getLong(first + row);
            long length = lengths.getLong(first + row);
            if (address != source + (end - start) && length > 0) {
                copy(source, end - start, data + start);
                source = address;
                start = end;
            }
            setOffset(offsets, row, end);
            end += length;
        }
        copy(source, end - start, data + start);
    }

    private void setOffset(Block offsets, long row, long offset) {
        if (layout == Layout.OFFSETS32) {
            offsets.setInt(row, (int) offset);
        } else {
            offsets.setLong(row, offset);
        }
    }

    /** Writes one view, or one value of a fixed width. */
    private void place(Block entries, long row, long address, long length, long data, long offset) {
        long target = data + offset;
        if (layout == Layout.VIEWS) {
            boolean inline = length <= LONGEST_INLINE;
            entries.setLong(2 * row, inline ? length : (long) MemoryUtil.getInt(address) << 32 | length);
            entries.setLong(2 * row + 1, inline ? 0 : offset << 32);
            target = inline ? entries.address() + 16 * row + 4 : target;
        } else {
            MemoryUtil.setMemory(target, fixedWidth - length, (byte) 0);
        }
        copy(address, length, target);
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
