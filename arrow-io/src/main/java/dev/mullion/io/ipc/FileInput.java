package dev.mullion.io.ipc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** A regular file. Each buffer gets an allocation of its own, so keeping one column of a batch does not keep the others. */
public final class FileInput implements Input {
    private final FileChannel channel;
    private final long size;
    private long position;

    public FileInput(FileChannel channel) throws IOException {
        this.channel = channel;
        this.size = channel.size();
    }

    long size() {
        return size;
    }

    public void seek(long position) {
        Damage.unless(position >= 0 && position <= size, "its footer points outside the file");
        this.position = position;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public ByteBuffer read(int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate((int) Math.min(length, size - position));
        fill(bytes, position);
        position += bytes.capacity();
        return bytes.flip().order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public Body body(long length, BufferAllocator allocator) {
        if (length > size - position) {
            throw Damage.cutShort();
        }
        long start = position;
        position += length;
        return new Body() {
            @Override
            public ArrowBuf buffer(long offset, long bytes) throws IOException {
                return Buffers.filled(allocator, bytes, buffer -> {
                    for (long done = 0; done < bytes; done += Buffers.WINDOW) {
                        fill(Buffers.window(buffer, done, bytes), start + offset + done);
                    }
                });
            }

            @Override
            public void close() {}
        };
    }

    private void fill(ByteBuffer target, long from) throws IOException {
        while (target.hasRemaining()) {
            if (channel.read(target, from + target.position()) < 0) {
                throw Damage.cutShort();
            }
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
