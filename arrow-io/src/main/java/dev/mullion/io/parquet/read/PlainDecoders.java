package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.copyMemory;
import static org.apache.arrow.memory.util.MemoryUtil.getByte;
import static org.apache.arrow.memory.util.MemoryUtil.putByte;

import org.apache.parquet.format.Type;

/** The encoding {@code PLAIN}. */
final class PlainDecoders {
    private PlainDecoders() {}

    static ValueDecoder of(Type type, PageCursor page) {
        return switch (type) {
            case BOOLEAN -> new Booleans(page);
            case BYTE_ARRAY -> new ByteArrays(page);
            default -> new Fixed(page);
        };
    }

    private record Fixed(PageCursor page) implements ValueDecoder {
        @Override
        public void read(Values into, int count) {
            long length = (long) count * into.width();
            copyMemory(page.take(length), into.append(count), length);
        }
    }

    private static final class Booleans implements ValueDecoder {
        private final long size;
        private final long bits;
        private long next;

        Booleans(PageCursor page) {
            size = page.remaining() * Byte.SIZE;
            bits = page.take(page.remaining());
        }

        @Override
        public void read(Values into, int count) {
            Damage.unless(count <= size - next, "a page is too short for its values");
            long target = into.append(count);
            for (int i = 0; i < count; i++, next++) {
                putByte(target + i, (byte) ((getByte(bits + (next >>> 3)) >> (next & 7)) & 1));
            }
        }
    }

    /** Each value follows its length in four bytes. */
    private static final class ByteArrays implements ValueDecoder {
        private final PageCursor page;
        private final int[] lengths = new int[BLOCK];

        ByteArrays(PageCursor page) {
            this.page = page;
        }

        @Override
        public void read(Values into, int count) {
            long source = page.take(0);
            for (int i = 0; i < count; i++) {
                lengths[i] = page.readInt();
                page.take(lengths[i]);
            }
            long target = into.append(lengths, count);
            for (int i = 0; i < count; i++) {
                int length = lengths[i];
                Bytes.copyPadded(source + Integer.BYTES, target, length);
                source += Integer.BYTES + (long) length;
                target += length;
            }
        }
    }
}
