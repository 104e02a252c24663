package dev.mullion.io.ipc;

import com.github.luben.zstd.Zstd;
import dev.mullion.model.DataException;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** A compression of buffers. Each is stored as its plain length in 8 bytes, then a frame. */
enum Codec {
    LZ4(CompressionType.LZ4_FRAME) {
        @Override
        boolean canHold(ArrowBuf frame, long length) {
            return length / Lz4Frames.MAX_RATIO <= frame.capacity();
        }

        @Override
        void decode(ArrowBuf frame, ArrowBuf target, long length) {
            Lz4Frames.decode(frame, target, length);
        }

        @Override
        long maxEncodedLength(long length) {
            return Lz4Frames.maxEncodedLength(length);
        }

        @Override
        long encode(ArrowBuf source, ArrowBuf target) {
            return Lz4Frames.encode(source, target, PREFIX);
        }
    },

    ZSTD(CompressionType.ZSTD) {
        /** A block of 4 bytes can repeat one byte 128 K times. */
        private static final int MAX_RATIO = 1 << 15;

        private static final int LEVEL = 1;

        @Override
        boolean canHold(ArrowBuf frame, long length) {
            return length / MAX_RATIO <= frame.capacity();
        }

        @Override
        void decode(ArrowBuf frame, ArrowBuf target, long length) {
            long decoded =
                    Zstd.decompressUnsafe(target.memoryAddress(), length, frame.memoryAddress(), frame.capacity());
            Damage.unless(decoded == length, "a zstd buffer does not decode");
        }

        @Override
        long maxEncodedLength(long length) {
            return Zstd.compressBound(length);
        }

        @Override
        long encode(ArrowBuf source, ArrowBuf target) {
            long size = Zstd.compressUnsafe(
                    target.memoryAddress() + PREFIX,
                    target.capacity() - PREFIX,
                    source.memoryAddress(),
                    source.capacity(),
                    LEVEL);
            if (Zstd.isError(size)) {
                throw new DataException("zstd cannot compress the output: " + Zstd.getErrorName(size));
            }
            return PREFIX + size;
        }
    };

    private static final int PREFIX = 8;
    private static final long STORED_PLAIN = -1;

    final byte id;

    Codec(byte id) {
        this.id = id;
    }

    static Codec of(byte id) {
        Damage.unless(id == LZ4.id || id == ZSTD.id, "it names an unknown compression");
        return id == LZ4.id ? LZ4 : ZSTD;
    }

    abstract boolean canHold(ArrowBuf frame, long length);

    abstract void decode(ArrowBuf frame, ArrowBuf target, long length);

    abstract long maxEncodedLength(long length);

    /** Writes a frame after the prefix and returns where it ends. */
    abstract long encode(ArrowBuf source, ArrowBuf target);

    ArrowBuf decompress(ArrowBuf stored, BufferAllocator allocator) {
        Damage.unless(stored.capacity() >= PREFIX, "a compressed buffer has no length");
        long length = stored.getLong(0);
        try (ArrowBuf frame = Buffers.share(stored, PREFIX, stored.capacity() - PREFIX)) {
            if (length == STORED_PLAIN) {
                return Buffers.share(frame, 0, frame.capacity());
            } else if (length == 0) {
                return Buffers.empty(allocator);
            }
            Damage.unless(length > 0 && canHold(frame, length), "a compressed buffer claims an impossible length");
            return Buffers.filled(allocator, length, plain -> decode(frame, plain, length));
        }
    }

    ArrowBuf compress(ArrowBuf plain, BufferAllocator allocator) {
        try (ArrowBuf stored = allocator.buffer(PREFIX + maxEncodedLength(plain.capacity()))) {
            stored.setLong(0, plain.capacity());
            return Buffers.share(stored, 0, encode(plain, stored));
        }
    }
}
