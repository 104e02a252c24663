package dev.mullion.io.json;

import java.io.IOException;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/**
 * A file's characters, less a byte-order mark. Unlike the JDK's readers, it hands out all that precedes a malformed byte
 * before it throws, so that the parser knows the line. The channel is left open.
 */
final class DecodingReader extends Reader {
    private final SeekableByteChannel file;
    private final CharsetDecoder decoder;
    private final ByteBuffer bytes = ByteBuffer.allocate(1 << 16).flip();
    private final CharBuffer chars = CharBuffer.allocate(1 << 14).flip();
    private long position;
    private boolean ended;

    DecodingReader(SeekableByteChannel file, Charset encoding) {
        this.file = file;
        this.decoder = encoding.newDecoder();
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        while (!chars.hasRemaining()) {
            if (ended) {
                return -1;
            }
            boolean atStart = position == 0;
            decodeMore();
            if (atStart && chars.hasRemaining() && chars.get(0) == '\uFEFF') {
                chars.get();
            }
        }
        int count = Math.min(length, chars.remaining());
        chars.get(target, offset, count);
        return count;
    }

    private void decodeMore() throws IOException {
        chars.clear();
        CoderResult result = decoder.decode(bytes, chars, false);
        while (result.isUnderflow() && chars.position() == 0 && !ended) {
            int count = file.position(position).read(bytes.compact());
            ended = count < 0;
            position += Math.max(0, count);
            result = decoder.decode(bytes.flip(), chars, ended);
        }
        if (!chars.flip().hasRemaining() && result.isError()) {
            result.throwException();
        }
    }

    long bytesRead() {
        return position;
    }

    /** Whether more was asked for than the file has. */
    boolean hasEnded() {
        return ended;
    }

    @Override
    public void close() {}
}
