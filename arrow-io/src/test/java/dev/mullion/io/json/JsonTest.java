package dev.mullion.io.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.engine.column.type.TypeNames;
import dev.mullion.io.ArrowFiles;
import dev.mullion.io.FileFormat;
import dev.mullion.io.FileOptions;
import dev.mullion.model.DataException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A folder and an allocator for each test, whose closing reveals leaks, and tables as JSON lines. */
abstract class JsonTest {
    @TempDir
    Path folder;

    final BufferAllocator allocator = Mullion.newAllocator(128 << 20);
    final List<String> warnings = new ArrayList<>();
    FileOptions options = FileOptions.defaults().withWarnings(warnings::add);

    @AfterEach
    void closeAllocator() {
        allocator.close();
    }

    Path file(String json) throws IOException {
        return file(json.getBytes(UTF_8));
    }

    Path file(byte[] bytes) throws IOException {
        return Files.write(folder.resolve("in.json"), bytes);
    }

    /** A row on each line, with each of the values in turn under the key x. */
    Path column(String values) throws IOException {
        return file("{\"x\":" + values.replace(" ; ", "}\n{\"x\":") + "}\n");
    }

    ArrowReader open(Path path) throws IOException {
        return ArrowFiles.open(path, allocator, options);
    }

    String types(Path path) throws IOException {
        try (ArrowReader table = open(path)) {
            return table.getVectorSchemaRoot().getSchema().getFields().stream()
                    .map(TypeNames::of)
                    .collect(Collectors.joining(", "));
        }
    }

    List<String> rows(Path path) throws IOException {
        return rows(open(path));
    }

    List<String> rows(ArrowReader table) throws IOException {
        return written(table, FileFormat.JSONL).lines().toList();
    }

    /** The inverse of {@link #column}. */
    String values(Path path) throws IOException {
        return rows(path).stream()
                .map(row -> row.substring("{\"x\":".length(), row.length() - 1))
                .collect(Collectors.joining(" ; "));
    }

    /** Writes and closes a table. */
    String written(ArrowReader table, FileFormat format) throws IOException {
        try (table) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            ArrowFiles.write(table, bytes, allocator, options.withFormat(format));
            return bytes.toString(UTF_8);
        }
    }

    AbstractThrowableAssert<?, ? extends Throwable> assertRefused(Path path) {
        return assertThatThrownBy(() -> rows(path))
                .isInstanceOf(DataException.class)
                .hasMessageStartingWith(path.toString());
    }
}
