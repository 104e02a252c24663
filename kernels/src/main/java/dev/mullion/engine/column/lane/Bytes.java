package dev.mullion.engine.column.lane;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Ranges of byte arrays, eight bytes at a time. Most values are so short that the JDK's calls cost more than the work. */
public final class Bytes {
    /** The lowest bit of each byte of a word. */
    public static final long LOW_BITS = 0x0101_0101_0101_0101L;

    /** The highest bit of each byte of a word. */
    public static final long HIGH_BITS = LOW_BITS << 7;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    /** The eight bytes from {@code at} on, the first one lowest, with zeros for those past the array's end. */
    public static long word(byte[] bytes, int at) {
        return at <= bytes.length - Long.BYTES ? (long) WORDS.get(bytes, at) : lastWord(bytes, at);
    }

    /** The same, with zeros after the first {@code count} bytes, of which there is at least one. */
    public static long word(byte[] bytes, int at, int count) {
        return word(bytes, at) & mask(count);
    }

    /** The bits of a word's first {@code count} bytes, of which there is at least one. */
    public static long mask(int count) {
        return -1L >>> (Byte.SIZE * Math.max(0, Long.BYTES - count));
    }

    private static long lastWord(byte[] bytes, int at) {
        long word = 0;
        for (int i = bytes.length - 1; i >= at; i--) {
            word = (word << Byte.SIZE) | (bytes[i] & 0xFF);
        }
        return word;
    }

    public static void setWord(byte[] bytes, int at, long word) {
        WORDS.set(bytes, at, word);
    }

    /** Copies a range to the end of what another array holds, and returns the new end. Bytes past it may change. */
    public static int append(byte[] source, int from, int length, byte[] target, int end) {
        if (length <= 2 * Long.BYTES && end <= target.length - 2 * Long.BYTES) {
            setWord(target, end, word(source, from));
            setWord(target, end + Long.BYTES, word(source, from + Long.BYTES));
        } else {
            System.arraycopy(source, from, target, end, length);
        }
        return end + length;
    }

    /** How many bytes two ranges of this length have in common at their start. */
    public static int commonPrefix(byte[] a, int fromA, byte[] b, int fromB, int length) {
        int passed = zerosAtStart(
                word(a, fromA) ^ word(b, fromB), word(a, fromA + Long.BYTES) ^ word(b, fromB + Long.BYTES));
        if (passed < 2 * Long.BYTES) {
            return Math.min(length, passed);
        }
        for (int at = passed; at < length; at += Long.BYTES) {
            long difference = word(a, fromA + at) ^ word(b, fromB + at);
            if (difference != 0) {
                return Math.min(length, at + (Long.numberOfTrailingZeros(difference) >> 3));
            }
        }
        return length;
    }

    /** How many of sixteen bytes are 0 before another comes. That settles most values for less than a loop's start. */
    private static int zerosAtStart(long firstWord, long secondWord) {
        int first = Long.numberOfTrailingZeros(firstWord) >> 3;
        return first + ((Long.numberOfTrailingZeros(secondWord) >> 3) & -(first >> 3));
    }

    /** 1 if two ranges of this length are equal, or else 0. Up to 16 bytes, no branch depends on their contents. */
    public static long equal(byte[] a, int fromA, byte[] b, int fromB, int length) {
        if (length > 2 * Long.BYTES || length == 0) {
            return commonPrefix(a, fromA, b, fromB, length) == length ? 1 : 0;
        }
        long difference = word(a, fromA, length) ^ word(b, fromB, length);
        if (length > Long.BYTES) {
            difference |= word(a, fromA + length - Long.BYTES) ^ word(b, fromB + length - Long.BYTES);
        }
        return ~(difference | -difference) >>> 63;
    }

    /** The first byte of a range that has its highest bit set, or else the range's end. */
    public static int firstNegative(byte[] bytes, int from, int to) {
        int at = from;
        while (to - at >= 4 * Long.BYTES && (unionOfFourWords(bytes, at) & HIGH_BITS) == 0) {
            at += 4 * Long.BYTES;
        }
        for (; at < to; at += Long.BYTES) {
            long signs = word(bytes, at) & HIGH_BITS;
            if (signs != 0) {
                return Math.min(to, at + (Long.numberOfTrailingZeros(signs) >> 3));
            }
        }
        return to;
    }

    private static long unionOfFourWords(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at)
                | (long) WORDS.get(bytes, at + Long.BYTES)
                | (long) WORDS.get(bytes, at + 2 * Long.BYTES)
                | (long) WORDS.get(bytes, at + 3 * Long.BYTES);
    }

    /** The number whose eight digits are the bytes of a word, each from 0 to 9, the first one lowest. */
    public static long valueOfDigits(long digits) {
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF_00FF_00FF_00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000_FFFF_0000_FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFF_FFFFL;
    }

    /** The highest bit of each byte of a word that is 0. */
    public static long zeros(long word) {
        return ~(((word & ~HIGH_BITS) + ~HIGH_BITS) | word) & HIGH_BITS;
    }

    /** The first place of a byte in a range, or else the range's end. */
    public static int indexOf(byte[] bytes, int from, int to, byte wanted) {
        long repeated = (wanted & 0xFF) * LOW_BITS;
        int passed =
                zerosAtStart(zeros(word(bytes, from) ^ repeated), zeros(word(bytes, from + Long.BYTES) ^ repeated));
        if (passed < 2 * Long.BYTES || passed >= to - from) {
            return from + Math.min(to - from, passed);
        }
        for (int at = from + passed; at < to; at += Long.BYTES) {
            long zeros = zeros(word(bytes, at) ^ repeated);
            if (zeros != 0) {
                return Math.min(to, at + (Long.numberOfTrailingZeros(zeros) >> 3));
            }
        }
        return to;
    }
}
