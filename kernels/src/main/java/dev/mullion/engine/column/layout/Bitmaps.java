package dev.mullion.engine.column.layout;

import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.simd.Loops;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.apache.arrow.memory.util.MemoryUtil;

/** Between Arrow's bit per row and a lane's byte per row, many rows at a time. */
public final class Bitmaps {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Multiplying by it moves the low bit of each byte into the top byte. */
    private static final long GATHER = 0x0102040810204080L;

    private static final long ALL_SET = 0x0101010101010101L;

    private static final long[] SPREAD = IntStream.range(0, 256)
            .mapToLong(bits -> IntStream.range(0, 8)
                    .mapToLong(bit -> ((bits >> bit) & 1L) << (8 * bit))
                    .sum())
            .toArray();

    private Bitmaps() {}

    public static int get(long address, int row) {
        return MemoryUtil.getByte(address + (row >>> 3)) >> (row & 7) & 1;
    }

    /** Up to 64 bits from any row, without reading past them. */
    public static long word(long address, int row, int count) {
        if (count == Long.SIZE) {
            long first = address + (row >>> 3);
            long bits = MemoryUtil.getLong(first) >>> (row & 7);
            return (row & 7) == 0 ? bits : bits | (long) MemoryUtil.getByte(first + Long.BYTES) << -(row & 7);
        }
        long bits = 0;
        for (int i = 0; i < count; i++) {
            bits |= (long) get(address, row + i) << i;
        }
        return bits;
    }

    public static boolean areAllSet(byte[] flags, int count) {
        int whole = count & -Long.BYTES;
        for (int i = 0; i < whole; i += Long.BYTES) {
            if ((long) LONGS.get(flags, i) != ALL_SET) {
                return false;
            }
        }
        return unset(flags, whole, count - whole) == 0;
    }

    /** A bit for each of up to 64 flags, set if the flag is not. */
    public static long unset(byte[] flags, int from, int count) {
        long bits = 0;
        if (count == Long.SIZE) {
            for (int i = 0; i < Long.SIZE; i += Byte.SIZE) {
                bits |= (long) packEight(flags, from + i) << i;
            }
            return ~bits;
        }
        for (int i = 0; i < count; i++) {
            bits |= (flags[from + i] ^ 1L) << i;
        }
        return bits;
    }

    /** The lowest bits of some values, as words. */
    public static long[] lowestBits(long[] values, int from, int count) {
        long[] words = new long[(count + Long.SIZE - 1) / Long.SIZE];
        Loops.ACTIVE.lowestBits(values, from, count / Long.SIZE, words);
        for (int i = count & -Long.SIZE; i < count; i++) {
            words[i / Long.SIZE] |= (values[from + i] & 1) << i;
        }
        return words;
    }

    public static void spread(long address, int from, int count, byte[] into, int at) {
        int i = 0;
        for (; i < count && ((from + i) & 7) != 0; i++) {
            into[at + i] = (byte) get(address, from + i);
        }
        long source = address + ((from + i) >>> 3);
        int whole = (count - i) >>> 3;
        for (int k = 0; k < whole; k++) {
            LONGS.set(into, at + i + 8 * k, SPREAD[MemoryUtil.getByte(source + k) & 0xFF]);
        }
        for (i += 8 * whole; i < count; i++) {
            into[at + i] = (byte) get(address, from + i);
        }
    }

    /** Copies those of up to 64 flags whose bits are set. */
    public static void blend(long bits, byte[] given, byte[] flags, int from, int count) {
        int i = 0;
        for (; bits != 0 && i <= count - Byte.SIZE; i += Byte.SIZE) {
            long own = (long) LONGS.get(flags, from + i);
            long differing = own ^ (long) LONGS.get(given, from + i);
            LONGS.set(flags, from + i, own ^ (differing & SPREAD[(int) (bits >>> i) & 0xFF]));
        }
        for (; bits != 0 && i < count; i++) {
            flags[from + i] = (bits >>> i & 1) == 0 ? flags[from + i] : given[from + i];
        }
    }

    /** Eight flags as one byte of a bitmap. */
    static int packEight(byte[] flags, int from) {
        return (int) (((long) LONGS.get(flags, from) * GATHER) >>> 56);
    }

    /** Writes whole words of a bitmap, from a row that is a multiple of 64. */
    public static void pack(byte[] flags, int count, Block bitmap, int firstRow) {
        int whole = count >>> 3;
        long target = (long) firstRow >>> 3;
        if (count > 0) {
            bitmap.setLong((firstRow + count - 1) >>> 6, 0);
        }
        for (int k = 0; k < whole; k++) {
            bitmap.setByte(target + k, (byte) packEight(flags, 8 * k));
        }
        for (int i = 8 * whole; i < count; i++) {
            bitmap.setByte(target + whole, (byte) (bitmap.getByte(target + whole) | flags[i] << (i & 7)));
        }
    }

    /** Copies some bits to the start of another bitmap, in whole words. The source must have a word to spare. */
    public static void copy(Block source, int from, int count, Block target) {
        for (int done = 0, word = 0; done < count; done += Math.min(Long.SIZE, count - done), word++) {
            long low = source.getLong((from >>> 6) + word) >>> from;
            long high = source.getLong((from >>> 6) + word + 1L) << 1 << ~from;
            target.setLong(word, (low | high) & (-1L >>> (Long.SIZE - Math.min(Long.SIZE, count - done))));
        }
    }

    /** The set bits among a bitmap's first. */
    static int count(long address, int rows) {
        int set = 0;
        for (int word = 0; word < rows >>> 6; word++) {
            set += Long.bitCount(MemoryUtil.getLong(address + (long) Long.BYTES * word));
        }
        for (int row = rows & -Long.SIZE; row < rows; row++) {
            set += get(address, row);
        }
        return set;
    }
}
