package dev.mullion.engine.spill;

import dev.mullion.engine.runtime.Workers;
import dev.mullion.model.DataException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** A temporary file that is appended to and read anywhere, by one thread. It is gone when its last user closes it. */
final class SpillFile implements WritableByteChannel {
    private final Path directory;
    private final SeekableByteChannel channel;
    private long size;
    private boolean atEnd = true;
    private int users = 1;

    /** Makes the files. */
    interface Disk {
        /** Only its owner can open such a file, and on Unix it loses its name at once, so not even a kill leaves it. */
        Disk LOCAL = directory -> {
            Path path = Files.createTempFile(directory, "mullion-", ".spill");
            try {
                return Files.newByteChannel(
                        path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
            } catch (IOException e) {
                Files.deleteIfExists(path);
                throw e;
            }
        };

        SeekableByteChannel create(Path directory) throws IOException;
    }

    SpillFile(Disk disk, Path directory) {
        this.directory = directory;
        try {
            channel = disk.create(directory);
        } catch (IOException e) {
            throw failure("create", directory, e);
        }
    }

    long size() {
        return size;
    }

    @Override
    public int write(ByteBuffer bytes) {
        int count = bytes.remaining();
        try {
            if (!atEnd) {
                channel.position(size);
                atEnd = true;
            }
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
        } catch (IOException e) {
            throw failure("write", directory, e);
        }
        size += count;
        return count;
    }

    /** Fills the buffer, and returns it ready to be read. */
    ByteBuffer read(long position, ByteBuffer into) {
        try {
            atEnd = false;
            channel.position(position);
            while (into.hasRemaining()) {
                if (channel.read(into) < 0) {
                    throw new EOFException("it is shorter than what was written");
                }
            }
        } catch (IOException e) {
            throw failure("read", directory, e);
        }
        return into.flip();
    }

    private static DataException failure(String verb, Path directory, IOException cause) {
        Workers.checkInterrupt();
        String reason = cause instanceof FileSystemException refusal ? reasonOf(refusal) : cause.getMessage();
        return new DataException(
                "the data does not fit the memory limit, and the run cannot " + verb + " a temporary file in "
                        + directory + ": " + reason + "; choose another temporary directory, or raise the limit",
                cause);
    }

    private static @Nullable String reasonOf(FileSystemException refusal) {
        if (refusal instanceof NoSuchFileException) {
            return "no such directory";
        }
        return refusal instanceof AccessDeniedException ? "permission denied" : refusal.getReason();
    }

    /** Adds a user, who must close this too. */
    SpillFile retain() {
        users++;
        return this;
    }

    @Override
    public boolean isOpen() {
        return channel.isOpen();
    }

    @Override
    public void close() {
        if (--users == 0) {
            discard();
        }
    }

    /** Removes the file whoever uses it. */
    void discard() {
        try {
            channel.close();
        } catch (IOException ignored) {
            // Only data that nobody will read can have been lost.
        }
    }
}
