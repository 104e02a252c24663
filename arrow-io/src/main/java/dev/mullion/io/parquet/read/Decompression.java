package dev.mullion.io.parquet.read;

import com.github.luben.zstd.Zstd;
import dev.mullion.model.DataException;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.parquet.format.CompressionCodec;

/** The codecs of pages. */
final class Decompression {
    private static final int GZIP_BUFFER_BYTES = 1 << 16;

    private Decompression() {}

    static void checkSupported(CompressionCodec codec) {
        if (codec == CompressionCodec.BROTLI || codec == CompressionCodec.LZO) {
            throw new DataException((codec == CompressionCodec.LZO ? "LZO" : "Brotli")
                    + " compression cannot be read; write the file with Snappy, zstd, gzip or LZ4");
        }
    }

    /** No data of a codec grows by more than this factor. */
    static long maxRatio(CompressionCodec codec) {
        return switch (codec) {
            case SNAPPY -> 22;
            case LZ4, LZ4_RAW -> 255;
            case GZIP -> 1032;
            case ZSTD -> 1 << 15;
            default -> 1;
        };
    }

    /** Fills the target exactly. Both buffers are direct. */
    static void decompress(CompressionCodec codec, ByteBuffer source, ByteBuffer target) {
        boolean filled;
        try {
            filled = switch (codec) {
                case SNAPPY -> snappy(source, target);
                case GZIP -> gzip(source, target);
                case ZSTD -> zstd(source, target);
                case LZ4_RAW -> lz4(source, target);
                // Early versions of parquet-cpp wrote raw blocks under this name.
                case LZ4 -> hadoopLz4(source.slice(), target.slice()) || lz4(source, target);
                default -> throw new IllegalStateException(codec.name());
            };
        } catch (IOException | MalformedInputException | IllegalArgumentException malformed) {
            filled = false;
        }
        if (!filled) {
            throw new Damage("a page does not decompress with " + codec + " to its stated size");
        }
    }

    private static boolean snappy(ByteBuffer source, ByteBuffer target) {
        new SnappyDecompressor().decompress(source, target);
        return !target.hasRemaining();
    }

    private static boolean lz4(ByteBuffer source, ByteBuffer target) {
        new Lz4Decompressor().decompress(source, target);
        return !target.hasRemaining();
    }

    /** Each frame is its plain length and then blocks, each after its own length. Lengths are big-endian. */
    private static boolean hadoopLz4(ByteBuffer source, ByteBuffer target) {
        long frameEnd = 0;
        while (source.remaining() >= Integer.BYTES) {
            int length = source.getInt();
            if (target.position() == frameEnd) {
                frameEnd += Integer.toUnsignedLong(length);
            } else if (length <= 0 || length > source.remaining() || frameEnd > target.limit()) {
                return false;
            } else {
                try {
                    new Lz4Decompressor().decompress(source.slice(source.position(), length), target);
                } catch (MalformedInputException | IllegalArgumentException unframed) {
                    return false;
                }
                source.position(source.position() + length);
            }
        }
        return !source.hasRemaining() && !target.hasRemaining() && target.position() == frameEnd;
    }

    private static boolean zstd(ByteBuffer source, ByteBuffer target) {
        long length = Zstd.decompressUnsafe(address(target), target.remaining(), address(source), source.remaining());
        return length == target.remaining();
    }

    private static long address(ByteBuffer buffer) {
        return MemoryUtil.getByteBufferAddress(buffer) + buffer.position();
    }

    private static boolean gzip(ByteBuffer source, ByteBuffer target) throws IOException {
        byte[] members = new byte[source.remaining()];
        source.get(members);
        byte[] plain = new byte[Math.min(GZIP_BUFFER_BYTES, target.remaining())];
        try (InputStream input = new GZIPInputStream(new ByteArrayInputStream(members), plain.length)) {
            for (int count = input.read(plain); count >= 0; count = input.read(plain)) {
                if (count > target.remaining()) {
                    return false;
                }
                target.put(plain, 0, count);
            }
        }
        return !target.hasRemaining();
    }
}
