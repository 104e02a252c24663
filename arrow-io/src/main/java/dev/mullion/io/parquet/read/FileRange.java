package dev.mullion.io.parquet.read;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/** Reads a range of a file in order. It leaves the channel's position alone, so many can share one channel. */
final class FileRange {
    private static final int BUFFER_BYTES = 2048;

    /** The limits of Arrow's C++ reader. Thrift allocates a string or a list before it reads the content. */
    private static final int MAX_STRING_BYTES = 100_000_000;

    private static final int MAX_LIST_SIZE = 1_000_000;

    private final FileChannel file;
    private final long end;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).limit(0);

    /** Where in the file the buffer's content ends. */
    private long fetched;

    FileRange(FileChannel file, long start, long end) {
        this.file = file;
        this.fetched = start;
        this.end = end;
    }

    long remaining() {
        return end - fetched + buffer.remaining();
    }

    /** Fills the target, which must not be longer than what remains. */
    void read(ByteBuffer target) throws IOException {
        int buffered = Math.min(buffer.remaining(), target.remaining());
        target.put(buffer.array(), buffer.position(), buffered);
        buffer.position(buffer.position() + buffered);
        fetch(target);
    }

    /** Fills one of the format's Thrift structures. */
    <T extends TBase<?, ?>> T read(T structure, String what) throws IOException {
        try {
            structure.read(new TCompactProtocol(new Transport(), MAX_STRING_BYTES, MAX_LIST_SIZE));
            return structure;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (TException | RuntimeException e) {
            throw new Damage(what + " does not decode");
        }
    }

    private void fetch(ByteBuffer target) throws IOException {
        while (target.hasRemaining()) {
            int count = file.read(target, fetched);
            Damage.unless(count >= 0, "it is cut short");
            fetched += count;
        }
    }

    private final class Transport extends TTransport {
        @Override
        public int read(byte[] target, int offset, int length) throws TTransportException {
            checkReadBytesAvailable(length);
            if (!buffer.hasRemaining()) {
                refill();
            }
            int count = Math.min(length, buffer.remaining());
            buffer.get(target, offset, count);
            return count;
        }

        private void refill() {
            try {
                fetch(buffer.clear().limit((int) Math.min(BUFFER_BYTES, end - fetched)));
                buffer.flip();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void checkReadBytesAvailable(long length) throws TTransportException {
            if (length < 0 || length > remaining()) {
                throw new TTransportException(TTransportException.END_OF_FILE);
            }
        }

        @Override
        public TConfiguration getConfiguration() {
            return TConfiguration.DEFAULT;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void write(byte[] source, int offset, int length) throws TTransportException {
            throw new TTransportException("read-only");
        }

        @Override
        public void open() {}

        @Override
        public void close() {}

        @Override
        public void updateKnownMessageSize(long size) {}

        @Override
        public void resetMessageSizeAndConsumedBytes(long size) {}
    }
}
