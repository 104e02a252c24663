package dev.mullion.io;

import dev.mullion.engine.runtime.ArrowSetup;
import dev.mullion.io.csv.CsvTableWriter;
import dev.mullion.io.folder.InputFiles;
import dev.mullion.io.ipc.IpcWriter;
import dev.mullion.io.ipc.Projection;
import dev.mullion.io.json.JsonTableWriter;
import dev.mullion.io.parquet.write.ParquetWriter;
import dev.mullion.io.staging.StagedFile;
import dev.mullion.model.RequestException;
import dev.mullion.model.TableSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * Opens and writes tables.
 *
 * <p>Input is in any {@link FileFormat}, which is told by its first bytes. Every offset and index in
 * it is checked before a batch is handed out. Damaged or unreadable content throws
 * {@link dev.mullion.model.DataException}, a failing device {@link IOException}, and an interrupt
 * {@link java.nio.channels.ClosedByInterruptException}.
 */
public final class ArrowFiles {
    private ArrowFiles() {}

    /** As {@link #open(Path, BufferAllocator, FileOptions)}, with the default options. */
    public static ArrowReader open(Path path, BufferAllocator allocator) throws IOException {
        return open(path, allocator, FileOptions.defaults());
    }

    /** Opens a file, a named pipe, or a {@linkplain #source(List, BufferAllocator, FileOptions) folder or glob}, and reads its schema. The reader is the caller's to close. */
    public static ArrowReader open(Path path, BufferAllocator allocator, FileOptions options) throws IOException {
        if (InputFiles.standsForMany(path)) {
            return source(path, allocator, options).open();
        }
        Decoder decoder = new Decoder(path.toString(), allocator, options);
        FileChannel channel = FileChannel.open(path);
        return Files.isRegularFile(path) ? decoder.file(channel, Projection.ALL) : decoder.pipe(channel);
    }

    /** As {@link #source(Path, BufferAllocator, FileOptions)}, with the default options. */
    public static TableSource source(Path path, BufferAllocator allocator) throws IOException {
        return source(path, allocator, FileOptions.defaults());
    }

    /** A regular file, a folder or a glob for a plan to read twice, so that only the columns that the plan needs are held in memory. */
    public static TableSource source(Path path, BufferAllocator allocator, FileOptions options) throws IOException {
        return source(List.of(path), allocator, options);
    }

    /**
     * Files, folders and globs as one table, in the order given, and within a folder or glob by name. Columns match by
     * name, and are null for a file that lacks them. Folders named {@code key=value} add columns.
     */
    public static TableSource source(List<Path> paths, BufferAllocator allocator, FileOptions options)
            throws IOException {
        if (paths.isEmpty()) {
            throw new RequestException("a table needs at least one file");
        }
        return paths.size() == 1 && !InputFiles.standsForMany(paths.get(0))
                ? new FileSource(paths.get(0), allocator, options)
                : new FileSet(paths, allocator, options);
    }

    /** As {@link #open(InputStream, BufferAllocator, FileOptions)}, with the default options. */
    public static ArrowReader open(InputStream input, BufferAllocator allocator) throws IOException {
        return open(input, allocator, FileOptions.defaults());
    }

    /**
     * Reads a table from a stream of bytes, which is read to its end and closed with the reader. Anything but an Arrow
     * stream is first copied to a private temporary file.
     */
    public static ArrowReader open(InputStream input, BufferAllocator allocator, FileOptions options)
            throws IOException {
        return new Decoder("input", allocator, options).pipe(Channels.newChannel(input));
    }

    /** As {@link #write(ArrowReader, Path, BufferAllocator, FileOptions)}, with the default options. */
    public static void write(ArrowReader table, Path path, BufferAllocator allocator) throws IOException {
        write(table, path, allocator, FileOptions.defaults());
    }

    /**
     * Writes the reader's remaining batches in the options' format, or else in that of the path's extension: the name of a {@link FileFormat}, or {@code .feather}, {@code .pq} or {@code .ndjson}. The file
     * appears only when it is complete, so a failure leaves an older one as it was, and the path may be the one that is
     * being read.
     */
    public static void write(ArrowReader table, Path path, BufferAllocator allocator, FileOptions options)
            throws IOException {
        ArrowSetup.check();
        FileFormat format = formatOf(path, options);
        try (StagedFile file = StagedFile.open(path)) {
            write(table, file.channel(), format, allocator, options);
            file.commit();
        }
    }

    static FileFormat formatOf(Path output, FileOptions options) {
        FileFormat format = options.format().orElseGet(() -> Formats.ofName(output));
        options.checkCompression(format);
        return format;
    }

    /** Writes the reader's remaining batches as an Arrow stream, or in the options' format. The output is flushed and left open. */
    public static void write(ArrowReader table, OutputStream output, BufferAllocator allocator, FileOptions options)
            throws IOException {
        ArrowSetup.check();
        FileFormat format = options.format().orElse(FileFormat.ARROWS);
        options.checkCompression(format);
        write(table, Channels.newChannel(output), format, allocator, options);
        output.flush();
    }

    static void write(
            ArrowReader table,
            WritableByteChannel channel,
            FileFormat format,
            BufferAllocator allocator,
            FileOptions options)
            throws IOException {
        switch (format) {
            case ARROW -> IpcWriter.writeFile(table, channel, allocator, options.arrowCompression());
            case ARROWS -> IpcWriter.writeStream(table, channel, allocator, options.arrowCompression());
            case PARQUET ->
                ParquetWriter.write(table, channel, options.parquetCompression(), options.threads(), allocator);
            case CSV, TSV -> CsvTableWriter.write(table, channel, options.csv(format == FileFormat.TSV));
            case JSON, JSONL -> JsonTableWriter.write(table, channel, format == FileFormat.JSONL);
        }
    }
}
