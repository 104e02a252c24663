package dev.mullion.io.parquet.write;

import static dev.mullion.io.parquet.write.Tables.INT64;
import static dev.mullion.io.parquet.write.Tables.TEXT;
import static dev.mullion.io.parquet.write.Tables.field;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.io.ArrowFiles;
import dev.mullion.io.ParquetCompression;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.api.Test;

class TypesTest extends WriterTest {
    private static final ArrowType.Int INT8 = new ArrowType.Int(8, true);

    @Test
    void duckDbReadsEveryType() throws IOException, SQLException {
        assertThat(Oracle.duckDb(
                        everyType("every-type.arrow"),
                        "SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, '-') FROM"
                                + " (SELECT * REPLACE (epoch_ms(timestamp) AS timestamp) FROM FILE))"))
                .containsExactly(
                        "-|true|199|18446744073709551615|1.5|12345678.5|1.5|1969-12-31|09:05:00|-1|90|Île|\\x00\\xFF"
                                + "|longer than twelve bytes|[1, NULL]|[1, NULL]|[1, NULL]|[1, NULL]|[1, 2]|{k=1}|r|x|[NULL, y]|1",
                        "-|".repeat(20) + "r|-|-|-",
                        "-|false|0|0|-2.0|1e-09|-0.01|2024-02-29|23:59:59.005|1720000000000|0|||short|[]|[]|[]|[]|[3, 4]|{}|-|y|[x]|3");
    }

    @Test
    void metadataAndRestorableTypesAreKept() throws IOException {
        Path file = everyType("every-type.arrow");
        assertThat(Oracle.footer(file).getFileMetaData().getKeyValueMetaData()).containsEntry("origin", "test");
        Schema schema = arrowSchema(file);
        assertThat(schema.getCustomMetadata()).isEqualTo(Map.of("origin", "test"));
        assertThat(schema.findField("extension").getMetadata()).containsEntry("ARROW:extension:name", "example.tag");
        assertThat(schema.findField("timestamp").getType())
                .isEqualTo(new ArrowType.Timestamp(TimeUnit.MILLISECOND, "Europe/Paris"));
        assertThat(schema.findField("view").getType()).isEqualTo(new ArrowType.Utf8View());
        assertThat(schema.findField("dictionary").getDictionary()).isNotNull();
        assertThat(schema.findField("runs").getType()).isEqualTo(TEXT);
        assertThat(schema.findField("large_list_view").getType()).isEqualTo(new ArrowType.LargeList());
        Field nested = schema.findField("nested_dictionary");
        assertThat(nested.getDictionary()).isNull();
        assertThat(nested.getChildren().get(0).getDictionary()).isNotNull();
    }

    @Test
    void aTableOfNoBatchesKeepsItsSchema() throws IOException, SQLException {
        MessageType schema =
                Oracle.footer(everyType("every-type.arrow")).getFileMetaData().getSchema();
        Path empty = everyType("no-batches.arrows");
        assertThat(Oracle.footer(empty).getFileMetaData().getSchema()).isEqualTo(schema);
        assertThat(Oracle.duckDb(empty, "SELECT count(*) FROM FILE")).containsExactly("0");
    }

    @Test
    void secondsBecomeMilliseconds() throws IOException {
        Path stamps = write(field("x", new ArrowType.Timestamp(TimeUnit.SECOND, null)), List.of(-2L));
        assertThat(Oracle.values(stamps)).containsExactly(-2000L);
        assertThat(firstChunk(stamps).getPrimitiveType()).hasToString("optional int64 x (TIMESTAMP(MILLIS,false))");
        Path times = write(field("x", new ArrowType.Time(TimeUnit.SECOND, 32)), List.of(86_399L));
        assertThat(Oracle.values(times)).containsExactly(86_399_000L);
        assertThat(arrowSchema(times).findField("x").getType()).isEqualTo(new ArrowType.Time(TimeUnit.MILLISECOND, 32));
    }

    @Test
    void fieldIdsAndJsonAreStatedInParquetsTerms() throws IOException {
        Map<String, String> metadata = Map.of("PARQUET:field_id", "7", "ARROW:extension:name", "arrow.json");
        Path file = write(new Field("x", new FieldType(false, TEXT, null, metadata), null), List.of("{}"));
        assertThat(firstChunk(file).getPrimitiveType()).hasToString("required binary x (JSON) = 7");
    }

    @Test
    void aFixedSizeListStaysOneUnlessItIsNull() throws IOException {
        ArrowType pair = new ArrowType.FixedSizeList(2);
        Field pairs = field("x", new ArrowType.List(), field("pair", pair, field("n", INT64)));
        Path file = write(pairs, Arrays.asList(null, List.of(), List.of(Arrays.asList(1L, null))));
        assertThat(arrowSchema(file).findField("x").getChildren().get(0).getType())
                .isEqualTo(pair);
        file = write(pairs, List.of(Arrays.asList(List.of(1L, 2L), null)));
        assertThat(arrowSchema(file).findField("x").getChildren().get(0).getType())
                .isEqualTo(new ArrowType.List());
    }

    @Test
    void categoriesKeepTheirOrderButOnlyUsedOnesAreBounds() throws IOException {
        Path file = categorical(List.of(List.of("z", "m", "n", "a")), List.of(2L, 1L));
        assertThat(Oracle.values(file)).containsExactly("n", "m");
        assertThat(firstChunk(file).getStatistics().maxAsString()).isEqualTo("n");
        assertThat(arrowSchema(file).findField("x").getDictionary().getIndexType())
                .isEqualTo(INT8);
        try (ParquetFileReader reader = Oracle.open(file)) {
            var column = reader.getFileMetaData().getSchema().getColumns().get(0);
            DictionaryPage page =
                    reader.readNextRowGroup().getPageReader(column).readDictionaryPage();
            var entries = page.getEncoding().initDictionary(column, page);
            assertThat(IntStream.range(0, page.getDictionarySize())
                            .mapToObj(i -> entries.decodeToBinary(i).toStringUsingUTF8()))
                    .containsExactly("z", "m", "n", "a");
        }
    }

    @Test
    void replacedDictionariesGetIndicesThatHoldThemAll() throws IOException {
        List<List<String>> versions = new ArrayList<>();
        for (String prefix : List.of("a", "b")) {
            versions.add(IntStream.range(0, 100).mapToObj(i -> prefix + i).toList());
        }
        Path file = categorical(
                versions, IntStream.range(0, 100).mapToObj(i -> (long) i).toList());
        assertThat(Oracle.values(file))
                .isEqualTo(versions.stream().flatMap(List::stream).toList());
        assertThat(arrowSchema(file).findField("x").getDictionary().getIndexType())
                .isEqualTo(new ArrowType.Int(32, true));
    }

    @Test
    void aLargeCategoricalNeverFallsBackToPlain() throws IOException {
        List<String> values =
                IntStream.range(0, 100).mapToObj(i -> i + "x".repeat(50_000)).toList();
        Path file = categorical(
                List.of(values), IntStream.range(0, 100).mapToObj(i -> (long) i).toList());
        assertThat(Oracle.values(file)).isEqualTo(values);
        assertThat(firstChunk(file).getEncodingStats().hasNonDictionaryEncodedPages())
                .isFalse();
    }

    /** A batch of these indices for each version of a dictionary. */
    private Path categorical(List<List<String>> versions, List<Long> indices) throws IOException {
        DictionaryEncoding encoding = new DictionaryEncoding(0, true, INT8);
        Schema schema = new Schema(List.of(new Field("x", new FieldType(true, INT8, encoding), null)));
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        try (VarCharVector values = new VarCharVector("values", allocator);
                VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator);
                ArrowStreamWriter writer = new ArrowStreamWriter(
                        root, new MapDictionaryProvider(new Dictionary(values, encoding)), stream)) {
            Tables.fill(root.getVector(0), indices, allocator);
            root.setRowCount(indices.size());
            for (List<String> version : versions) {
                Tables.fill(values, version, allocator);
                writer.writeBatch();
            }
        }
        return write(
                ArrowFiles.open(new ByteArrayInputStream(stream.toByteArray()), allocator), ParquetCompression.NONE);
    }

    private Path everyType(String name) throws IOException {
        return write(
                Mullion.sql("SELECT * EXCLUDE (twins, sparse, dense) FROM t")
                        .apply(ArrowFiles.source(LAYOUTS.resolve(name), allocator), allocator),
                ParquetCompression.SNAPPY);
    }
}
