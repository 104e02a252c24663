package dev.mullion.io.parquet.write;

import org.apache.arrow.memory.util.MemoryUtil;

/** Off-heap byte arrays, most of them short, handled a word at a time and never read past their ends. */
final class ByteArrays {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    /** Up to here, words move faster than a call of the bulk copy. */
    private static final int SHORT = 32;

    private ByteArrays() {}

    static long hash(long address, int length) {
        long hash = length;
        int last = length - Long.BYTES;
        for (int at = 0; at < last; at += Long.BYTES) {
            hash = mix(hash + MemoryUtil.getLong(address + at));
        }
        return mix(hash + tail(address, length)) + length;
    }

    /** Spreads a word's bits upwards. No two words have the same result. */
    static long mix(long word) {
        return (word ^ word >>> 32) * MIX;
    }

    /** Orders as unsigned bytes. */
    static int compare(long a, int aLength, long b, int bLength) {
        int length = Math.min(aLength, bLength);
        int last = length - Long.BYTES;
        int at = 0;
        while (at < last && MemoryUtil.getLong(a + at) == MemoryUtil.getLong(b + at)) {
            at += Long.BYTES;
        }
        long x = at < last ? MemoryUtil.getLong(a + at) : tail(a, length);
        long y = at < last ? MemoryUtil.getLong(b + at) : tail(b, length);
        return x == y ? aLength - bLength : Long.compareUnsigned(Long.reverseBytes(x), Long.reverseBytes(y));
    }

    /** The target must have a word to spare. */
    static void copy(long source, int length, long target) {
        if (length > SHORT) {
            MemoryUtil.copyMemory(source, target, length);
            return;
        }
        int last = Math.max(0, length - Long.BYTES);
        for (int at = 0; at < last; at += Long.BYTES) {
            MemoryUtil.putLong(target + at, MemoryUtil.getLong(source + at));
        }
        MemoryUtil.putLong(target + last, tail(source, length));
    }

    /** The last eight bytes, or all of fewer followed by zeros, as a little-endian word. */
    private static long tail(long address, int length) {
        if (length >= Long.BYTES) {
            return MemoryUtil.getLong(address + length - Long.BYTES);
        } else if (length >= Integer.BYTES) {
            int rest = length - Integer.BYTES;
            return Integer.toUnsignedLong(MemoryUtil.getInt(address))
                    | Integer.toUnsignedLong(MemoryUtil.getInt(address + rest)) << (Byte.SIZE * rest);
        }
        long word = 0;
        for (int at = 0; at < length; at++) {
            word |= Byte.toUnsignedLong(MemoryUtil.getByte(address + at)) << (Byte.SIZE * at);
        }
        return word;
    }
}
