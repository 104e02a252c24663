package dev.mullion.io.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.io.ArrowFiles;
import dev.mullion.io.ipc.Projection;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.format.KeyValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class StoredSchemaTest extends ReadingTest {
    private static final ArrowType.Int INT32 = new ArrowType.Int(32, true);
    private static final Map<String, String> TENSOR = Map.of("ARROW:extension:name", "tensor", "unit", "m");

    @Test
    void arrowTypesComeBack() throws IOException {
        List<Field> stored = List.of(
                Field.nullable("at", new ArrowType.Timestamp(TimeUnit.MILLISECOND, "Asia/Tokyo")),
                Field.nullable("took", new ArrowType.Duration(TimeUnit.SECOND)),
                Field.nullable("large", ArrowType.LargeUtf8.INSTANCE),
                Field.nullable("view", ArrowType.Utf8View.INSTANCE),
                Field.nullable("wide", new ArrowType.Decimal(5, 1, 256)));
        Path file = write("""
                optional int64 at (TIMESTAMP(MILLIS,true)); optional int64 took; optional binary large (STRING);
                optional binary view (STRING); optional int32 wide (DECIMAL(5,1));
                """, 3, (row, i) -> {
            if (i > 0) {
                row.append("at", 0L).append("took", 60L).append("large", "l").append("wide", -15);
                row.add("view", "eleven long".repeat(i));
            }
        });
        Path hinted = withStored(file, stored);
        assertThat(schema(hinted)).isEqualTo(new Schema(stored, Map.of("writer.model.name", "example", "k", "v")));
        assertThat(rows(hinted))
                .containsExactly(
                        "null|null|null|null|null",
                        "1970-01-01T09:00:00+09:00|PT1M|l|eleven long|-1.5",
                        "1970-01-01T09:00:00+09:00|PT1M|l|eleven longeleven long|-1.5");
    }

    @Test
    void aNarrowDecimalKeepsItsValueAndTheOtherHints() throws IOException {
        Field took = Field.nullable("took", new ArrowType.Duration(TimeUnit.SECOND));
        Path file = withStored(
                write(
                        "optional int64 price (DECIMAL(12,2)); optional int64 took;",
                        1,
                        (row, i) -> row.append("price", -310L)),
                List.of(Field.nullable("price", new ArrowType.Decimal(12, 2, 64)), took));
        assertThat(schema(file).findField("took")).isEqualTo(took);
        assertThat(rows(file)).containsExactly("-3.10|null");
    }

    static Stream<ArrowType> listTypes() {
        return Stream.of(
                ArrowType.LargeList.INSTANCE,
                ArrowType.ListView.INSTANCE,
                ArrowType.LargeListView.INSTANCE,
                new ArrowType.FixedSizeList(2));
    }

    @ParameterizedTest
    @MethodSource("listTypes")
    void listsKeepTheirLayoutAndExtension(ArrowType type) throws IOException {
        Field stored =
                new Field("v", new FieldType(true, type, null, TENSOR), List.of(Field.notNullable("item", INT32)));
        Path file = withStored(pairs(), List.of(stored));
        assertThat(schema(file).getFields()).containsExactly(stored);
        assertThat(rows(file)).containsExactly("[0, 0]", "null", "[2, -2]");
    }

    @Test
    void aWrongFixedSizeIsNotMisread() throws IOException {
        Field stored = new Field(
                "v", FieldType.nullable(new ArrowType.FixedSizeList(3)), List.of(Field.notNullable("item", INT32)));
        assertThatThrownBy(() -> rows(withStored(pairs(), List.of(stored))))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("a list has 2 values");
    }

    private Path pairs() throws IOException {
        return write("optional group v (LIST) { repeated group list { required int32 element; } }", 3, (row, i) -> {
            if (i != 1) {
                Group list = row.addGroup(0);
                list.addGroup(0).add(0, i);
                list.addGroup(0).add(0, -i);
            }
        });
    }

    @ParameterizedTest
    @EnumSource(WriterVersion.class)
    void aDictionaryTakesInPagesThatFellBackAndChangesWithTheRowGroup(WriterVersion version) throws IOException {
        List<String> expected = IntStream.range(0, 4000)
                .mapToObj(i -> i % 11 == 0 ? "null" : "value " + (i % 2000 < 500 ? i % 3 : i / 2))
                .toList();
        Path file = write(
                "optional binary v (STRING);",
                expected.size(),
                (row, i) -> {
                    if (i % 11 != 0) {
                        row.add(0, expected.get(i));
                    }
                },
                settings -> settings.withWriterVersion(version)
                        .withDictionaryPageSize(200)
                        .withPageRowCountLimit(100)
                        .withRowGroupRowCountLimit(2000));
        Path hinted = withStored(file, List.of(categorical(16)));
        assertThat(rows(hinted)).isEqualTo(expected);
        try (ArrowReader reader = ArrowFiles.open(hinted, allocator)) {
            reader.loadNextBatch();
            DictionaryEncoding encoding =
                    reader.getVectorSchemaRoot().getSchema().findField("v").getDictionary();
            assertThat(encoding.getIndexType().getBitWidth()).isEqualTo(16);
            assertThat(encoding.isOrdered()).isTrue();
            assertThat(reader.lookup(encoding.getId()).getVector().getValueCount())
                    .isEqualTo(3 + 750);
        }
        assertThat(rows(table(hinted).bounds(Projection.ALL, allocator))).containsOnly("null");
        assertThatThrownBy(() -> rows(withStored(file, List.of(categorical(8)))))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("8-bit indices");
    }

    private static Field categorical(int bits) {
        DictionaryEncoding encoding = new DictionaryEncoding(9, true, new ArrowType.Int(bits, true));
        return new Field("v", new FieldType(true, ArrowType.Utf8.INSTANCE, encoding), List.of());
    }

    @Test
    void aStaleOrUnreadableOneChangesNothing() throws IOException {
        Path file = write("optional int64 v;", 1, (row, i) -> row.add(0, 5L));
        ArrowType duration = new ArrowType.Duration(TimeUnit.SECOND);
        Map<String, String> extension = Map.of("ARROW:extension:name", "tensor");
        for (Path stale : List.of(
                withStored(file, List.of(Field.nullable("renamed", duration))),
                withStored(file, List.of(Field.nullable("v", duration), Field.nullable("dropped", duration))),
                withStored(file, List.of(categorical(8))),
                withStored(file, List.of(new Field("v", new FieldType(true, INT32, null, extension), List.of()))),
                withStored(file, "not base64"),
                withStored(file, "/////wgAAAD///9/"))) {
            assertThat(schema(stale).getFields()).isEqualTo(schema(file).getFields());
            assertThat(rows(stale)).containsExactly("5");
        }
    }

    @Test
    void aChangedByteOfItNeverRefusesTheFile() throws IOException {
        Path file = pairs();
        Field stored = new Field(
                "v",
                new FieldType(true, ArrowType.LargeList.INSTANCE, null, TENSOR),
                List.of(Field.notNullable("item", INT32)));
        byte[] whole = message(List.of(stored));
        Random random = new Random(3);
        for (int at = 0; at < whole.length; at++) {
            byte[] changed = whole.clone();
            changed[at] = (byte) random.nextInt();
            assertThat(rows(withStored(file, Base64.getEncoder().encodeToString(changed))))
                    .containsExactly("[0, 0]", "null", "[2, -2]");
        }
    }

    private static byte[] message(List<Field> fields) {
        return new Schema(fields, Map.of("k", "v")).serializeAsMessage();
    }

    private Path withStored(Path file, List<Field> fields) throws IOException {
        return withStored(file, Base64.getEncoder().encodeToString(message(fields)));
    }

    private Path withStored(Path file, String text) throws IOException {
        return withFooter(file, footer -> footer.addToKey_value_metadata(new KeyValue("ARROW:schema").setValue(text)));
    }
}
