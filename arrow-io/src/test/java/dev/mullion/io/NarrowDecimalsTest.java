package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.engine.column.Column;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** decimal32 and decimal64, which are decimal128 in memory and have their own width in files. */
class NarrowDecimalsTest extends FileTest {
    private static final Path ONE = LAYOUTS.resolve("decimal32.arrow");
    private static final Path NARROW = LAYOUTS.resolve("narrow-decimals.arrows");
    private static final List<String> TABLE = List.of(
            "longer than twelve bytes|9999999.99|-999999999999999.999|[1.50, null]|{d: 0.001}|1.50|2.500|[1.50]",
            "a|null|0.001|null|{d: null}|-0.25|2.500|[-0.25]",
            "b|-9999999.99|null|[]|{d: -7.000}|null|null|null",
            "c|0.01|2.000|[-0.25]|null|8.00|1.000|[1.50]");
    private static final List<String> TYPES = List.of(
            "utf8_view",
            "decimal32(9, 2)",
            "decimal64(18, 3)",
            "list<decimal32(9, 2)>",
            "struct<decimal64(18, 3)>",
            "dictionary<decimal32(9, 2)>",
            "run_end_encoded<int32, decimal64(18, 3)>",
            "dictionary<list<decimal32(9, 2)>>");

    private List<String> types(Path path) throws IOException {
        try (ArrowReader reader = ArrowFiles.open(path, allocator)) {
            return reader.getVectorSchemaRoot().getSchema().getFields().stream()
                    .map(field -> Column.typeOf(field, reader).toString())
                    .toList();
        }
    }

    @Test
    void aLibraryUserGetsADecimalVector() throws IOException {
        try (ArrowReader reader = ArrowFiles.open(ONE, allocator)) {
            reader.loadNextBatch();
            assertThat(((DecimalVector) reader.getVectorSchemaRoot().getVector(0)).getObject(0))
                    .isEqualTo(new BigDecimal("1.50"));
        }
    }

    /** The stream's second batch replaces a dictionary, so a file must merge the two. */
    @ParameterizedTest
    @EnumSource(names = {"NONE", "LZ4", "ZSTD"})
    void valuesAndWidthsSurviveWriting(Compression compression) throws IOException {
        assertThat(rows(NARROW)).isEqualTo(TABLE);
        assertThat(types(NARROW)).isEqualTo(TYPES);
        for (String name : List.of("out.arrow", "out.arrows")) {
            Path out = copy(NARROW, name, options.withCompression(compression));
            assertThat(rows(out)).isEqualTo(TABLE);
            assertThat(schema(out)).isEqualTo(schema(NARROW));
            assertThat(Files.readString(out, StandardCharsets.ISO_8859_1)).doesNotContain("mullion");
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 1 << 30})
    void whatIsPickedKeepsItsWidthAndWhatIsComputedHasRoom(long memoryLimit) throws IOException {
        Path out = folder.resolve("out.arrow");
        try (ArrowReader result = Mullion.sql("""
                        SELECT lag(small) OVER () AS a, min(large) OVER () AS b, lead(coded) OVER () AS c,
                          last_value(items) OVER () AS d, list(small) OVER (ROWS CURRENT ROW) AS e, small + small AS f,
                          sum(coded) OVER (ORDER BY runs RANGE 1 PRECEDING) AS g""")
                .apply(
                        ArrowFiles.source(NARROW, allocator),
                        allocator,
                        Options.defaults().withMemoryLimit(memoryLimit))) {
            ArrowFiles.write(result, out, allocator);
        }
        assertThat(types(out))
                .containsExactly(
                        "decimal32(9, 2)",
                        "decimal64(18, 3)",
                        "dictionary<decimal32(9, 2)>",
                        "list<decimal32(9, 2)>",
                        "list<decimal32(9, 2)>",
                        "decimal128(38, 2)",
                        "decimal128(38, 2)");
        assertThat(rows(out))
                .containsExactly(
                        "null|-999999999999999.999|-0.25|[-0.25]|[9999999.99]|19999999.98|1.25",
                        "9999999.99|-999999999999999.999|null|[-0.25]|[null]|null|1.25",
                        "null|-999999999999999.999|8.00|[-0.25]|[-9999999.99]|-19999999.98|null",
                        "-9999999.99|-999999999999999.999|null|[-0.25]|[0.01]|0.02|8.00");
    }

    @Test
    void aValueIsNeverCutToFit() throws IOException {
        try (ArrowReader table = ArrowFiles.open(ONE, allocator);
                ArrowReader changed = new ChangedReader(
                        table, allocator, root -> ((DecimalVector) root.getVector(0)).set(0, 1L << 31))) {
            assertThatThrownBy(() -> ArrowFiles.write(changed, folder.resolve("out.arrow"), allocator))
                    .isInstanceOf(DataException.class)
                    .hasMessageContainingAll("overflow", "price", "decimal32");
        }
        assertThat(filesInFolder()).isEmpty();
    }

    @Test
    void aMarkThatAnotherWriterStoredDoesNotChangeTheType() throws IOException {
        Path out = folder.resolve("out.arrows");
        try (ArrowReader table = ArrowFiles.open(ONE, allocator);
                FileChannel file = FileChannel.open(out, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                ArrowStreamWriter writer = new ArrowStreamWriter(table.getVectorSchemaRoot(), table, file)) {
            table.loadNextBatch();
            writer.writeBatch();
        }
        assertThat(rows(out)).containsExactly("1.50");
        assertThat(types(out)).containsExactly("decimal128(5, 2)");
    }

    @Test
    void aChangedByteNeverCrashesOrLeaks() throws IOException {
        byte[] whole = Files.readAllBytes(NARROW);
        for (int at = 0; at < whole.length; at += 4) {
            byte[] changed = whole.clone();
            changed[at] ^= (byte) (at % 8 == 0 ? 0x08 : 0x60);
            assertThatCode(() -> ReaderFuzzTarget.fuzzerTestOneInput(changed))
                    .as("byte %d", at)
                    .doesNotThrowAnyException();
        }
    }

    @Test
    void parquetKeepsTheWidths() throws IOException {
        List<Field> flat = schema(NARROW).getFields().stream()
                .filter(field ->
                        field.getDictionary() == null && field.getChildren().isEmpty())
                .toList();
        Path parquet = copy(NARROW, "narrow.parquet", options);
        assertThat(flat).isNotEmpty();
        assertThat(schema(parquet).getFields()).containsAll(flat);
        assertThat(rows(parquet)).isEqualTo(rows(NARROW));
    }
}
