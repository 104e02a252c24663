package dev.mullion.io.stream;

import dev.mullion.io.FileFormat;
import dev.mullion.io.FileOptions;
import dev.mullion.io.csv.KnownColumns;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** What the command line needs of {@code dev.mullion.io} for a stream, without making it part of the public API. */
public abstract class FileAccess {
    private static volatile @Nullable FileAccess installed;

    /** Called when {@link FileOptions} is initialized, and so before there are options to pass. */
    public static void install(FileAccess access) {
        installed = access;
    }

    public static FileAccess get() {
        return Objects.requireNonNull(installed);
    }

    /** Options that read CSV and JSON with the types of earlier rows. */
    public abstract FileOptions withKnown(FileOptions options, KnownColumns known);

    /** The files that a source of these inputs reads. */
    public abstract List<Path> filesOf(List<Path> inputs, FileOptions options) throws IOException;

    /** A reader of a pipe that hands on rows when they have arrived, if the format allows that. */
    public abstract ArrowReader openArriving(
            InputStream pipe, String name, BufferAllocator allocator, FileOptions options) throws IOException;

    public abstract FileFormat formatOf(Path output, FileOptions options);

    public abstract void write(
            ArrowReader table,
            WritableByteChannel channel,
            FileFormat format,
            BufferAllocator allocator,
            FileOptions options)
            throws IOException;
}
