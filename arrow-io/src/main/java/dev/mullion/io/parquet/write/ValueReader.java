package dev.mullion.io.parquet.write;

import dev.mullion.engine.column.layout.Bitmaps;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.model.DataException;
import java.util.Arrays;
import org.apache.arrow.memory.util.MemoryUtil;

/** Turns the values of one Arrow layout into Parquet's. */
sealed interface ValueReader {
    /** Reads {@code into.count} values, at least one, from these positions of an array. */
    void read(Chunk array, int[] positions, Values into);

    /** A list's offset or size, or a run end. They count rows, so the low half of an 8-byte one is all of it. */
    static int integer(long address, int width, long index) {
        long at = address + index * width;
        return width == Short.BYTES ? MemoryUtil.getShort(at) : MemoryUtil.getInt(at);
    }

    record Bits() implements ValueReader {
        @Override
        public void read(Chunk array, int[] positions, Values into) {
            long data = array.address(1);
            for (int i = 0; i < into.count; i++) {
                into.words[i] = Bitmaps.get(data, positions[i]);
            }
        }
    }

    /** Integers, and the bits of floats. */
    record Numbers(int width, boolean signed) implements ValueReader {
        @Override
        public void read(Chunk array, int[] positions, Values into) {
            read(array.address(1), positions, into.count, into.words);
        }

        void read(long data, int[] positions, int count, long[] into) {
            long mask = signed ? -1 : -1L >>> (Long.SIZE - Byte.SIZE * width);
            switch (width) {
                case 1 -> bytes(data, positions, count, mask, into);
                case 2 -> shorts(data, positions, count, mask, into);
                case 4 -> ints(data, positions, count, mask, into);
                default -> longs(data, positions, count, into);
            }
        }

        private static void bytes(long data, int[] positions, int count, long mask, long[] into) {
            for (int i = 0; i < count; i++) {
                into[i] = MemoryUtil.getByte(data + positions[i]) & mask;
            }
        }

        private static void shorts(long data, int[] positions, int count, long mask, long[] into) {
            for (int i = 0; i < count; i++) {
                into[i] = MemoryUtil.getShort(data + 2L * positions[i]) & mask;
            }
        }

        private static void ints(long data, int[] positions, int count, long mask, long[] into) {
            for (int i = 0; i < count; i++) {
                into[i] = MemoryUtil.getInt(data + 4L * positions[i]) & mask;
            }
        }

        private static void longs(long data, int[] positions, int count, long[] into) {
            for (int i = 0; i < count; i++) {
                into[i] = MemoryUtil.getLong(data + 8L * positions[i]);
            }
        }
    }

    /** Seconds, which Parquet lacks, as milliseconds of the same width. */
    record Seconds(int width) implements ValueReader {
        @Override
        public void read(Chunk array, int[] positions, Values into) {
            new Numbers(width, true).read(array, positions, into);
            long limit = (width == Long.BYTES ? Long.MAX_VALUE : Integer.MAX_VALUE) / 1000;
            for (int i = 0; i < into.count; i++) {
                long seconds = into.words[i];
                if (seconds > limit || seconds < -limit) {
                    throw new DataException(seconds + " seconds overflow as milliseconds, in which Parquet holds them");
                }
                into.words[i] = seconds * 1000;
            }
        }
    }

    /** The milliseconds of a date64 as days. */
    record Days() implements ValueReader {
        private static final long DAY = 86_400_000;

        @Override
        public void read(Chunk array, int[] positions, Values into) {
            new Numbers(Long.BYTES, true).read(array, positions, into);
            for (int i = 0; i < into.count; i++) {
                long millis = into.words[i];
                into.words[i] = (int) (millis / DAY);
                if (into.words[i] * DAY != millis) {
                    throw new DataException("the date64 " + millis
                            + " is not a whole number of days in 32 bits, as Parquet's dates are");
                }
            }
        }
    }

    /** Little-endian integers of {@code width} bytes as big-endian ones of {@code length}. */
    record Decimals(int width, int length) implements ValueReader {
        @Override
        public void read(Chunk array, int[] positions, Values into) {
            long data = array.address(1);
            long end = into.converted.append((long) width * into.count);
            for (int i = 0; i < into.count; i++) {
                long source = data + (long) width * positions[i];
                end += width;
                for (int at = 0; at < width; at += Integer.BYTES) {
                    MemoryUtil.putInt(end - at - Integer.BYTES, Integer.reverseBytes(MemoryUtil.getInt(source + at)));
                }
                int sign = MemoryUtil.getByte(source + length - 1) >> 7;
                for (int at = length; at < width; at++) {
                    if (MemoryUtil.getByte(source + at) != sign) {
                        throw new DataException("a decimal has more digits than its type allows");
                    }
                }
                into.words[i] = end - length;
            }
            Arrays.fill(into.lengths, 0, into.count, length);
            into.bytes = (long) length * into.count;
        }
    }

    record FixedBytes(int width) implements ValueReader {
        @Override
        public void read(Chunk array, int[] positions, Values into) {
            long data = array.address(1);
            for (int i = 0; i < into.count; i++) {
                into.words[i] = data + (long) width * positions[i];
            }
            Arrays.fill(into.lengths, 0, into.count, width);
            into.bytes = (long) width * into.count;
        }
    }

    /** Text or binary between offsets of 4 or 8 bytes. */
    record OffsetBytes(boolean large) implements ValueReader {
        @Override
        public void read(Chunk array, int[] positions, Values into) {
            read(array.address(1), array.address(2), positions, into);
        }

        private void read(long offsets, long data, int[] positions, Values into) {
            long bytes = 0;
            for (int i = 0; i < into.count; i++) {
                long start = offset(offsets, positions[i]);
                long length = offset(offsets, positions[i] + 1L) - start;
                into.words[i] = data + start;
                into.lengths[i] = (int) length;
                bytes += length;
            }
            into.bytes = bytes;
        }

        private long offset(long offsets, long index) {
            return large ? MemoryUtil.getLong(offsets + 8 * index) : MemoryUtil.getInt(offsets + 4 * index);
        }
    }

    record Views() implements ValueReader {
        private static final int LONGEST_INLINE = 12;

        @Override
        public void read(Chunk array, int[] positions, Values into) {
            long views = array.address(1);
            long bytes = 0;
            for (int i = 0; i < into.count; i++) {
                long view = views + 16L * positions[i];
                int length = MemoryUtil.getInt(view);
                into.words[i] = length <= LONGEST_INLINE
                        ? view + 4
                        : array.address(2 + MemoryUtil.getInt(view + 8)) + MemoryUtil.getInt(view + 12);
                into.lengths[i] = length;
                bytes += length;
            }
            into.bytes = bytes;
        }
    }
}
