package dev.mullion.io.parquet.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.io.ipc.Projection;
import dev.mullion.model.DataException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnCryptoMetaData;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.EncryptionWithFooterKey;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class DamagedParquetTest extends ReadingTest {
    /** The definition levels of four values that are all there, as a page of version 1 has them. */
    private static final String DEFINED = "02000000 08 01";

    private static final String ONE_TO_FOUR = "01000000 02000000 03000000 04000000";

    private record Page(PageHeader header, byte[] content) {}

    private Path sound() throws IOException {
        return write("optional int32 v;", 4, (row, i) -> row.add(0, i + 1));
    }

    @Test
    void aFileCutAtAnyByteIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(sound());
        for (int length = 4; length < whole.length; length++) {
            assertRefused(Files.write(newFile(), Arrays.copyOf(whole, length)), "cut short");
        }
    }

    @Test
    void aChangedValueFailsItsChecksum() throws IOException {
        Path file = sound();
        byte[] bytes = Files.readAllBytes(file);
        withFooter(file, footer -> bytes[3 + (int) firstChunk(footer).total_compressed_size]++);
        assertRefused(Files.write(file, bytes), "column \"v\", row group 1: a page does not match its checksum");
    }

    @Test
    void encryptionAndMissingCodecsAreRefusedByName() throws IOException {
        Path file = sound();
        assertRefused(
                withFooter(file, footer -> firstChunk(footer).setCodec(CompressionCodec.BROTLI)), "\"v\": Brotli");
        assertRefused(withFooter(file, footer -> firstChunk(footer).setCodec(CompressionCodec.LZO)), "\"v\": LZO");
        ColumnCryptoMetaData key = ColumnCryptoMetaData.ENCRYPTION_WITH_FOOTER_KEY(new EncryptionWithFooterKey());
        assertRefused(
                withFooter(
                        file, footer -> footer.row_groups.get(0).columns.get(0).setCrypto_metadata(key)),
                "\"v\": an encrypted column");
        assertRefused(Files.writeString(file, "PARE\1\2\3\4\4\0\0\0PARE"), "encrypted Parquet");
    }

    @Test
    void aFooterThatLiesIsRefused() throws IOException {
        Path file = sound();
        assertRefused(withFooter(file, footer -> footer.setNum_rows(5)), "do not add up");
        assertRefused(withFooter(file, footer -> footer.row_groups.get(0).setNum_rows(1L << 40)), "number of values");
        assertRefused(withFooter(file, footer -> firstChunk(footer).setData_page_offset(1L << 40)), "outside the file");
        assertRefused(withFooter(file, footer -> firstChunk(footer).setTotal_compressed_size(-1)), "outside the file");
        assertRefused(withFooter(file, footer -> firstChunk(footer).setType(Type.INT64)), "does not match the schema");
        assertRefused(withFooter(file, footer -> footer.schema.get(0).setNum_children(1 << 30)), "ends inside a group");
        assertRefused(assemble("PAR1".getBytes(UTF_8), hex("15 02 19 fc ffffffff07")), "footer does not decode");
        assertRefused(assemble("PAR1".getBytes(UTF_8), hex("15 02 58 ffffffff07")), "footer does not decode");
        assertRefused(assemble("PAR1".getBytes(UTF_8), hex("fc".repeat(100_000))), "footer does not decode");
        assertRefused(Files.writeString(file, "PAR1\0\0\0\177PAR1"), "longer than the file");
    }

    @Test
    void aPageThatLiesIsRefused() throws IOException {
        assertRefused(file(data(5, Encoding.PLAIN, DEFINED + ONE_TO_FOUR)), "more values than its chunk");
        assertRefused(file(data(3, Encoding.PLAIN, DEFINED + ONE_TO_FOUR)), "pages end before its values");
        assertRefused(file(data(4, Encoding.PLAIN, DEFINED + "01000000")), "too short for its values");
        assertRefused(file(data(4, Encoding.PLAIN, "ffffff7f 08 01")), "too short for its values");
        assertRefused(file(data(4, Encoding.PLAIN, "02000000 08 02")), "level is higher");
        assertRefused(file(data(4, Encoding.RLE, DEFINED)), "has the encoding RLE");
        assertRefused(file(data(4, Encoding.DELTA_BINARY_PACKED, DEFINED + "00 00 04 00")), "impossible size");
        assertRefused(file(data(4, Encoding.DELTA_BINARY_PACKED, DEFINED + "8001 01 04 00 00 41")), "wider than 64");
        assertRefused(file(data(4, Encoding.RLE_DICTIONARY, DEFINED + "03 08 04")), "dictionary page is missing");
        assertRefused(
                file(dictionary(4), data(4, Encoding.RLE_DICTIONARY, DEFINED + "03 08 04")),
                "outside its dictionary of 4 values");
        assertRefused(file(dictionary(Integer.MAX_VALUE)), "too short for its values");
        Page page = data(4, Encoding.PLAIN, DEFINED + ONE_TO_FOUR);
        page.header.setCompressed_page_size(Integer.MAX_VALUE);
        assertRefused(file(page), "past the end of its chunk");
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "GZIP", "ZSTD", "LZ4", "LZ4_RAW"})
    void aCompressedPageThatLiesIsRefused(CompressionCodec codec) throws IOException {
        Page page = data(4, Encoding.PLAIN, DEFINED + ONE_TO_FOUR);
        assertRefused(withFooter(file(page), footer -> firstChunk(footer).setCodec(codec)), "does not decompress");
        page.header.setUncompressed_page_size(Integer.MAX_VALUE);
        assertRefused(withFooter(file(page), footer -> firstChunk(footer).setCodec(codec)), "impossible size");
    }

    @Test
    void levelsThatMakeNoListsAreRefused() throws IOException {
        assertRefused(lists("02000000 03 0e" + "02000000 03 0e", 1), "continue a list that is null or empty");
        assertRefused(lists("02000000 03 07" + DEFINED, 1), "starts inside a row");
        assertRefused(lists("02000000 03 0a" + DEFINED, 1), "more rows than its row group");
        assertRefused(lists("02000000 03 0a" + DEFINED, 3), "fewer rows than its row group");
        assertThat(rows(lists("02000000 03 0a" + DEFINED, 2))).containsExactly("[1, 2]", "[3, 4]");
    }

    @Test
    void emptyPagesAndBitPackedLevelsAreNoDamage() throws IOException {
        Page packed = data(3, Encoding.PLAIN, "c0" + "01000000 02000000");
        packed.header.data_page_header.setDefinition_level_encoding(Encoding.BIT_PACKED);
        Path file = file(data(0, Encoding.PLAIN, ""), packed, data(1, Encoding.RLE_DICTIONARY, "02000000 02 00"));
        assertThat(rows(file)).containsExactly("1", "2", "null", "null");
    }

    /** Without checksums, so that the changes reach the decoders. */
    @ParameterizedTest
    @CsvSource({
        "1, PARQUET_1_0, UNCOMPRESSED, true",
        "2, PARQUET_2_0, UNCOMPRESSED, false",
        "3, PARQUET_2_0, SNAPPY, true",
        "4, PARQUET_1_0, LZ4_RAW, false"
    })
    void changedBytesNeverCrashOrLeak(int seed, WriterVersion version, CompressionCodecName codec, boolean dictionary)
            throws IOException {
        Random random = new Random(seed);
        List<RandomColumn> columns = List.of(
                RandomColumn.primitive("text", 5, random),
                RandomColumn.of("flat", 0, random),
                RandomColumn.of("deep", 3, random));
        Path file = write(
                RandomColumn.declare(columns),
                30,
                (row, i) -> RandomColumn.fill(columns, row),
                settings -> settings.withWriterVersion(version)
                        .withCompressionCodec(codec)
                        .withDictionaryEncoding(dictionary)
                        .withPageWriteChecksumEnabled(false));
        byte[] whole = Files.readAllBytes(file);
        for (int i = 0; i < Integer.getInteger("mullion.fuzz.rounds", 250); i++) {
            byte[] changed = whole.clone();
            for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
                int at = 4 + random.nextInt(whole.length - 4);
                changed[at] = (byte) (random.nextBoolean() ? random.nextInt() : changed[at] ^ (1 << random.nextInt(8)));
            }
            Files.write(file, changed);
            try {
                rows(table(file).bounds(Projection.ALL, allocator));
                assertThat(rows(file)).as("round %d", i).hasSize(30);
            } catch (DataException refused) {
                assertThat(refused).as("round %d", i).hasMessageStartingWith(file.toString());
            }
            assertThat(allocator.getAllocatedMemory()).as("round %d", i).isZero();
        }
    }

    private void assertRefused(Path file, String reason) {
        assertThatThrownBy(() -> rows(file))
                .isInstanceOf(DataException.class)
                .hasMessageStartingWith(file.toString())
                .hasMessageContaining(reason);
        assertThat(allocator.getPeakMemoryAllocation()).isLessThan(1 << 20);
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    private static Page page(PageType type, String digits) {
        byte[] content = hex(digits);
        return new Page(new PageHeader(type, content.length, content.length), content);
    }

    private static Page data(int count, Encoding encoding, String digits) {
        Page page = page(PageType.DATA_PAGE, digits);
        page.header.setData_page_header(new DataPageHeader(count, encoding, Encoding.RLE, Encoding.RLE));
        return page;
    }

    private static Page dictionary(int count) {
        Page page = page(PageType.DICTIONARY_PAGE, ONE_TO_FOUR);
        page.header.setDictionary_page_header(new DictionaryPageHeader(count, Encoding.PLAIN));
        return page;
    }

    private Path lists(String levels, int rows) throws IOException {
        return withFooter(file(data(4, Encoding.PLAIN, levels + ONE_TO_FOUR)), footer -> {
            footer.schema.get(1).setRepetition_type(FieldRepetitionType.REPEATED);
            footer.setNum_rows(rows).row_groups.get(0).setNum_rows(rows);
        });
    }

    /** A file of four optional 32-bit integers, by its footer. */
    private Path file(Page... pages) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write("PAR1".getBytes(UTF_8));
        for (Page page : pages) {
            Util.writePageHeader(page.header, bytes);
            bytes.write(page.content);
        }
        int size = bytes.size() - 4;
        ColumnMetaData chunk = new ColumnMetaData(
                Type.INT32, List.of(), List.of("v"), CompressionCodec.UNCOMPRESSED, 4, size, size, 4);
        List<SchemaElement> schema = List.of(
                new SchemaElement("m").setNum_children(1),
                new SchemaElement("v").setType(Type.INT32).setRepetition_type(FieldRepetitionType.OPTIONAL));
        RowGroup group = new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), size, 4);
        return assemble(bytes.toByteArray(), new FileMetaData(1, schema, 4, List.of(group)));
    }
}
