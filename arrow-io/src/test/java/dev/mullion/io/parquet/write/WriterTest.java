package dev.mullion.io.parquet.write;

import dev.mullion.Mullion;
import dev.mullion.io.ArrowFiles;
import dev.mullion.io.FileOptions;
import dev.mullion.io.ParquetCompression;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A folder and an allocator for each test, whose closing reveals leaks. */
abstract class WriterTest {
    static final Path LAYOUTS = Path.of("src/test/resources/layouts");

    @TempDir
    Path folder;

    final BufferAllocator allocator = Mullion.newAllocator(1 << 30);

    @AfterEach
    void closeAllocator() {
        allocator.close();
    }

    /** Writes a column of one batch. */
    Path write(Field field, List<?> values) throws IOException {
        return write(Tables.of(field, List.of(values), allocator), ParquetCompression.SNAPPY);
    }

    /** Writes and closes a table. */
    Path write(ArrowReader table, ParquetCompression compression) throws IOException {
        Path file = folder.resolve("out.parquet");
        try (table) {
            ArrowFiles.write(
                    table,
                    file,
                    allocator,
                    FileOptions.defaults().withParquetCompression(compression).withThreads(3));
        }
        return file;
    }

    static ColumnChunkMetaData firstChunk(Path file) throws IOException {
        return Oracle.footer(file).getBlocks().get(0).getColumns().get(0);
    }

    static Schema arrowSchema(Path file) throws IOException {
        String entry =
                Oracle.footer(file).getFileMetaData().getKeyValueMetaData().get("ARROW:schema");
        byte[] message = Base64.getDecoder().decode(entry);
        return MessageSerializer.deserializeSchema(
                new ReadChannel(Channels.newChannel(new ByteArrayInputStream(message))));
    }
}
