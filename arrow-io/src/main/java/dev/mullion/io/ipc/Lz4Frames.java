package dev.mullion.io.ipc;

import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;

/**
 * The LZ4 frame format. Decoding is done here because pyarrow and Polars link their blocks, which lz4-java refuses; with
 * one output buffer for all blocks, a link is only a match that reaches further back.
 */
final class Lz4Frames {
    /** No sequence yields more bytes than this for each of its own. */
    static final int MAX_RATIO = 255;

    private static final int MAGIC = 0x184D2204;
    /** The magic number, then: version 1 with independent blocks, blocks of 4 MB, and the checksum of those two bytes. */
    private static final byte[] HEADER = {0x04, 0x22, 0x4D, 0x18, 0x60, 0x70, 0x73};

    private static final int BLOCK_BYTES = 4 << 20;
    private static final int HAS_DICTIONARY = 1;
    private static final int HAS_CONTENT_CHECKSUM = 4;
    private static final int HAS_CONTENT_SIZE = 8;
    private static final int HAS_BLOCK_CHECKSUMS = 16;
    private static final int MIN_MATCH = 4;
    private static final int LONG_LENGTH = 15;

    private final long inputEnd;
    private final long outputStart;
    private final long outputEnd;
    private long in;
    private long out;

    private Lz4Frames(ArrowBuf source, ArrowBuf target, long length) {
        target.checkBytes(0, length);
        in = source.memoryAddress();
        inputEnd = in + source.capacity();
        out = target.memoryAddress();
        outputStart = out;
        outputEnd = out + length;
    }

    /** Decodes the source into exactly {@code length} bytes of the target, and touches nothing outside them. */
    static void decode(ArrowBuf source, ArrowBuf target, long length) {
        Lz4Frames decoder = new Lz4Frames(source, target, length);
        do {
            decoder.frame();
        } while (decoder.out < decoder.outputEnd);
    }

    private void frame() {
        check(MemoryUtil.getInt(take(4)) == MAGIC);
        int flags = MemoryUtil.getByte(take(2));
        check((flags & 0xC0) == 0x40 && (flags & HAS_DICTIONARY) == 0);
        take((flags & HAS_CONTENT_SIZE) != 0 ? 9 : 1);
        long content = out;
        for (int size = MemoryUtil.getInt(take(4)); size != 0; size = MemoryUtil.getInt(take(4))) {
            int bytes = size & Integer.MAX_VALUE;
            long block = take(bytes);
            if ((flags & HAS_BLOCK_CHECKSUMS) != 0) {
                verify(block, bytes);
            }
            if (size < 0) {
                check(bytes <= outputEnd - out);
                MemoryUtil.copyMemory(block, out, bytes);
                out += bytes;
            } else {
                out = sequences(block, block + bytes, out);
            }
        }
        if ((flags & HAS_CONTENT_CHECKSUM) != 0) {
            verify(content, out - content);
        }
    }

    /** Decodes one block and returns where its output ends. Copies run over by up to 16 bytes where there is room. */
    private long sequences(long from, long end, long to) {
        while (true) {
            check(from < end);
            int token = MemoryUtil.getByte(from++) & 0xFF;
            long literals = (long) token >>> 4;
            for (int more = literals == LONG_LENGTH ? 255 : 0; more == 255; literals += more) {
                check(from < end);
                more = MemoryUtil.getByte(from++) & 0xFF;
            }
            if (literals <= 16 && end - from >= 16 && outputEnd - to >= 16) {
                MemoryUtil.putLong(to, MemoryUtil.getLong(from));
                MemoryUtil.putLong(to + 8, MemoryUtil.getLong(from + 8));
            } else {
                check(literals <= end - from && literals <= outputEnd - to);
                MemoryUtil.copyMemory(from, to, literals);
            }
            from += literals;
            to += literals;
            if (from == end) {
                return to;
            }
            check(end - from >= 2);
            int distance = MemoryUtil.getShort(from) & 0xFFFF;
            from += 2;
            long match = token & LONG_LENGTH;
            for (int more = match == LONG_LENGTH ? 255 : 0; more == 255; match += more) {
                check(from < end);
                more = MemoryUtil.getByte(from++) & 0xFF;
            }
            match += MIN_MATCH;
            check(distance != 0 && distance <= to - outputStart && match <= outputEnd - to);
            repeat(to, distance, match);
            to += match;
        }
    }

    private void repeat(long to, int distance, long length) {
        if (distance >= 8 && outputEnd - to - length >= 8) {
            for (long at = to; at < to + length; at += 8) {
                MemoryUtil.putLong(at, MemoryUtil.getLong(at - distance));
            }
        } else {
            for (long at = to; at < to + length; at++) {
                MemoryUtil.putByte(at, MemoryUtil.getByte(at - distance));
            }
        }
    }

    private void verify(long address, long length) {
        int expected = MemoryUtil.getInt(take(4));
        if (length <= Integer.MAX_VALUE) {
            ByteBuffer bytes = MemoryUtil.directBuffer(address, (int) length);
            int actual = XXHashFactory.safeInstance().hash32().hash(bytes, 0, (int) length, 0);
            Damage.unless(actual == expected, "an LZ4 buffer fails its checksum");
        }
    }

    /** Passes over input bytes and returns their address. */
    private long take(int bytes) {
        check(bytes <= inputEnd - in);
        in += bytes;
        return in - bytes;
    }

    private static void check(boolean sound) {
        Damage.unless(sound, "an LZ4 buffer does not decode");
    }

    static long maxEncodedLength(long length) {
        return HEADER.length + length + length / 255 + (length / BLOCK_BYTES + 2) * 32;
    }

    /** Writes the source as one frame at an offset of the target, and returns the offset after it. */
    static long encode(ArrowBuf source, ArrowBuf target, long offset) {
        LZ4Compressor compressor = LZ4Factory.fastestInstance().fastCompressor();
        target.setBytes(offset, HEADER);
        long end = offset + HEADER.length;
        for (long done = 0; done < source.capacity(); done += BLOCK_BYTES) {
            int bytes = (int) Math.min(BLOCK_BYTES, source.capacity() - done);
            int room = compressor.maxCompressedLength(bytes);
            int size = compressor.compress(
                    source.nioBuffer(done, bytes), 0, bytes, target.nioBuffer(end + 4, room), 0, room);
            if (size < bytes) {
                target.setInt(end, size);
            } else {
                target.setInt(end, bytes | Integer.MIN_VALUE);
                target.setBytes(end + 4, source, done, bytes);
            }
            end += 4 + Math.min(size, bytes);
        }
        target.setInt(end, 0);
        return end + 4;
    }
}
