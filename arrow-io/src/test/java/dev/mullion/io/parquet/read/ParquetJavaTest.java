package dev.mullion.io.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.io.ipc.Projection;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetJavaTest extends ReadingTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            1, PARQUET_1_0, UNCOMPRESSED, true,  false,  500
            2, PARQUET_1_0, SNAPPY,       false, false, 1000000
            3, PARQUET_1_0, GZIP,         false, true,  2000
            4, PARQUET_1_0, LZ4,          true,  false, 9000
            5, PARQUET_2_0, ZSTD,         true,  false, 2000
            6, PARQUET_2_0, LZ4_RAW,      false, false, 1000000
            7, PARQUET_2_0, UNCOMPRESSED, false, false,  100
            8, PARQUET_2_0, SNAPPY,       false, true,  1000000
            """)
    void randomTablesReadBack(
            int seed,
            WriterVersion version,
            CompressionCodecName codec,
            boolean dictionary,
            boolean split,
            int pageSize)
            throws IOException {
        List<RandomColumn> columns = RandomColumn.table(new Random(seed));
        List<String> expected = new ArrayList<>();
        Path file = write(
                RandomColumn.declare(columns),
                3000,
                (row, i) -> expected.add(RandomColumn.fill(columns, row)),
                settings -> {
                    settings.withWriterVersion(version)
                            .withCompressionCodec(codec)
                            .withDictionaryEncoding(dictionary)
                            .withDictionaryPageSize(5000)
                            .withPageSize(pageSize)
                            .withRowGroupRowCountLimit(2500);
                    IntStream.range(0, 11).forEach(i -> settings.withByteStreamSplitEncoding("p" + i, split));
                });
        assertThat(rows(open(file, Projection.ALL, group -> true, 1))).isEqualTo(expected);

        // A footer that claims wide rows makes batches end inside pages and runs.
        Path cut = withFooter(
                file,
                footer -> footer.row_groups.forEach(group ->
                        group.columns.get(10).meta_data.size_statistics.setUnencoded_byte_array_data_bytes(1L << 28)));
        assertThat(rows(open(cut, Projection.ALL, group -> true, 3))).isEqualTo(expected);
    }

    @Test
    void listsOfEveryAgeAreLists() throws IOException {
        Path file = write("""
                repeated int32 bare;
                repeated group structs { required int32 x; }
                optional group two (LIST) { repeated int32 item; }
                optional group pairs (LIST) { repeated group item { required int32 x; optional int32 y; } }
                optional group avro (LIST) { repeated group array { required int32 x; } }
                optional group thrift (LIST) { repeated group thrift_tuple { required int32 x; } }
                optional group deep (LIST) { repeated group array (LIST) { repeated int32 array; } }
                optional group old (MAP_KEY_VALUE) { repeated group map { required int32 key; optional int32 value; } }
                optional group keys (MAP) { repeated group key_value { required int32 key; } }
                """, 2, (row, i) -> {
            if (i == 0) {
                row.append("bare", 1).append("bare", 2);
                row.addGroup("structs").add(0, 3);
                row.addGroup("two").append("item", 4).append("item", 5);
                List.of("pairs", "avro", "thrift", "deep", "old", "keys")
                        .forEach(name -> row.addGroup(name).addGroup(0).add(0, 6));
            }
        });
        assertThat(rows(file))
                .containsExactly(
                        "[1, 2]|[{x: 3}]|[4, 5]|[{x: 6, y: null}]|[{x: 6}]|[{x: 6}]|[[6]]|[{key: 6, value: null}]|[6]",
                        "[]|[]|null|null|null|null|null|null|null");
        assertThat(schema(file).findField("old").getType()).isEqualTo(new ArrowType.Map(false));
    }

    @Test
    void typesNestSixtyFourDeep() throws IOException {
        assertThat(rows(nested(63))).containsExactly("[".repeat(63) + "7" + "]".repeat(63));
        assertThatThrownBy(() -> rows(nested(64)))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("nested more than 64 deep");
    }

    private Path nested(int lists) throws IOException {
        String fields = "optional group e (LIST) { repeated group list {".repeat(lists) + "optional int32 e;"
                + "}}".repeat(lists);
        return write(fields, 1, (row, i) -> {
            Group inner = row;
            for (int level = 0; level < 2 * lists; level++) {
                inner = inner.addGroup(0);
            }
            inner.add(0, 7);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int96 v                           | 00ca9a3b000000008d3d2500 | Timestamp(NANOSECOND, null) | 1970-01-02T00:00:01
            fixed_len_byte_array(2) v (FLOAT16) | 00c1                   | FloatingPoint(HALF)         | -2.5
            binary v (JSON)                   | 5b5d                     | Utf8                        | []
            binary v (ENUM)                   | 41                       | Binary                      | 0x41
            binary v (DECIMAL(4,1))           | ffffffffffffffffffffffffffffffffff85 | Decimal(4, 1, 128) | -12.3
            """)
    void bytesTakeTheirLogicalType(String field, String hex, String type, String text) throws IOException {
        Binary value = Binary.fromConstantByteArray(HexFormat.of().parseHex(hex));
        Path file = write("optional " + field + ";", 3, (row, i) -> {
            if (i != 1) {
                row.add(0, value);
            }
        });
        assertThat(schema(file).findField("v").getType()).hasToString(type);
        assertThat(rows(file)).containsExactly(text, "null", text);
    }

    @Test
    void aFarInt96IsMicrosecondsFromSparkAndOtherwiseAnError() throws IOException {
        // Julian day 5,373,484 is 9999-12-31.
        Path file = write("required int96 v;", 1, (row, i) -> row.add(0, new NanoTime(5_373_484, 1000)));
        assertThatThrownBy(() -> rows(file)).hasMessageContainingAll("column \"v\"", "outside the years 1677 to 2262");
        Path bySpark = withFooter(
                file, footer -> footer.addToKey_value_metadata(new KeyValue("org.apache.spark.version").setValue("4")));
        assertThat(rows(bySpark)).containsExactly("9999-12-31T00:00:00.000001");
    }

    @Test
    void convertedTypesSuffice() throws IOException {
        Path file = write(
                """
                required int32 a (UINT_8); required int32 b (DATE); required int32 c (TIME_MILLIS);
                required int32 d (DECIMAL(5,2)); required int64 e (TIMESTAMP_MICROS); required binary f (UTF8);
                """,
                1,
                (row, i) -> row.append("a", 200)
                        .append("b", 1)
                        .append("c", 2)
                        .append("d", -3)
                        .append("e", 4L)
                        .append("f", "x"));
        Path old = withFooter(file, footer -> footer.schema.forEach(SchemaElement::unsetLogicalType));
        assertThat(schema(old)).isEqualTo(schema(file));
        assertThat(schema(old).findField("e").getType()).hasToString("Timestamp(MICROSECOND, UTC)");
        assertThat(rows(old)).isEqualTo(rows(file)).singleElement().asString().startsWith("200|1970-01-02|");
    }

    @Test
    void aDictionaryPageOffsetOfZeroMeansTheFirstPage() throws IOException {
        Path file = withFooter(write("required int32 v;", 50, (row, i) -> row.add(0, 7)), footer -> {
            ColumnMetaData chunk = firstChunk(footer);
            chunk.setData_page_offset(chunk.dictionary_page_offset).setDictionary_page_offset(0);
        });
        assertThat(rows(file)).isEqualTo(Collections.nCopies(50, "7"));
    }
}
