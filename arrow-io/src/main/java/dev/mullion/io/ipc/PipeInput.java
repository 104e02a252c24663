package dev.mullion.io.ipc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** Bytes that come once, and whose number is unknown: memory for a claimed length grows as they arrive. */
public final class PipeInput implements Input {
    private static final int FIRST_HEAP_BYTES = 1 << 16;
    private static final long FIRST_BODY_BYTES = 1 << 24;
    private static final int GROWTH = 4;

    private final ReadableByteChannel channel;
    private ByteBuffer peeked = ByteBuffer.allocate(0);
    private long position;

    public PipeInput(ReadableByteChannel channel) {
        this.channel = channel;
    }

    /** The first bytes, which are then read again. */
    public ByteBuffer peek(int length) throws IOException {
        peeked = read(length);
        position = 0;
        return peeked.duplicate();
    }

    /** Copies all that is left. */
    public void copyTo(WritableByteChannel target) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(FIRST_HEAP_BYTES);
        boolean more = true;
        while (more) {
            more = fill(bytes.clear());
            bytes.flip();
            while (bytes.hasRemaining()) {
                target.write(bytes);
            }
        }
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public ByteBuffer read(int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(Math.min(length, FIRST_HEAP_BYTES));
        while (fill(bytes) && bytes.capacity() < length) {
            bytes = ByteBuffer.allocate((int) Math.min(length, 2L * bytes.capacity()))
                    .put(bytes.flip());
        }
        return bytes.flip().order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public Body body(long length, BufferAllocator allocator) throws IOException {
        ArrowBuf whole = Buffers.empty(allocator);
        while (whole.capacity() < length) {
            whole = extend(whole, nextCapacity(whole.capacity(), length), allocator);
        }
        ArrowBuf body = whole;
        return new Body() {
            @Override
            public ArrowBuf buffer(long offset, long bytes) {
                return Buffers.share(body, offset, bytes);
            }

            @Override
            public void close() {
                body.close();
            }
        };
    }

    /** The steps are counted down from the length, so that the last one copies only a small share of the body. */
    private static long nextCapacity(long arrived, long length) {
        long capacity = length;
        while (capacity > Math.max(FIRST_BODY_BYTES, GROWTH * arrived)) {
            capacity = (capacity - 1) / GROWTH + 1;
        }
        return capacity;
    }

    /** Closes the start as soon as it is copied, before the rest of the new buffer takes up memory. */
    private ArrowBuf extend(ArrowBuf start, long length, BufferAllocator allocator) throws IOException {
        long arrived = start.capacity();
        ArrowBuf longer;
        try (start) {
            longer = Buffers.filled(allocator, length, buffer -> buffer.setBytes(0, start, 0, arrived));
        }
        try (longer) {
            for (long done = arrived; done < length; done += Buffers.WINDOW) {
                if (!fill(Buffers.window(longer, done, length))) {
                    throw Damage.cutShort();
                }
            }
            return Buffers.share(longer, 0, length);
        }
    }

    /** Returns false if the input ended first. */
    private boolean fill(ByteBuffer target) throws IOException {
        int before = target.position();
        while (peeked.hasRemaining() && target.hasRemaining()) {
            target.put(peeked.get());
        }
        boolean more = true;
        while (more && target.hasRemaining()) {
            more = channel.read(target) >= 0;
        }
        position += target.position() - before;
        return more;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
