package dev.mullion.io;

import dev.mullion.engine.runtime.RowOrigins;
import dev.mullion.io.folder.CommonSchema.FileSchema;
import dev.mullion.io.ipc.Projection;
import dev.mullion.io.keys.DictionarySource;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** A regular file that is read more than once. It holds nothing open, and refuses a file that has changed meanwhile. */
final class FileSource implements DictionarySource, RowOrigins {
    private final Path path;
    private final Version version;
    private final Decoder decoder;

    private record Version(@Nullable Object identity, long size, FileTime modified) {
        static Version of(Path path) throws IOException {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            if (!file.isRegularFile()) {
                throw new FileSystemException(path.toString(), null, "a pipe cannot be read twice");
            }
            return new Version(file.fileKey(), file.size(), file.lastModifiedTime());
        }
    }

    FileSource(Path path, BufferAllocator allocator, FileOptions options) throws IOException {
        this.path = path;
        this.version = Version.of(path);
        this.decoder = new Decoder(path.toString(), allocator, options);
    }

    @Override
    public ArrowReader open() throws IOException {
        return open(Projection.ALL);
    }

    /** The other columns of Arrow and Parquet are not fetched from the disk, and those of text are not parsed. */
    @Override
    public ArrowReader open(Set<Integer> columns) throws IOException {
        int width = schema().getFields().size();
        columns.forEach(column -> Objects.checkIndex(column, width));
        return open(new Projection(Set.copyOf(columns)));
    }

    private ArrowReader open(Projection projection) throws IOException {
        if (!Version.of(path).equals(version)) {
            throw new DataException("the file changed while it was being read", path.toString(), null);
        }
        return decoder.file(FileChannel.open(path), projection);
    }

    @Override
    public OptionalLong size() {
        return OptionalLong.of(version.size);
    }

    @Override
    public Origin originOf(long row) {
        return new Origin(
                null, decoder.asParquet().map(parquet -> parquet.rowInFile(row)).orElse(row));
    }

    @Override
    public OptionalLong dictionaryBytes(String column) {
        return decoder.asParquet()
                .map(parquet -> parquet.dictionaryBytes(column))
                .orElse(OptionalLong.empty());
    }

    @Override
    public void keepDictionaries(Set<String> columns) {
        decoder.asParquet().ifPresent(parquet -> parquet.keepDictionaries(columns));
    }

    /** It comes before the methods after it. */
    FileSchema describe() throws IOException {
        try (ArrowReader reader = open()) {
            return FileSchema.of(
                    path.toString(), reader.getVectorSchemaRoot().getSchema(), reader, decoder.emptyColumns());
        }
    }

    boolean isText() {
        return decoder.isText();
    }

    void skipWhatIsDroppedBy(RangeFilter filter) {
        decoder.asParquet().ifPresent(parquet -> parquet.skipWhatIsDroppedBy(filter));
    }
}
