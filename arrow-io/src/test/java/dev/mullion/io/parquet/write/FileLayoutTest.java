package dev.mullion.io.parquet.write;

import static dev.mullion.io.parquet.write.Tables.INT64;
import static dev.mullion.io.parquet.write.Tables.TEXT;
import static dev.mullion.io.parquet.write.Tables.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.io.ParquetCompression;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Encodings, codecs, pages and row groups. */
class FileLayoutTest extends WriterTest {
    private final Random random = new Random(13);

    @Test
    void encodingsFollowTheValues() throws IOException {
        assertThat(encodings(INT64, 9000, i -> i % 1000)).containsExactly(Encoding.RLE_DICTIONARY);
        assertThat(encodings(INT64, 9000, i -> random.nextLong())).containsExactly(Encoding.PLAIN);
        assertThat(encodings(INT64, 9000, i -> Long.MAX_VALUE - 999 + i * i))
                .containsExactly(Encoding.DELTA_BINARY_PACKED);
        assertThat(encodings(new ArrowType.Int(32, true), 9000, i -> (int) (Integer.MIN_VALUE + 999 - i * 7)))
                .containsExactly(Encoding.DELTA_BINARY_PACKED);
        assertThat(encodings(INT64, 90_000, i -> i < 20_000 ? 1 : random.nextLong()))
                .containsExactlyInAnyOrder(Encoding.RLE_DICTIONARY, Encoding.PLAIN);
    }

    @Test
    void deltasOfEveryWidth() throws IOException {
        // One wide miniblock in sixteen leaves the page worth encoding.
        assertThat(encodings(INT64, 65 * 1024, i -> i % 1024 < 960 ? i : i + (random.nextLong() >> (i / 1024))))
                .containsExactly(Encoding.DELTA_BINARY_PACKED);
    }

    @ParameterizedTest
    @CsvSource({"NONE,UNCOMPRESSED", "SNAPPY,SNAPPY", "LZ4,LZ4_RAW", "ZSTD,ZSTD", "GZIP,GZIP"})
    void duckDbReadsEveryCodec(ParquetCompression compression, String codec) throws IOException, SQLException {
        List<Long> values = LongStream.range(0, 80_000)
                .map(i -> i < 65_536 ? random.nextLong() : i % 2 << 60)
                .boxed()
                .toList();
        Path file = write(Tables.of(field("x", INT64), List.of(values), allocator), compression);
        assertThat(firstChunk(file).getCodec()).hasToString(codec);
        assertThat(Oracle.duckDb(file, "FROM FILE"))
                .isEqualTo(values.stream().map(String::valueOf).toList());
        PageHeader last = pages(file).get(1);
        assertThat(last.compressed_page_size < last.uncompressed_page_size / 10)
                .isEqualTo(compression != ParquetCompression.NONE);
    }

    @Test
    void aChangedByteFailsItsChecksum() throws IOException {
        Path file = write(field("x", INT64), random.longs(5000).boxed().toList());
        byte[] bytes = Files.readAllBytes(file);
        bytes[1000]++;
        Files.write(file, bytes);
        assertThatThrownBy(() -> Oracle.values(file)).hasMessageContaining("CRC");
    }

    @Test
    void rowGroupsAreBoundedInRows() throws IOException, SQLException {
        List<Long> values = LongStream.range(0, 1_100_000).boxed().toList();
        Path file = write(field("x", INT64), values);
        assertThat(Oracle.footer(file).getBlocks())
                .map(BlockMetaData::getRowCount)
                .containsExactly(1_048_576L, 51_424L);
        assertThat(Oracle.duckDb(
                        file,
                        "SELECT count(*) FROM read_parquet(FILE, file_row_number = true) WHERE x = file_row_number"))
                .containsExactly("1100000");
    }

    @Test
    void rowGroupsAndPagesAreBoundedInBytes() throws IOException, SQLException {
        List<String> values =
                IntStream.range(0, 700).mapToObj(i -> i + "x".repeat(100_000)).toList();
        Path file = write(field("x", TEXT), values);
        assertThat(Oracle.footer(file).getBlocks()).hasSize(2).allMatch(group -> group.getTotalByteSize() < 65 << 20);
        assertThat(pages(file)).allMatch(page -> page.uncompressed_page_size < 1_200_000);
        assertThat(Oracle.duckDb(file, "SELECT sum(rtrim(x, 'x')::INT) FROM FILE"))
                .containsExactly("244650");
    }

    @Test
    void aRowMayBeLargerThanAPage() throws IOException {
        List<List<String>> values =
                List.of(List.of("a"), Collections.nCopies(70_000, "b"), List.of("c".repeat(3 << 20), "d"), List.of());
        assertThat(Oracle.values(write(field("x", new ArrowType.List(), field("item", TEXT)), values)))
                .isEqualTo(values);
    }

    /** The encodings of the data pages, once the values are seen to come back. */
    private List<Encoding> encodings(ArrowType type, int rows, LongUnaryOperator value) throws IOException {
        List<Long> values = LongStream.range(0, rows).map(value).boxed().toList();
        Path file = write(field("x", type), values);
        assertThat(Oracle.values(file)).isEqualTo(values);
        return List.copyOf(firstChunk(file).getEncodingStats().getDataEncodings());
    }

    private static List<PageHeader> pages(Path file) throws IOException {
        ColumnChunkMetaData chunk = firstChunk(file);
        ByteArrayInputStream in = new ByteArrayInputStream(
                Files.readAllBytes(file), (int) chunk.getStartingPos(), (int) chunk.getTotalSize());
        List<PageHeader> pages = new ArrayList<>();
        while (in.available() > 0) {
            PageHeader page = Util.readPageHeader(in);
            in.skipNBytes(page.compressed_page_size);
            pages.add(page);
        }
        return pages;
    }
}
