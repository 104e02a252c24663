package dev.mullion.io.parquet.write;

import com.github.luben.zstd.Zstd;
import dev.mullion.io.ParquetCompression;
import dev.mullion.model.DataException;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.parquet.format.CompressionCodec;

/** Compresses pages, for one thread. */
sealed interface Codec {
    /** Appends the compressed page to an empty sink. */
    void compress(ByteSink page, ByteSink out);

    static Codec of(ParquetCompression compression) {
        return switch (compression) {
            case NONE -> new Uncompressed();
            case SNAPPY -> new Snappy(new SnappyCompressor());
            case LZ4 -> new Lz4Raw(new Lz4Compressor());
            case ZSTD -> new Zstandard();
            case GZIP -> new Gzip();
        };
    }

    static CompressionCodec nameOf(ParquetCompression compression) {
        return switch (compression) {
            case NONE -> CompressionCodec.UNCOMPRESSED;
            case SNAPPY -> CompressionCodec.SNAPPY;
            case LZ4 -> CompressionCodec.LZ4_RAW;
            case ZSTD -> CompressionCodec.ZSTD;
            case GZIP -> CompressionCodec.GZIP;
        };
    }

    private static void compress(Compressor compressor, ByteBuffer bytes, ByteSink out) {
        // No codec here adds more than Snappy's sixth.
        out.append(bytes.remaining() + bytes.remaining() / 6L + 64);
        ByteBuffer target = out.view();
        compressor.compress(bytes, target);
        out.truncate(target.position());
    }

    record Uncompressed() implements Codec {
        @Override
        public void compress(ByteSink page, ByteSink out) {
            out.put(page);
        }
    }

    /** A page that a sample shows not to shrink is stored as one literal, which writer and reader merely copy. */
    record Snappy(Compressor compressor) implements Codec {
        private static final int SAMPLE = 8 << 10;

        /** The tag of a literal whose length, less one, follows in four bytes. */
        private static final int LONG_LITERAL = 63 << 2;

        @Override
        public void compress(ByteSink page, ByteSink out) {
            if (page.size() < 4 * SAMPLE || sampleShrinks(page, out)) {
                Codec.compress(compressor, page.view(), out);
            } else {
                out.putVarint(page.size());
                out.putByte(LONG_LITERAL);
                out.putInt(page.size() - 1);
                out.put(page);
            }
        }

        private boolean sampleShrinks(ByteSink page, ByteSink scratch) {
            Codec.compress(compressor, page.view().slice(page.size() / 2, SAMPLE), scratch);
            boolean shrinks = scratch.size() < SAMPLE - SAMPLE / 16;
            scratch.truncate(0);
            return shrinks;
        }
    }

    record Lz4Raw(Compressor compressor) implements Codec {
        @Override
        public void compress(ByteSink page, ByteSink out) {
            Codec.compress(compressor, page.view(), out);
        }
    }

    record Zstandard() implements Codec {
        private static final int LEVEL = 3;

        @Override
        public void compress(ByteSink page, ByteSink out) {
            long room = Zstd.compressBound(page.size());
            long size = Zstd.compressUnsafe(out.append(room), room, page.address(), page.size(), LEVEL);
            if (Zstd.isError(size)) {
                throw new DataException("zstd cannot compress the output: " + Zstd.getErrorName(size));
            }
            out.truncate((int) size);
        }
    }

    /** RFC 1952. */
    record Gzip() implements Codec {
        /** The first eight of a header's ten bytes: the magic number, the method, and no flags or time. */
        private static final long HEADER = 0x08_8B1F;

        private static final int HEADER_BYTES = 10;

        @Override
        public void compress(ByteSink page, ByteSink out) {
            long header = out.append(HEADER_BYTES + page.size() + page.size() / 6L + 64);
            MemoryUtil.putLong(header, HEADER);
            MemoryUtil.putShort(header + Long.BYTES, (short) 0);
            ByteBuffer target = out.view().position(HEADER_BYTES);
            Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
            try {
                deflater.setInput(page.view());
                deflater.finish();
                while (!deflater.finished()) {
                    deflater.deflate(target);
                }
            } finally {
                deflater.end();
            }
            out.truncate(target.position());
            CRC32 checksum = new CRC32();
            checksum.update(page.view());
            out.putInt((int) checksum.getValue());
            out.putInt(page.size());
        }
    }
}
