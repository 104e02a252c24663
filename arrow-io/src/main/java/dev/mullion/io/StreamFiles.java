package dev.mullion.io;

import dev.mullion.io.csv.KnownColumns;
import dev.mullion.io.folder.InputFiles;
import dev.mullion.io.stream.ArrivingBytes;
import dev.mullion.io.stream.ArrivingText;
import dev.mullion.io.stream.FileAccess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** This package's side of {@link FileAccess}. */
final class StreamFiles extends FileAccess {
    @Override
    public FileOptions withKnown(FileOptions options, KnownColumns known) {
        return options.withKnown(known);
    }

    @Override
    public List<Path> filesOf(List<Path> inputs, FileOptions options) throws IOException {
        return new InputFiles(path -> Formats.ofExtension(path).isPresent(), options.output(), warning -> {})
                .of(inputs);
    }

    @Override
    public ArrowReader openArriving(InputStream pipe, String name, BufferAllocator allocator, FileOptions options)
            throws IOException {
        ArrivingBytes bytes = new ArrivingBytes(pipe);
        ByteBuffer head = bytes.peek(Formats.HEAD_BYTES);
        FileFormat format =
                !head.hasRemaining() && !options.known().isEmpty() ? FileFormat.JSON : Formats.ofContent(head, name);
        boolean isArray = StandardCharsets.ISO_8859_1.decode(head).toString().matches("(?s)[^{]*\\[.*");
        if (format != FileFormat.CSV && (format != FileFormat.JSON || isArray)) {
            return new Decoder(name, allocator, options).pipe(Channels.newChannel(bytes));
        }
        FileOptions decoded = options.withEncoding(StandardCharsets.UTF_8);
        return new ArrivingText(
                        bytes.inUtf8(options.csv(name).encoding()),
                        name,
                        format == FileFormat.JSON,
                        (known, delimiter) -> (delimiter == null ? decoded : decoded.withDelimiter(delimiter))
                                .withKnown(known)
                                .csv(name),
                        options.known(),
                        options.warnings(),
                        allocator)
                .reader();
    }

    @Override
    public FileFormat formatOf(Path output, FileOptions options) {
        return ArrowFiles.formatOf(output, options);
    }

    @Override
    public void write(
            ArrowReader table,
            WritableByteChannel channel,
            FileFormat format,
            BufferAllocator allocator,
            FileOptions options)
            throws IOException {
        ArrowFiles.write(table, channel, format, allocator, options);
    }
}
