package dev.mullion.io;

import dev.mullion.engine.runtime.ArrowSetup;
import dev.mullion.io.csv.CsvTable;
import dev.mullion.io.ipc.FileInput;
import dev.mullion.io.ipc.IpcReader;
import dev.mullion.io.ipc.PipeInput;
import dev.mullion.io.ipc.Projection;
import dev.mullion.io.json.JsonTable;
import dev.mullion.io.parquet.read.ParquetTable;
import dev.mullion.io.staging.NamedChannel;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * Makes the reader that an input's first bytes call for. The reader owns the channel, which a failure closes. An input
 * that is read again is not surveyed again, and repeats no warning.
 */
final class Decoder {
    private final String name;
    private final BufferAllocator allocator;
    private final FileOptions options;
    private final Set<String> warned = new HashSet<>();
    private @Nullable FilteredParquet parquet;
    private @Nullable CsvTable csv;
    private @Nullable JsonTable json;

    Decoder(String name, BufferAllocator allocator, FileOptions options) {
        ArrowSetup.check();
        this.name = name;
        this.allocator = allocator;
        this.options = options;
    }

    ArrowReader file(FileChannel channel, Projection projection) throws IOException {
        return closingOnFailure(channel, () -> {
            FileInput input = new FileInput(channel);
            FileFormat format = Formats.ofContent(input.read(Formats.HEAD_BYTES), name);
            input.seek(0);
            return switch (format) {
                case ARROW -> IpcReader.ofFile(input, name, projection, allocator);
                case ARROWS -> IpcReader.ofStream(input, name, projection, allocator, this::warn);
                case PARQUET -> parquet(channel).open(channel, projection);
                case CSV, TSV -> csv(channel).open(channel, projection, allocator);
                case JSON, JSONL -> json(channel).open(channel, projection, allocator);
            };
        });
    }

    ArrowReader pipe(ReadableByteChannel pipe) throws IOException {
        return closingOnFailure(pipe, () -> {
            PipeInput input = new PipeInput(pipe);
            if (Formats.ofContent(input.peek(Formats.HEAD_BYTES), name) == FileFormat.ARROWS) {
                return IpcReader.ofStream(input, name, Projection.ALL, allocator, this::warn);
            }
            Path path = Files.createTempFile(options.tempDirectory(), "mullion-", ".input");
            FileChannel spool = FileChannel.open(
                    path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
            return closingOnFailure(spool, () -> {
                try (input) {
                    input.copyTo(new NamedChannel(spool, options.tempDirectory()));
                }
                return file(spool, Projection.ALL);
            });
        });
    }

    private CsvTable csv(FileChannel channel) throws IOException {
        if (csv == null) {
            csv = CsvTable.survey(channel, name, options.csv(name), this::warn);
        }
        return csv;
    }

    private JsonTable json(FileChannel channel) throws IOException {
        if (json == null) {
            json = JsonTable.survey(channel, name, options.csv(name), this::warn);
        }
        return json;
    }

    private FilteredParquet parquet(FileChannel channel) throws IOException {
        if (parquet == null) {
            parquet = new FilteredParquet(ParquetTable.of(channel, name), allocator, options);
        }
        return parquet;
    }

    /** Like the methods after it, it is for an input that has been opened. */
    boolean isText() {
        return csv != null || json != null;
    }

    Set<String> emptyColumns() {
        return csv != null ? csv.emptyColumns() : json != null ? json.emptyColumns() : Set.of();
    }

    Optional<FilteredParquet> asParquet() {
        return Optional.ofNullable(parquet);
    }

    private void warn(String warning) {
        if (warned.add(warning)) {
            options.warnings().accept(warning);
        }
    }

    private interface Opening {
        ArrowReader open() throws IOException;
    }

    private static ArrowReader closingOnFailure(Closeable source, Opening opening) throws IOException {
        try {
            return opening.open();
        } catch (IOException | RuntimeException e) {
            source.close();
            throw e;
        }
    }
}
