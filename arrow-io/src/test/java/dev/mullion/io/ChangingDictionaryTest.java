package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

class ChangingDictionaryTest extends FileTest {
    @Test
    void aFileHoldsEachValueOfReplacedDictionariesOnce() throws IOException {
        List<List<String>> batches = IntStream.range(0, 100)
                .mapToObj(i -> List.of("v" + i % 7, "longer than twelve bytes " + i % 5))
                .toList();
        Path out = copy(stream(batches, true), "out.arrow", options);
        assertThat(rows(out)).isEqualTo(flat(batches));
        try (ArrowReader reader = ArrowFiles.open(out, allocator)) {
            reader.loadNextBatch();
            assertThat(reader.lookup(0).getVector().getValueCount()).isEqualTo(12);
        }
    }

    @Test
    void unsignedIndicesReach255() throws IOException {
        List<List<String>> batches = List.of(words(0, 128), words(128, 256));
        assertThat(rows(copy(stream(batches, false), "out.arrow", options))).isEqualTo(flat(batches));
    }

    @Test
    void tooManyValuesForOneDictionaryAreRefusedInAFileAndKeptInAStream() throws IOException {
        List<List<String>> batches = List.of(words(0, 100), words(100, 129));
        Path stream = stream(batches, true);
        assertThatThrownBy(() -> copy(stream, "out.arrow", options))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("\"word\"", "8-bit", ".arrows");
        assertThat(filesInFolder()).containsExactly("in.arrows");
        assertThat(rows(copy(stream, "out.arrows", options))).isEqualTo(flat(batches));
    }

    @Test
    void anUnchangedDictionaryIsWrittenOnce() throws IOException {
        Path out = copy(stream(Collections.nCopies(3, List.of("unmistakable")), true), "out.arrows", options);
        assertThat(Files.readString(out, StandardCharsets.ISO_8859_1).split("unmistakable", -1))
                .hasSize(2);
    }

    private static List<String> words(int from, int to) {
        return IntStream.range(from, to).mapToObj(i -> "w" + i).toList();
    }

    private static List<String> flat(List<List<String>> batches) {
        return batches.stream().flatMap(List::stream).toList();
    }

    /** A stream in which each batch lists its own dictionary in order. */
    private Path stream(List<List<String>> batches, boolean signed) throws IOException {
        DictionaryEncoding encoding = new DictionaryEncoding(0, false, new ArrowType.Int(8, signed));
        Field field = new Field("word", new FieldType(true, encoding.getIndexType(), encoding), null);
        Path path = folder.resolve("in.arrows");
        try (VarCharVector values = new VarCharVector("values", allocator);
                VectorSchemaRoot root = VectorSchemaRoot.create(new Schema(List.of(field)), allocator);
                ArrowStreamWriter writer = new ArrowStreamWriter(
                        root,
                        new DictionaryProvider.MapDictionaryProvider(new Dictionary(values, encoding)),
                        Files.newOutputStream(path))) {
            for (List<String> batch : batches) {
                values.reset();
                for (int i = 0; i < batch.size(); i++) {
                    values.setSafe(i, batch.get(i).getBytes(StandardCharsets.UTF_8));
                    ((BaseIntVector) root.getVector(0)).setWithPossibleTruncate(i, i);
                }
                values.setValueCount(batch.size());
                root.setRowCount(batch.size());
                writer.writeBatch();
            }
        }
        return path;
    }
}
