package dev.mullion.engine.column.buffer;

import dev.mullion.engine.column.Column;
import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.runtime.Scratch;
import java.util.Arrays;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/** Whether text starts with one literal and ends with another, or equals one. It reads no byte outside a value. */
public final class HasEnds implements Condition {
    private final Column column;
    private final Literal prefix;
    private final Literal suffix;
    private final long shortest;
    private final long longest;

    private HasEnds(Column column, byte[] prefix, byte @Nullable [] suffix) {
        this.column = column;
        this.prefix = new Literal(prefix);
        this.suffix = new Literal(suffix == null ? new byte[0] : suffix);
        shortest = (long) this.prefix.length + this.suffix.length;
        longest = suffix == null ? shortest : Long.MAX_VALUE;
    }

    /** Without a suffix, the text must be the prefix and no more. */
    public static @Nullable Condition of(BufferKernel text, byte[] prefix, byte @Nullable [] suffix) {
        return PerEntry.orPerRow(
                text, column -> column.layout().isBytes() ? new HasEnds(column, prefix, suffix) : null);
    }

    @Override
    public int cost() {
        return 1;
    }

    @Override
    public void test(RowRange rows, long[] wanted, long[] isTrue, long[] isFalse, long spare, Scratch scratch) {
        Lane located = column.layout() == Layout.OFFSETS32 ? null : Lane.borrow(scratch, rows.count());
        if (located != null) {
            column.locate(column.batches().start(rows.batch()) + rows.from(), rows.count(), located, 0);
        }
        for (int word = 0; word < rows.words(); word++) {
            long tested = wanted[word] & rows.validity(column, word);
            isTrue[word] = located == null
                    ? byOffsets(rows.chunkOf(column), rows.from() + word * Long.SIZE, tested)
                    : byAddresses(located.values(), located.high(), word * Long.SIZE, tested);
            isFalse[word] = tested & ~isTrue[word];
        }
    }

    private long byOffsets(Chunk chunk, int first, long tested) {
        long offsets = chunk.address(1) + 4L * first;
        long data = chunk.address(2);
        long bits = 0;
        for (long left = tested; left != 0; left &= left - 1) {
            int i = Long.numberOfTrailingZeros(left);
            long start = MemoryUtil.getInt(offsets + 4L * i);
            bits |= matches(data + start, MemoryUtil.getInt(offsets + 4L * i + 4) - start) << i;
        }
        return bits;
    }

    private long byAddresses(long[] addresses, long[] lengths, int first, long tested) {
        long bits = 0;
        for (long left = tested; left != 0; left &= left - 1) {
            int i = Long.numberOfTrailingZeros(left);
            bits |= matches(addresses[first + i], lengths[first + i]) << i;
        }
        return bits;
    }

    /** 1 or 0. */
    private long matches(long address, long length) {
        if (length < shortest || length > longest) {
            return 0;
        }
        long difference = shortest < Long.BYTES && length >= Long.BYTES
                ? prefix.differenceInFirst(MemoryUtil.getLong(address))
                        | suffix.differenceInLast(MemoryUtil.getLong(address + length - Long.BYTES))
                : prefix.differenceAt(address) | suffix.differenceAt(address + length - suffix.length);
        return ~(difference | -difference) >>> 63;
    }

    /** Bytes that are compared as a first and a last word, which may overlap, and the words between them. */
    private static final class Literal {
        final int length;
        private final byte[] padded;
        private final long first;
        private final long last;

        Literal(byte[] bytes) {
            length = bytes.length;
            padded = Arrays.copyOf(bytes, length + Long.BYTES);
            first = Bytes.word(padded, 0);
            last = Bytes.word(padded, Math.max(0, length - Long.BYTES));
        }

        /** 0 if a word starts with these bytes, which are fewer than its own. */
        long differenceInFirst(long word) {
            return (word & ~(-1L << (Byte.SIZE * length))) ^ first;
        }

        long differenceInLast(long word) {
            return (word >>> 1 >>> (Long.SIZE - 1 - Byte.SIZE * length)) ^ first;
        }

        /** 0 if these bytes lie at the address. */
        long differenceAt(long address) {
            if (length < Long.BYTES) {
                long found = 0;
                for (int at = 0; at < length; at++) {
                    found |= (MemoryUtil.getByte(address + at) & 0xFFL) << (Byte.SIZE * at);
                }
                return found ^ first;
            }
            long difference =
                    (MemoryUtil.getLong(address) ^ first) | (MemoryUtil.getLong(address + length - Long.BYTES) ^ last);
            for (int at = Long.BYTES; at < length - Long.BYTES && difference == 0; at += Long.BYTES) {
                difference = MemoryUtil.getLong(address + at) ^ Bytes.word(padded, at);
            }
            return difference;
        }
    }
}
