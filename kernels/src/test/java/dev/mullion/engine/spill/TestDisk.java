package dev.mullion.engine.spill;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Real temporary files, which a test can count and make fail. */
final class TestDisk implements SpillFile.Disk {
    private final Hook hook;
    private final List<SeekableByteChannel> files = new ArrayList<>();
    private int operations;
    private long bytesWritten;

    /** Runs before each creation, read and write, which are counted from 0. */
    interface Hook {
        void before(int operation) throws IOException;
    }

    TestDisk() {
        this(operation -> {});
    }

    TestDisk(Hook hook) {
        this.hook = hook;
    }

    int operations() {
        return operations;
    }

    long bytesWritten() {
        return bytesWritten;
    }

    long openFiles() {
        return files.stream().filter(SeekableByteChannel::isOpen).count();
    }

    @Override
    public SeekableByteChannel create(Path directory) throws IOException {
        hook.before(operations++);
        SeekableByteChannel file = LOCAL.create(directory);
        files.add(file);
        return new SeekableByteChannel() {
            @Override
            public int read(ByteBuffer into) throws IOException {
                hook.before(operations++);
                return file.read(into);
            }

            @Override
            public int write(ByteBuffer from) throws IOException {
                hook.before(operations++);
                int count = file.write(from);
                bytesWritten += count;
                return count;
            }

            @Override
            public long position() throws IOException {
                return file.position();
            }

            @Override
            public SeekableByteChannel position(long position) throws IOException {
                file.position(position);
                return this;
            }

            @Override
            public long size() throws IOException {
                return file.size();
            }

            @Override
            public SeekableByteChannel truncate(long size) throws IOException {
                file.truncate(size);
                return this;
            }

            @Override
            public boolean isOpen() {
                return file.isOpen();
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        };
    }
}
