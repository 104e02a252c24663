package dev.mullion.io.ipc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** Joins small writes, and passes large ones on without a copy. Closing it leaves its target open. */
final class BufferedChannel implements WritableByteChannel {
    private final WritableByteChannel target;
    private final ByteBuffer pending = ByteBuffer.allocate(1 << 16);

    BufferedChannel(WritableByteChannel target) {
        this.target = target;
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
        int length = bytes.remaining();
        if (length > pending.remaining()) {
            flush();
        }
        if (length > pending.remaining()) {
            return target.write(bytes);
        }
        pending.put(bytes);
        return length;
    }

    void flush() throws IOException {
        pending.flip();
        while (pending.hasRemaining()) {
            target.write(pending);
        }
        pending.clear();
    }

    @Override
    public boolean isOpen() {
        return target.isOpen();
    }

    @Override
    public void close() throws IOException {
        flush();
    }
}
