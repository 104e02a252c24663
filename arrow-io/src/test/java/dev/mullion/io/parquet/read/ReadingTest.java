package dev.mullion.io.parquet.read;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.Mullion;
import dev.mullion.io.ArrowFiles;
import dev.mullion.io.FileTest;
import dev.mullion.io.ipc.Projection;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A folder and an allocator for each test, whose closing reveals leaks, and files by parquet-java. */
abstract class ReadingTest {
    @TempDir
    Path folder;

    final BufferAllocator allocator = Mullion.newAllocator(128 << 20);
    private int files;

    @AfterEach
    void closeAllocator() {
        allocator.close();
    }

    Path newFile() {
        return folder.resolve(++files + ".parquet");
    }

    /** A file with these fields, in Parquet's notation, whose rows the filler makes from their numbers. */
    Path write(String fields, int rows, BiConsumer<Group, Integer> filler) throws IOException {
        return write(fields, rows, filler, settings -> {});
    }

    Path write(
            String fields, int rows, BiConsumer<Group, Integer> filler, Consumer<ExampleParquetWriter.Builder> settings)
            throws IOException {
        Path path = newFile();
        MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
        ExampleParquetWriter.Builder builder = ExampleParquetWriter.builder(new LocalOutputFile(path))
                .withConf(new PlainParquetConfiguration())
                .withType(schema);
        settings.accept(builder);
        try (ParquetWriter<Group> writer = builder.build()) {
            for (int row = 0; row < rows; row++) {
                Group group = new SimpleGroup(schema);
                filler.accept(group, row);
                writer.write(group);
            }
        }
        return path;
    }

    /** A copy of the file with a changed footer. */
    Path withFooter(Path path, Consumer<FileMetaData> change) throws IOException {
        byte[] bytes = Files.readAllBytes(path);
        int length = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getInt(bytes.length - 8);
        int start = bytes.length - 8 - length;
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
        change.accept(footer);
        return assemble(Arrays.copyOf(bytes, start), footer);
    }

    Path assemble(byte[] pages, FileMetaData footer) throws IOException {
        ByteArrayOutputStream encoded = new ByteArrayOutputStream();
        Util.writeFileMetaData(footer, encoded);
        return assemble(pages, encoded.toByteArray());
    }

    Path assemble(byte[] pages, byte[] footer) throws IOException {
        ByteBuffer file = ByteBuffer.allocate(pages.length + footer.length + 8).order(LITTLE_ENDIAN);
        file.put(pages).put(footer).putInt(footer.length).put("PAR1".getBytes(UTF_8));
        return Files.write(newFile(), file.array());
    }

    static ColumnMetaData firstChunk(FileMetaData footer) {
        return footer.row_groups.get(0).columns.get(0).meta_data;
    }

    static ParquetTable table(Path path) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            return ParquetTable.of(file, path.toString());
        }
    }

    ArrowReader open(Path path, Projection projection, IntPredicate rowGroups, int threads) throws IOException {
        return table(path).open(FileChannel.open(path), projection, Set.of(), rowGroups, threads, allocator);
    }

    Schema schema(Path path) throws IOException {
        try (ArrowReader reader = ArrowFiles.open(path, allocator)) {
            return reader.getVectorSchemaRoot().getSchema();
        }
    }

    List<String> rows(Path path) throws IOException {
        return rows(ArrowFiles.open(path, allocator));
    }

    static List<String> rows(ArrowReader reader) throws IOException {
        return FileTest.rows(reader);
    }
}
