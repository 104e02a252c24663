package dev.mullion.io.parquet.write;

import dev.mullion.engine.runtime.RawMemory;
import java.util.Arrays;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * The encoding {@code DELTA_BINARY_PACKED}, for one thread. Rising times and keys come out at less than half of what
 * Snappy makes of them, in a fraction of its time.
 */
final class DeltaEncoder {
    private static final int BLOCK = 256;
    private static final int MINIBLOCKS = 4;
    private static final int MINIBLOCK = BLOCK / MINIBLOCKS;

    /** A block's values, after the last of the block before. */
    private final long[] longs = new long[BLOCK + 1];

    private final int[] ints = new int[BLOCK + 1];
    private final long[] deltas = new long[BLOCK];

    /**
     * Appends plain integers of 4 or 8 bytes as deltas, unless they are few. Stops with nothing appended, and returns
     * false, as soon as the deltas fail to save a quarter.
     */
    boolean write(ByteSink plain, int width, ByteSink out) {
        int count = plain.size() / width;
        if (count < BLOCK) {
            return false;
        }
        int start = out.size();
        out.putVarint(BLOCK);
        out.putVarint(MINIBLOCKS);
        out.putVarint(count);
        for (int done = 1; done < count; ) {
            int size = Math.min(BLOCK, count - done);
            read(plain.address() + (done - 1L) * width, width, size + 1);
            if (done == 1) {
                putZigzag(longs[0], out);
            }
            writeBlock(size, Long.SIZE - Byte.SIZE * width, out);
            done += size;
            if (out.size() - start > done / 4L * 3 * width) {
                out.truncate(start);
                return false;
            }
        }
        return true;
    }

    private void read(long address, int width, int count) {
        if (width == Long.BYTES) {
            RawMemory.read(address, longs, 0, count);
        } else {
            RawMemory.read(address, ints, 0, count);
            for (int i = 0; i < count; i++) {
                longs[i] = ints[i];
            }
        }
    }

    private void writeBlock(int size, int spareBits, ByteSink out) {
        long least = subtract(size, spareBits);
        Arrays.fill(deltas, size, BLOCK, least);
        putZigzag(least, out);
        int widths = out.size();
        out.append(MINIBLOCKS);
        for (int miniblock = 0; miniblock < MINIBLOCKS; miniblock++) {
            int bitWidth = bitWidth(miniblock * MINIBLOCK, least);
            MemoryUtil.putByte(out.address() + widths + miniblock, (byte) bitWidth);
            pack(miniblock * MINIBLOCK, least, bitWidth, out.append((long) bitWidth * MINIBLOCK / Byte.SIZE));
        }
    }

    /** Finds the deltas, which wrap around at the values' own width, and returns the least. */
    private long subtract(int size, int spareBits) {
        long least = Long.MAX_VALUE;
        for (int i = 0; i < size; i++) {
            deltas[i] = (longs[i + 1] - longs[i]) << spareBits >> spareBits;
            least = Math.min(least, deltas[i]);
        }
        return least;
    }

    private int bitWidth(int from, long least) {
        long bits = 0;
        for (int i = from; i < from + MINIBLOCK; i++) {
            bits |= deltas[i] - least;
        }
        return Long.SIZE - Long.numberOfLeadingZeros(bits);
    }

    /** A miniblock fills whole words. */
    private void pack(int from, long least, int bitWidth, long target) {
        long at = target;
        long word = 0;
        int held = 0;
        for (int i = from; i < from + MINIBLOCK; i++) {
            long value = deltas[i] - least;
            word |= value << held;
            held += bitWidth;
            if (held >= Long.SIZE) {
                MemoryUtil.putLong(at, word);
                at += Long.BYTES;
                held -= Long.SIZE;
                word = value >>> 1 >>> (bitWidth - held - 1);
            }
        }
    }

    private static void putZigzag(long value, ByteSink out) {
        out.putVarint(value << 1 ^ value >> 63);
    }
}
