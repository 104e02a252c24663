package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.getByte;
import static org.apache.arrow.memory.util.MemoryUtil.putByte;

/** The encoding {@code BYTE_STREAM_SPLIT}: the first byte of every value, then the second of every value, and so on. */
final class ByteStreamSplitDecoder implements ValueDecoder {
    private final long stride;
    private final PageCursor firstStream;

    ByteStreamSplitDecoder(PageCursor page, int width) {
        Damage.unless(page.remaining() % width == 0, "a page's byte streams differ in length");
        stride = page.remaining() / width;
        firstStream = page.split(stride);
    }

    @Override
    public void read(Values into, int count) {
        long source = firstStream.take(count);
        long target = into.append(count);
        long width = into.width();
        for (int stream = 0; stream < width; stream++, source += stride) {
            for (int i = 0; i < count; i++) {
                putByte(target + i * width + stream, getByte(source + i));
            }
        }
    }
}
