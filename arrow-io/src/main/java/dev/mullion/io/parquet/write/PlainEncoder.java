package dev.mullion.io.parquet.write;

import org.apache.arrow.memory.util.MemoryUtil;

/** The plain encoding. */
final class PlainEncoder {
    private PlainEncoder() {}

    /** Appends the values from {@code from} up to, but not including, {@code to}, of any type but boolean. */
    static void write(LeafType type, Values values, int from, int to, ByteSink out) {
        if (type.isNumber()) {
            numbers(values.words, from, to, type.width(), out.append((long) (to - from) * type.width()));
        } else {
            byteArrays(values, from, to, type.lengthPrefix(), out);
        }
    }

    /** Appends all the values, as bits, to so many earlier ones. */
    static void writeBooleans(Values values, int earlier, ByteSink out) {
        int held = earlier & 7;
        long at = out.append((held + values.count + 7L) / Byte.SIZE - Integer.signum(held)) - Integer.signum(held);
        long bits = held == 0 ? 0 : MemoryUtil.getByte(at);
        for (int i = 0; i < values.count; i++) {
            bits |= values.words[i] << held;
            if (++held == Long.SIZE) {
                MemoryUtil.putLong(at, bits);
                at += Long.BYTES;
                bits = 0;
                held = 0;
            }
        }
        MemoryUtil.putLong(at, bits);
    }

    /** Each value overwrites the excess of a narrow one before it. */
    private static void numbers(long[] words, int from, int to, int width, long target) {
        long at = target;
        for (int i = from; i < to; i++, at += width) {
            MemoryUtil.putLong(at, words[i]);
        }
    }

    /** With no prefix, each value overwrites its length. */
    private static void byteArrays(Values values, int from, int to, int prefix, ByteSink out) {
        long[] addresses = values.words;
        int[] lengths = values.lengths;
        long bytes = 0;
        for (int i = from; i < to; i++) {
            bytes += lengths[i];
        }
        long at = out.append(bytes + (long) prefix * (to - from));
        for (int i = from; i < to; i++) {
            MemoryUtil.putInt(at, lengths[i]);
            ByteArrays.copy(addresses[i], lengths[i], at + prefix);
            at += prefix + lengths[i];
        }
    }
}
