package dev.mullion.io.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DuckDbTest extends ReadingTest {
    /** An expression of the row number {@code i}, whose text is the same in both engines, and its Arrow type. */
    private static final List<List<String>> COLUMNS = List.of(
            List.of("i % 3 = 0", "Bool"),
            List.of("(i % 256 - 128)::TINYINT", "Int(8, true)"),
            List.of("(i * 13 % 65536)::USMALLINT", "Int(16, false)"),
            List.of("(hash(i) >> 32)::UINTEGER", "Int(32, false)"),
            List.of("hash(i)", "Int(64, false)"),
            List.of("(i / 4)::FLOAT", "FloatingPoint(SINGLE)"),
            List.of("(-i / 8)::DOUBLE", "FloatingPoint(DOUBLE)"),
            List.of("(i / 8 - 99)::DECIMAL(9, 3)", "Decimal(9, 3, 128)"),
            List.of("(i * -1234567.25)::DECIMAL(18, 2)", "Decimal(18, 2, 128)"),
            List.of("(-hash(i)::HUGEINT * 1001)::DECIMAL(38, 5)", "Decimal(38, 5, 128)"),
            List.of("DATE '1969-01-01' + i::INT", "Date(DAY)"),
            List.of("'key ' || i % 7", "Utf8"),
            List.of("repeat(i::TEXT, i % 9)", "Utf8"),
            List.of("[range(i % 3), NULL, [i, NULL]]", "List"));

    @ParameterizedTest
    @CsvSource({"V1, snappy", "V2, zstd", "V1, gzip", "V2, lz4_raw"})
    void aTableReadsAsDuckDbPrintsIt(String version, String codec) throws IOException, SQLException {
        List<String> values = IntStream.range(0, COLUMNS.size())
                .mapToObj(c -> "if(hash(i + %d) %% 10 = 0, NULL, %s)"
                        .formatted(c, COLUMNS.get(c).get(0)))
                .toList();
        String texts = values.stream()
                .map(value -> "lower(coalesce(" + value + "::TEXT, 'null'))")
                .collect(Collectors.joining(" || '|' || "));
        Path file = newFile();
        List<String> expected = new ArrayList<>();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            sql.execute("COPY (SELECT %s FROM range(1, 5000) t(i)) TO '%s' (PARQUET_VERSION %s, COMPRESSION %s)"
                    .formatted(String.join(", ", values), file, version, codec));
            try (ResultSet result = sql.executeQuery("SELECT " + texts + " FROM range(1, 5000) t(i)")) {
                while (result.next()) {
                    expected.add(result.getString(1));
                }
            }
        }
        assertThat(schema(file).getFields())
                .map(field -> field.getType().toString())
                .isEqualTo(COLUMNS.stream().map(column -> column.get(1)).toList());
        assertThat(rows(file)).isEqualTo(expected);
    }

    @Test
    void timesAndExtensionsKeepTheirMeaning() throws IOException, SQLException {
        Path file = newFile();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            sql.execute("""
                    COPY (SELECT TIME '08:45:01.5' a, TIMESTAMP_NS '2024-03-11 01:02:03.000000004' b,
                        TIMESTAMPTZ '2024-03-11 01:02:03+02' c, UUID '00112233-4455-6677-8899-aabbccddeeff' d)
                    TO '%s' (KV_METADATA {origin: 'test'})
                    """.formatted(file));
        }
        assertThat(rows(file))
                .containsExactly(
                        "08:45:01.5|2024-03-11T01:02:03.000000004|2024-03-10T23:02:03Z|0x00112233445566778899aabbccddeeff");
        assertThat(schema(file).findField("d").getMetadata()).containsEntry("ARROW:extension:name", "arrow.uuid");
        assertThat(schema(file).getCustomMetadata()).containsExactly(Map.entry("origin", "test"));
    }
}
