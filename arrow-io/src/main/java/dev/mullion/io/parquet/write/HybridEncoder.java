package dev.mullion.io.parquet.write;

import org.apache.arrow.memory.util.MemoryUtil;

/**
 * The hybrid of run-length encoding and bit packing, for levels and dictionary indices. Nothing is ever padded, so the
 * output of one call may follow that of another in a page.
 */
final class HybridEncoder {
    /** Values are packed in groups of this many. */
    private static final int GROUP = 8;

    /** About what a run costs, with the header of the packed groups that it interrupts. */
    private static final int RUN_BITS = 32;

    private HybridEncoder() {}

    /** The bits that hold every value up to this one. */
    static int bitWidth(int greatest) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(greatest);
    }

    /** @param bitWidth from 1 to 28 */
    static void write(int[] values, int count, int bitWidth, ByteSink out) {
        int shortestRun = Math.max(GROUP, RUN_BITS / bitWidth);
        for (int at = 0; at < count; ) {
            int packed = groupsEnd(values, at, count, shortestRun);
            if (packed > at) {
                pack(values, at, packed, bitWidth, out);
                at = packed;
            } else {
                int end = runEnd(values, at, count);
                writeRun(values[at], end - at, bitWidth, out);
                at = end;
            }
        }
    }

    static void writeRun(int value, int count, int bitWidth, ByteSink out) {
        out.putVarint(2L * count);
        MemoryUtil.putInt(out.append((bitWidth + 7) / Byte.SIZE), value);
    }

    /** Where a long run starts after whole groups, or else the end of the last whole group. */
    private static int groupsEnd(int[] values, int from, int count, int shortestRun) {
        int at = from;
        while (at + GROUP <= count && runEnd(values, at, Math.min(count, at + shortestRun)) < at + shortestRun) {
            at += GROUP;
        }
        return at;
    }

    private static int runEnd(int[] values, int from, int limit) {
        int end = from + 1;
        while (end < limit && values[end] == values[from]) {
            end++;
        }
        return end;
    }

    private static void pack(int[] values, int from, int to, int bitWidth, ByteSink out) {
        int groups = (to - from) / GROUP;
        out.putVarint(2L * groups + 1);
        long at = out.append((long) groups * bitWidth);
        long bits = 0;
        int held = 0;
        for (int i = from; i < to; i += 2) {
            bits |= (values[i] | (long) values[i + 1] << bitWidth) << held;
            held += 2 * bitWidth;
            MemoryUtil.putLong(at, bits);
            at += held >>> 3;
            bits >>>= held & ~7;
            held &= 7;
        }
    }
}
