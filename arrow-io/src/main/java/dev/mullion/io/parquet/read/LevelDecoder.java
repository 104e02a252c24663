package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.getInt;
import static org.apache.arrow.memory.util.MemoryUtil.putByte;

import org.apache.parquet.format.Encoding;

/** Decodes the repetition or definition levels of one page into a byte each. */
interface LevelDecoder {
    /** Returns how many of the levels are {@code max}, which none may exceed. */
    int readLevels(long target, int count, int max);

    /** Takes the levels from the start of a page of version 1. */
    static LevelDecoder of(Encoding encoding, PageCursor page, int count, int max) {
        return switch (encoding) {
            case RLE -> new RleDecoder(page.split(page.readInt()), bitWidth(max));
            case BIT_PACKED -> new BitPacked(page.take(((long) count * bitWidth(max) + 7) / 8));
            default -> throw new Damage("a page's levels have the encoding " + encoding);
        };
    }

    static int bitWidth(int max) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(max);
    }

    /** The deprecated encoding, which fills each byte from its highest bit. */
    final class BitPacked implements LevelDecoder {
        private final long bits;
        private long next;

        private BitPacked(long bits) {
            this.bits = bits;
        }

        @Override
        public int readLevels(long target, int count, int max) {
            int width = bitWidth(max);
            int atMax = 0;
            for (int i = 0; i < count; i++, next += width) {
                int word = Integer.reverseBytes(getInt(bits + (next >>> 3)));
                int level = (word << (next & 7)) >>> (Integer.SIZE - width);
                Damage.unless(level <= max, "a level is higher than its column allows");
                putByte(target + i, (byte) level);
                atMax += level == max ? 1 : 0;
            }
            return atMax;
        }
    }
}
