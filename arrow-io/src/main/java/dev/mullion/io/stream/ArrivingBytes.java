package dev.mullion.io.stream;

import dev.mullion.io.csv.Utf8Input;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** A pipe whose reads wait for one byte at most, and can be interrupted. */
public final class ArrivingBytes extends InputStream {
    private final InputStream pipe;
    private final ReadableByteChannel channel;
    private ByteBuffer peeked = ByteBuffer.allocate(0);

    public ArrivingBytes(InputStream pipe) {
        this.pipe = pipe;
        channel = Channels.newChannel(pipe);
    }

    /** The first bytes, which are then read again. They are fewer if a short line or object has arrived alone. */
    public ByteBuffer peek(int length) throws IOException {
        ByteBuffer head = ByteBuffer.allocate(length);
        while (head.hasRemaining() && channel.read(head) >= 0) {
            if (new String(head.array(), 0, head.position(), StandardCharsets.ISO_8859_1)
                    .matches("(?s).*\\S\r?[\n}]")) {
                break;
            }
        }
        peeked = head.flip();
        return head.duplicate();
    }

    public InputStream inUtf8(Charset encoding) {
        return Utf8Input.of(this, encoding);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int at, int count) throws IOException {
        if (!peeked.hasRemaining()) {
            return channel.read(ByteBuffer.wrap(into, at, count));
        }
        int taken = Math.min(count, peeked.remaining());
        peeked.get(into, at, taken);
        return taken;
    }

    @Override
    public int available() throws IOException {
        return peeked.hasRemaining() ? peeked.remaining() : pipe.available();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
