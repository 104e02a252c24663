package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.mullion.model.DataException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBodyCompression;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedInputTest extends FileTest {
    @ParameterizedTest
    @ValueSource(strings = {"pyarrow-dict-delta.arrow", "polars-categorical-zstd.arrow"})
    void aFileCutAtAnyByteIsRefusedAndLeavesTheOldOutput(String name) throws IOException {
        byte[] whole = Files.readAllBytes(PRODUCERS.resolve(name));
        Path old = file("out.arrow", "old");
        for (int length = 0; length < whole.length; length++) {
            Path cut = cutFile(Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> copy(cut, "out.arrow", options))
                    .isInstanceOf(DataException.class)
                    .hasMessageMatching(".*(cut short|empty)");
        }
        assertThat(old).hasContent("old");
        assertThat(filesInFolder()).containsExactlyInAnyOrder("cut", "out.arrow");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStreamCutAtAnyByteIsRefusedOrWarnedOf(boolean pipe) throws IOException {
        byte[] whole = Files.readAllBytes(PRODUCERS.resolve("pyarrow-stream.arrows"));
        List<Integer> rowsRead = new ArrayList<>();
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            try {
                rowsRead.add((pipe ? piped(cut) : rows(cutFile(cut))).size());
            } catch (DataException e) {
                assertThat(e).hasMessageMatching(".*(cut short|empty)");
            }
        }
        assertThat(rowsRead).containsExactly(0, 5, 10, 12);
        assertThat(warnings)
                .zipSatisfy(
                        rowsRead,
                        (warning, rows) -> assertThat(warning).contains("no end marker", " " + rows + " rows"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"every-type.arrow", "every-type-lz4.arrows"})
    void aChangedByteNeverCrashesOrLeaks(String name) throws IOException {
        byte[] whole = Files.readAllBytes(LAYOUTS.resolve(name));
        Random random = new Random(5);
        for (int i = 0; i < 300; i++) {
            byte[] changed = whole.clone();
            int at = random.nextInt(whole.length);
            changed[at] = (byte) (random.nextBoolean() ? random.nextInt() : changed[at] + 1);
            assertThatCode(() -> ReaderFuzzTarget.fuzzerTestOneInput(changed))
                    .as("byte %d = %d", at, changed[at])
                    .doesNotThrowAnyException();
        }
    }

    /** Overwrites four bytes in one of a column's stored buffers, given by its index among that column's buffers. */
    @ParameterizedTest
    @CsvSource({
        "utf8, 1, 4, 1000, offsets",
        "utf8, 1, 0, -1, offsets",
        "utf8, 0, 0, 0, null count",
        "large_binary, 1, 28, 1, offsets",
        "view, 1, 0, 1000, view",
        "view, 1, 0, -1, view",
        "view, 1, 4, 0, view",
        "view, 1, 8, 1, view",
        "view, 1, 12, 1, view",
        "list, 1, 12, 3, offsets",
        "list_view, 2, 0, 3, list lies outside",
        "sparse, 0, 0, 6, no member",
        "dense, 1, 0, 2, outside its union",
        "runs, 1, 0, 4, runs",
        "dictionary, 1, 0, 2, index 2 is outside its dictionary of 2",
        "dictionary, 1, 0, -1, index -1"
    })
    void whatPointsOutsideItsValuesIsRefused(String column, int buffer, int offset, int value, String reason)
            throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ArrowReader table = ArrowFiles.open(LAYOUTS.resolve("every-type.arrow"), allocator)) {
            table.loadNextBatch();
            VectorSchemaRoot whole = table.getVectorSchemaRoot();
            VectorSchemaRoot one = new VectorSchemaRoot(
                    List.of(whole.getSchema().findField(column)), List.of(whole.getVector(column)), 3);
            try (ArrowStreamWriter writer = new ArrowStreamWriter(one, table, bytes)) {
                writer.writeBatch();
            }
            try (ArrowRecordBatch batch = new VectorUnloader(one).getRecordBatch()) {
                long body = bytes.size() - 8 - batch.computeBodyLength();
                ByteBuffer changed = ByteBuffer.wrap(bytes.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
                assertThat(piped(bytes.toByteArray())).hasSize(3);
                changed.putInt(
                        (int) (body + batch.getBuffersLayout().get(buffer).getOffset() + offset), value);
                byte[] damaged = new byte[changed.capacity()];
                changed.get(damaged);
                assertThatThrownBy(() -> piped(damaged))
                        .isInstanceOf(DataException.class)
                        .hasMessageContainingAll("damaged", '"' + column + '"', reason);
            }
        }
    }

    @Test
    void aBufferTooShortForItsRowsIsRefused() throws IOException {
        try (ArrowBuf values = allocator.buffer(16).setZero(0, 16).writerIndex(16);
                ArrowRecordBatch batch = new ArrowRecordBatch(
                        3, List.of(new ArrowFieldNode(3, 0)), List.of(allocator.getEmpty(), values))) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            MessageSerializer.serialize(startStream(bytes), batch);
            assertThatThrownBy(() -> piped(bytes.toByteArray()))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("too short for its rows");
        }
    }

    @ParameterizedTest
    @ValueSource(bytes = {0, 1})
    void anImpossibleUncompressedLengthIsNotAllocated(byte codec) throws IOException {
        try (ArrowBuf values = allocator.buffer(32).setZero(0, 32).writerIndex(32);
                ArrowRecordBatch batch = new ArrowRecordBatch(
                        3,
                        List.of(new ArrowFieldNode(3, 0)),
                        List.of(allocator.getEmpty(), values),
                        new ArrowBodyCompression(codec, (byte) 0))) {
            values.setLong(0, 1L << 40);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            MessageSerializer.serialize(startStream(bytes), batch);
            assertThatThrownBy(() -> piped(bytes.toByteArray()))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("impossible length");
        }
    }

    @Test
    void aHugeBodyLengthIsNotAllocated() throws IOException {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        int header = new ArrowRecordBatch(0, List.of(), List.of()).writeTo(builder);
        ByteBuffer message = MessageSerializer.serializeMessage(
                builder, MessageHeader.RecordBatch, header, 1L << 40, IpcOption.DEFAULT);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        MessageSerializer.writeMessageBuffer(startStream(bytes), message.remaining(), message);
        assertThatThrownBy(() -> piped(bytes.toByteArray()))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("cut short");
        assertThatThrownBy(() -> rows(Files.write(folder.resolve("huge"), bytes.toByteArray())))
                .hasMessageContaining("cut short");
    }

    @Test
    void aHugeMetadataLengthIsNotAllocated() {
        assertThatThrownBy(() -> piped(new byte[] {-1, -1, -1, -1, -1, -1, -1, 0x7F, 1, 2}))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("cut short");
    }

    @Test
    void bigEndianDataIsRefusedByName() throws IOException {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        int schema = org.apache.arrow.flatbuf.Schema.createSchema(builder, Endianness.Big, 0, 0, 0);
        ByteBuffer message =
                MessageSerializer.serializeMessage(builder, MessageHeader.Schema, schema, 0, IpcOption.DEFAULT);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        MessageSerializer.writeMessageBuffer(
                new WriteChannel(Channels.newChannel(bytes)), message.remaining(), message);
        assertThatThrownBy(() -> piped(bytes.toByteArray()))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("big-endian", "python -c");
    }

    /** A new file each time, as some file systems flush one that is overwritten. */
    private Path cutFile(byte[] bytes) throws IOException {
        Files.deleteIfExists(folder.resolve("cut"));
        return Files.write(folder.resolve("cut"), bytes);
    }

    private static WriteChannel startStream(OutputStream bytes) throws IOException {
        WriteChannel out = new WriteChannel(Channels.newChannel(bytes));
        MessageSerializer.serialize(out, new Schema(List.of(Field.nullable("n", new ArrowType.Int(64, true)))));
        return out;
    }
}
