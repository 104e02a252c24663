package dev.mullion.io;

import dev.mullion.Mullion;
import dev.mullion.io.text.Cells;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A folder and an allocator for each test, whose closing reveals leaks, and tables as lines of text. */
public abstract class FileTest {
    static final Path PRODUCERS = Path.of("src/test/resources/producers");
    static final Path LAYOUTS = Path.of("src/test/resources/layouts");

    @TempDir
    Path folder;

    final BufferAllocator allocator = Mullion.newAllocator(256 << 20);
    final List<String> warnings = new ArrayList<>();
    final FileOptions options = FileOptions.defaults().withWarnings(warnings::add);

    @AfterEach
    void closeAllocator() {
        allocator.close();
    }

    List<String> rows(Path path) throws IOException {
        return rows(ArrowFiles.open(path, allocator, options));
    }

    List<String> piped(byte[] bytes) throws IOException {
        return rows(ArrowFiles.open(new ByteArrayInputStream(bytes), allocator, options.withTempDirectory(folder)));
    }

    /** Reads and closes a table. Cells are joined by bars. */
    public static List<String> rows(ArrowReader reader) throws IOException {
        try (reader) {
            List<String> rows = new ArrayList<>();
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            while (reader.loadNextBatch()) {
                List<Cells.Column> columns = IntStream.range(
                                0, root.getFieldVectors().size())
                        .mapToObj(i -> Cells.of(root.getSchema().getFields().get(i), root.getVector(i), reader))
                        .toList();
                IntStream.range(0, root.getRowCount())
                        .forEach(row -> rows.add(columns.stream()
                                .map(column -> String.valueOf(column.text(row)))
                                .collect(Collectors.joining("|"))));
            }
            return rows;
        }
    }

    Schema schema(Path path) throws IOException {
        try (ArrowReader reader = ArrowFiles.open(path, allocator, options)) {
            return reader.getVectorSchemaRoot().getSchema();
        }
    }

    Path copy(Path source, String name, FileOptions options) throws IOException {
        try (ArrowReader reader = ArrowFiles.open(source, allocator, options)) {
            ArrowFiles.write(reader, folder.resolve(name), allocator, options);
        }
        return folder.resolve(name);
    }

    Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    List<String> filesInFolder() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(path -> path.getFileName().toString()).toList();
        }
    }
}
